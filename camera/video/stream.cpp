#include "camera/video/stream.h"

#include "camera/base/fault.h"
#include "camera/media/nal_units.h"
#include "camera/video/decode_loop.h"
#include "camera/video/masker.h"
#include "camera/video/packet_queue.h"
#include "core/finally.h"
#include "core/thread_condition.h"

#include <sys/resource.h>

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr int decoderNiceness = 8;
/// Fresh frames wait for each other, to share one wake-up and one repaint. The wait is under one refresh of a 60 Hz
/// screen.
constexpr Duration frameGathering = 15ms;
constexpr Duration unhurriedGathering = 250ms;

/// A connection is catching up for as long as it gains `smallestGain` within each `timeToGain`.
constexpr Duration smallestGain = 100ms;
constexpr Duration timeToGain = 1s;

/// Late frames share a repaint too, but wait for only a small part of the time that they have lost.
TimePoint wakeTime(TimePoint arrival, bool moreWaiting) {
    const TimePoint now = watchpost::now();
    return std::max(arrival + (moreWaiting ? Duration() : frameGathering),
                    now + std::min<Duration>((now - arrival) / 8, frameGathering));
}

} // namespace

/// The state that the reader's and the decoder's threads own together, so that either thread can be abandoned.
class Stream::Shared final : public PacketSink {
public:
    Shared(std::shared_ptr<Outlet> outlet, ThreadChannel<Progress>::Sender progress, Duty duty,
           const FrameRhythm& learnt, const Shapes& privacy)
        : outlet_(std::move(outlet)), progress_(std::move(progress)), duty_(duty), rhythm_(learnt) {
        if (!privacy.empty())
            masker_.emplace(privacy, Masker::Listeners{std::bind_front(&Shared::takeMasked, this),
                                                       std::bind_front(&Outlet::noteLeftOutByMask, outlet_)});
    }

    void read(const PacketSource& source, const std::stop_token& stop) {
        readerStop_ = stop;
        progress_.closeAfter([&] {
            const auto finishMasking = qScopeGuard([&] {
                if (masker_)
                    masker_->finish(stop);
            });
            source.read(*this, stop);
        });
    }

    void mask(const std::stop_token& stop) {
        progress_.closeAfter([&] { masker_->run(stop); });
    }

    void decode(const std::stop_token& stop) {
        // On Linux the priority applies only to the calling thread. With every core busy, painting and deadlines go
        // first.
        if (!Scheduler::current())
            setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + decoderNiceness);
        progress_.closeAfter([&] {
            DecodeLoop loop(*outlet_);
            while (const auto packet = queue_.pop(stop)) {
                Progress made = Progress::Unusable;
                if (loop.handle(*packet, !queue_.empty(), stop)) {
                    made = packet->late() ? Progress::Late : Progress::Fresh;
                    gaveAPicture_ = true;
                }
                if (packet->late() && !queue_.empty()) // A busy computer may need seconds for a backlog.
                    catchingUpUntil = now() + timeToGain;
                progress_.trySend(made, wakeTime(packet->arrival, !queue_.empty()));
                if (loop.batching() && !queue_.waitForPacket(DecodeLoop::batchSpan, stop))
                    loop.finishBatch(stop);
                if (outlet_->demand.isUnhurried && queue_.empty() && outlet_->demand.framesAskedFor == 0 &&
                    !outlet_->screen.watched())
                    pauseUntil(now() + unhurriedGathering, stop);
            }
        });
    }

    void activate() {
        const std::scoped_lock lock(mutex_);
        if (duty_ == Duty::Active)
            return;
        duty_ = Duty::Active;
        passOnAsNewConnection(std::exchange(held_, {}));
    }

    /// Returns the duty that the stream had before.
    Duty retire(Duty next = Duty::Retired, TimePoint drainTo = {}) {
        const std::scoped_lock lock(mutex_);
        const Duty before = duty_;
        if (before == Duty::Active || next == Duty::Retired)
            duty_ = next;
        if (before == Duty::Active) {
            drainTo_ = drainTo;
            for (const std::deque<Packet>& packets : inherited)
                passOnAsNewConnection(packets);
            inherited.clear();
        }
        return before;
    }

    /// Passes on no more packets, and tells the outlet so.
    void end() {
        const Duty before = retire();
        if (before == Duty::Active)
            outlet_->connectionEnded();
        else if (before == Duty::Draining)
            outlet_->backlogEnded();
    }

    [[nodiscard]] bool hasBacklogLeft() const { return !caughtUpWithSuccessor_ || !queue_.empty(); }

    std::deque<Packet> takeHeld() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(held_, {});
    }

    [[nodiscard]] FrameRhythm rhythm() {
        const std::scoped_lock lock(rhythmMutex_);
        return rhythm_;
    }

    void breakRhythm() {
        const std::scoped_lock lock(rhythmMutex_);
        rhythm_.breakOff();
    }

    std::atomic<bool> keyframeCame = false;
    std::atomic<TimePoint> firstKeyframe;
    std::atomic<TimePoint> catchingUpUntil;
    /// The packets of each standby that has failed beside this connection. Only the runtime's thread uses them.
    std::deque<std::deque<Packet>> inherited;

private:
    void connected() override {
        if (!connected_) {
            connected_ = true;
            noticeSleep(); // The connection may have been made in the first moment after a sleep.
            progress_.trySend(Progress::Connected);
        }
    }

    void soundRefused() override { soundRefused_ = true; }

    void take(const Packet& arrived) override {
        if (readerStop_.stop_requested())
            return;
        if (!masker_) {
            admit(arrived);
            return;
        }
        masker_->push(arrived);
        if (!keyframeCame && arrived.track->video) // A camera whose keyframe is yet to come is healthy.
            progress_.trySend(Progress::Unusable);
        else if (gaveAPicture_ && masker_->lag() > PacketQueue::longestLag)
            progress_.trySend(Progress::Backlogged);
    }

    void takeMasked(const Packet& packet) {
        if (packet.late() && masker_->lag() > Duration())
            catchingUpUntil = now() + timeToGain;
        admit(packet);
    }

    void admit(const Packet& arrived) {
        // A connection from before a change of the privacy mask is being closed, and gives nothing more.
        if (caughtUpWithSuccessor_ || outlet_->demand.changesOfMask != changesOfMask_)
            return;
        const Packet packet = marked(arrived);
        passOn(packet);
        if (!packet.track->video) {
            outlet_->hear(packet);
            return;
        }
        outlet_->latest.hasSound = packet.track->sound != nullptr;
        outlet_->latest.soundRefused = soundRefused_.load();
        followDelay(packet);
        if (packet.keyframe() && !keyframeCame) {
            firstKeyframe = packet.captured();
            keyframeCame = true;
        }
        ++outlet_->counts.received;
        outlet_->latest.captured = std::max(outlet_->latest.captured.load(), packet.captured());
        // The camera is sending, and it is our decoder that has no time. The tile shows the picture's age.
        if (gaveAPicture_ && queue_.lagging(packet.arrival))
            progress_.trySend(Progress::Backlogged);
        outlet_->noteShed(static_cast<qint64>(queue_.push(packet, outlet_->inBurst(packet.arrival))), packet.arrival);
    }

    Packet marked(Packet packet) {
        if (packet.keyframe())
            rollingRefresh_ = beginsRollingRefresh(packet);
        if (packet.track->video && (keyframeCame || packet.keyframe())) {
            const std::scoped_lock lock(rhythmMutex_);
            packet.holeFrom = rhythm_.noteFrame(packet.captured(), packet.arrival);
            packet.rollingRefresh = rollingRefresh_;
        }
        return packet;
    }

    void passOn(const Packet& packet) {
        const std::scoped_lock lock(mutex_);
        if (duty_ == Duty::Active) {
            outlet_->takePacket(packet);
        } else if (duty_ == Duty::Draining) {
            caughtUpWithSuccessor_ = packet.track->video && packet.captured() >= drainTo_;
            if (!caughtUpWithSuccessor_)
                outlet_->takeBacklog(packet);
        } else if (duty_ == Duty::Standby) {
            heldBytes_ += held_.emplace_back(packet).size() + static_cast<qsizetype>(sizeof packet);
            for (; heldBytes_ > largestPart; held_.pop_front())
                heldBytes_ -= held_.front().size() + static_cast<qsizetype>(sizeof packet);
        }
    }

    void passOnAsNewConnection(const std::deque<Packet>& packets) {
        outlet_->connectionReplaced();
        for (const Packet& packet : packets)
            outlet_->takePacket(packet);
    }

    void followDelay(const Packet& packet) {
        if (!packet.late()) {
            markedDelay_ = {};
            if (outlet_->inBurst(packet.arrival)) // The network has caught up, but the decoder may need longer.
                catchingUpUntil = packet.arrival + timeToGain;
            return;
        }
        // A decoder that needs half of the backlog's own length to decode it is overloaded after all.
        outlet_->latest.burstUntil =
            std::max<TimePoint>(outlet_->latest.burstUntil, packet.arrival + timeToGain + packet.delay / 2);
        if (packet.delay < markedDelay_ - smallestGain || packet.delay > markedDelay_ + Packet::lateAfter) {
            markedDelay_ = packet.delay;
            catchingUpUntil = packet.arrival + timeToGain;
        }
    }

    std::shared_ptr<Outlet> outlet_;
    const int changesOfMask_ = outlet_->demand.changesOfMask;
    std::optional<Masker> masker_;
    ThreadChannel<Progress>::Sender progress_;
    std::stop_token readerStop_;
    bool connected_ = false;
    std::atomic<bool> soundRefused_ = false;
    bool rollingRefresh_ = false;
    std::atomic<bool> gaveAPicture_ = false;
    PacketQueue queue_;
    std::mutex mutex_;
    Duty duty_;
    TimePoint drainTo_;
    std::atomic<bool> caughtUpWithSuccessor_ = false;
    std::deque<Packet> held_;
    qsizetype heldBytes_ = 0;
    Duration markedDelay_{};
    std::mutex rhythmMutex_;
    FrameRhythm rhythm_;
};

Stream::Stream(PacketSource source, std::shared_ptr<Outlet> outlet, Duty duty, const FrameRhythm& learnt)
    : shared_(std::make_shared<Shared>(std::move(outlet), progress_.sender(), duty, learnt, source.privacy)),
      reader_("the camera's reader", std::bind_front(&Shared::read, shared_, source)),
      decoder_("the decoder", std::bind_front(&Shared::decode, shared_)) {
    if (!source.privacy.empty())
        masker_.emplace("the privacy mask", std::bind_front(&Shared::mask, shared_));
}

Async<> Stream::takeProgress(std::string_view waitName) {
    std::optional<Progress> next = co_await progress_.receive(waitName);
    if (!next)
        throw Fault(Fault::Step::Stream, "the stream has ended");
    for (; next; next = progress_.tryReceive()) {
        latest_ = next;
        seen_.video |= next != Progress::Connected;
        seen_.usable |= next != Progress::Connected && next != Progress::Unusable;
        seen_.fresh |= next == Progress::Fresh;
    }
}

Async<> Stream::connected() {
    if (!latest_)
        co_await takeProgress("an answer");
}

Async<> Stream::nextFrame() {
    while (!seen_.usable)
        co_await takeProgress("video");
    seen_ = {};
}

Async<> Stream::freshFrame() {
    while (!seen_.fresh)
        co_await takeProgress("video");
    shared_->inherited.clear();
    seen_ = {};
}

Async<bool> Stream::nextVideo() {
    while (!seen_.video)
        co_await takeProgress(latest_ == Progress::Connected ? "video" : "a keyframe");
    co_return std::exchange(seen_, {}).usable;
}

FrameRhythm Stream::rhythm() const { return shared_->rhythm(); }

void Stream::breakRhythm() { shared_->breakRhythm(); }

bool Stream::awaitsKeyframe() const { return !shared_->keyframeCame; }

bool Stream::catchingUp() const { return now() < shared_->catchingUpUntil.load(); }

void Stream::takeOverFrom(Stream* other) {
    if (other) {
        // The outlet takes one backlog at a time, so a later end of the earlier one would cut the new one.
        if (const std::shared_ptr<Shared> earlier = other->replaced_.lock())
            earlier->end();
        other->shared_->retire(Duty::Draining, shared_->firstKeyframe);
        replaced_ = other->shared_;
    }
    shared_->activate();
}

Async<> Stream::drained() {
    while (shared_->hasBacklogLeft())
        co_await takeProgress("its backlog");
}

void Stream::leavePacketsTo(Stream& active) {
    constexpr std::size_t mostConnections = 4;
    auto& inherited = active.shared_->inherited;
    if (std::deque<Packet> held = shared_->takeHeld(); !held.empty())
        inherited.push_back(std::move(held));
    if (inherited.size() > mostConnections)
        inherited.pop_front();
}

Async<> Stream::close(Budget& cleanup) {
    shared_->end();
    decoder_.requestStop();
    if (masker_)
        masker_->requestStop();
    co_await finally(reader_.stop(cleanup), [&]() -> Async<> {
        co_await finally(decoder_.stop(cleanup), [&]() -> Async<> {
            if (masker_)
                co_await masker_->stop(cleanup);
        });
    });
}

} // namespace watchpost
