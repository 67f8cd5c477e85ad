#include "camera/video/stream.h"

#include "camera/video/decode_loop.h"
#include "camera/video/packet_queue.h"

#include <sys/resource.h>

namespace watchpost {
namespace {

constexpr int decoderNiceness = 8;
/// Fresh frames wait for each other, to share one wake-up and one repaint. It is under one refresh of a 60 Hz screen.
constexpr Duration frameGathering = 15ms;

/// A connection is catching up for as long as it gains this much in this time.
constexpr Duration smallestGain = 100ms;
constexpr Duration timeToGain = 1s;

/// Late frames share a repaint too, but wait for only a small part of the time that they have lost.
TimePoint wakeTime(TimePoint arrival, bool moreWaiting) {
    const TimePoint now = std::chrono::steady_clock::now();
    return std::max(arrival + (moreWaiting ? Duration() : frameGathering),
                    now + std::min<Duration>((now - arrival) / 8, frameGathering));
}

} // namespace

/// What the threads own together, so that either can be abandoned.
class Stream::Shared final : public PacketSink {
public:
    Shared(std::shared_ptr<Outlet> outlet, const Doorbell& bell, Duty duty)
        : outlet_(std::move(outlet)), ring_(bell.ringer()), ringBy_(bell.patientRinger()), duty_(duty) {}

    void read(const Reader& reader, const std::stop_token& stop) {
        readerStop_ = stop;
        keepingError([&] { reader(*this, stop); });
    }

    void decode(const std::stop_token& stop) {
        // On Linux this is the calling thread's alone. With every core busy, painting and deadlines go first.
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + decoderNiceness);
        keepingError([&] {
            DecodeLoop loop(*outlet_);
            while (const auto packet = queue_.pop(stop)) {
                const bool usable = loop.handle(*packet, !queue_.empty(), stop);
                unusable = usable ? 0 : unusable + 1;
                frames += usable ? 1 : 0;
                freshFrames += usable && !packet->late() ? 1 : 0;
                ++packets;
                decoderLags = false;
                ringBy_(wakeTime(packet->arrival, !queue_.empty()));
                if (loop.batching() && !queue_.waitForPacket(DecodeLoop::batchSpan, stop))
                    loop.finishBatch(stop);
            }
        });
    }

    void throwIfEnded() const {
        const std::scoped_lock lock(mutex_);
        if (error_)
            std::rethrow_exception(error_);
    }

    void activate() {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(duty_, Duty::Active) == Duty::Active)
            return;
        outlet_->connectionReplaced();
        for (const Packet& packet : std::exchange(held_, {}))
            outlet_->takePacket(packet);
    }

    /// Returns whether it was the active one.
    bool retire() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(duty_, Duty::Retired) == Duty::Active;
    }

    [[nodiscard]] Outlet& outlet() const { return *outlet_; }

    std::atomic<bool> isConnected = false;
    std::atomic<bool> keyframeCame = false;
    std::atomic<bool> decoderLags = false;
    std::atomic<qint64> packets = 0;
    std::atomic<qint64> frames = 0;
    std::atomic<qint64> freshFrames = 0;
    std::atomic<qint64> unusable = 0;
    std::atomic<TimePoint> catchingUpUntil;

private:
    void connected() override {
        if (!isConnected.exchange(true))
            ring_();
    }

    void take(const Packet& packet) override {
        if (readerStop_.stop_requested())
            return;
        passOn(packet);
        if (!packet.track->video)
            return;
        followDelay(packet);
        keyframeCame = keyframeCame || packet.keyframe();
        ++outlet_->received;
        // The camera is sending, and it is our decoder that has no time. The tile shows the picture's age.
        if (frames > 0 && queue_.lagging(packet.arrival)) {
            decoderLags = true;
            ++frames;
            ring_();
        }
        outlet_->noteShed(static_cast<qint64>(queue_.push(packet, packet.arrival < outlet_->burstUntil.load())));
    }

    void passOn(const Packet& packet) {
        const std::scoped_lock lock(mutex_);
        if (duty_ == Duty::Active) {
            outlet_->takePacket(packet);
        } else if (duty_ == Duty::Standby) {
            heldBytes_ += held_.emplace_back(packet).size() + static_cast<qsizetype>(sizeof packet);
            for (; heldBytes_ > largestPart; held_.pop_front())
                heldBytes_ -= held_.front().size() + static_cast<qsizetype>(sizeof packet);
        }
    }

    void followDelay(const Packet& packet) {
        if (!packet.late()) {
            markedDelay_ = {};
            return;
        }
        // A decoder that needs half of the video's own time for it is overloaded after all.
        outlet_->burstUntil = std::max<TimePoint>(outlet_->burstUntil, packet.arrival + timeToGain + packet.delay / 2);
        if (packet.delay < markedDelay_ - smallestGain || packet.delay > markedDelay_ + Packet::lateAfter) {
            markedDelay_ = packet.delay;
            catchingUpUntil = packet.arrival + timeToGain;
        }
    }

    void keepingError(const std::function<void()>& work) {
        try {
            work();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (!error_)
                error_ = std::current_exception();
        }
        ring_();
    }

    std::shared_ptr<Outlet> outlet_;
    Doorbell::Ringer ring_;
    Doorbell::PatientRinger ringBy_;
    std::stop_token readerStop_;
    PacketQueue queue_;
    mutable std::mutex mutex_;
    std::exception_ptr error_;
    Duty duty_;
    std::deque<Packet> held_;
    qsizetype heldBytes_ = 0;
    Duration markedDelay_{};
};

Stream::Stream(Reader reader, std::shared_ptr<Outlet> outlet, Duty duty)
    : shared_(std::make_shared<Shared>(std::move(outlet), bell_, duty)),
      reader_("the camera's reader", std::bind_front(&Shared::read, shared_, std::move(reader))),
      decoder_("the decoder", std::bind_front(&Shared::decode, shared_)) {}

Async<> Stream::connected() {
    while (!shared_->isConnected) {
        shared_->throwIfEnded();
        co_await bell_.wait("an answer");
    }
}

Async<> Stream::nextFrame() {
    while (shared_->frames == framesSeen_) {
        shared_->throwIfEnded();
        co_await bell_.wait("video");
    }
    framesSeen_ = shared_->frames;
    freshSeen_ = shared_->freshFrames;
}

Async<> Stream::freshFrame() {
    while (shared_->freshFrames == freshSeen_) {
        shared_->throwIfEnded();
        co_await bell_.wait("video");
    }
}

Async<bool> Stream::nextVideo() {
    while (shared_->packets == packetsSeen_) {
        shared_->throwIfEnded();
        co_await bell_.wait(packetsSeen_ == 0 ? "video" : "a keyframe");
    }
    packetsSeen_ = shared_->packets;
    freshSeen_ = shared_->freshFrames;
    co_return std::exchange(framesSeen_, shared_->frames) != framesSeen_;
}

bool Stream::awaitsKeyframe() const { return !shared_->keyframeCame; }

bool Stream::sendsUnusableVideo() const { return shared_->unusable > 0; }

bool Stream::decoderStalled() const { return shared_->decoderLags; }

bool Stream::catchingUp() const { return now() < shared_->catchingUpUntil.load(); }

void Stream::takeOverFrom(Stream* other) {
    if (other)
        other->shared_->retire();
    shared_->activate();
}

Async<> Stream::close(Budget& cleanup) {
    if (shared_->retire())
        shared_->outlet().connectionEnded();
    decoder_.requestStop();
    co_await reader_.stop(cleanup);
    co_await decoder_.stop(cleanup);
}

} // namespace watchpost
