#include "camera/video/stream.h"

#include "camera/video/decode_loop.h"
#include "camera/video/packet_queue.h"

#include <sys/resource.h>

namespace watchpost {
namespace {

constexpr int decoderNiceness = 8;
/// Fresh frames wait for each other, to share one wake-up and one repaint. It is under one refresh of a 60 Hz screen.
constexpr Duration frameGathering = 15ms;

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
    Shared(std::shared_ptr<Outlet> outlet, const Doorbell& bell)
        : outlet_(std::move(outlet)), ring_(bell.ringer()), ringBy_(bell.patientRinger()) {}

    void read(const SourceRequest& request, const std::stop_token& stop) {
        readerStop_ = stop;
        keepingError([&] { readSource(request, *this, stop); });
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
                ++packets;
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

    std::atomic<bool> isConnected = false;
    std::atomic<bool> keyframeCame = false;
    std::atomic<qint64> packets = 0;
    std::atomic<qint64> frames = 0;
    std::atomic<qint64> unusable = 0;

private:
    void connected() override {
        if (!isConnected.exchange(true))
            ring_();
    }

    void take(const Packet& packet) override {
        if (readerStop_.stop_requested())
            return;
        outlet_->takePacket(packet);
        if (!packet.track->video)
            return;
        keyframeCame = keyframeCame || packet.keyframe();
        ++outlet_->received;
        // The camera is sending, and it is our decoder that has no time. The tile shows the picture's age.
        if (frames > 0 && queue_.lagging(packet.arrival)) {
            ++frames;
            ring_();
        }
        outlet_->shed += static_cast<qint64>(queue_.push(packet));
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
};

Stream::Stream(SourceRequest request, std::shared_ptr<Outlet> outlet)
    : shared_(std::make_shared<Shared>(std::move(outlet), bell_)),
      reader_("the camera's reader", std::bind_front(&Shared::read, shared_, std::move(request))),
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
}

Async<bool> Stream::nextVideo() {
    while (shared_->packets == packetsSeen_) {
        shared_->throwIfEnded();
        co_await bell_.wait(packetsSeen_ == 0 ? "video" : "a keyframe");
    }
    packetsSeen_ = shared_->packets;
    co_return std::exchange(framesSeen_, shared_->frames) != framesSeen_;
}

bool Stream::awaitsKeyframe() const { return !shared_->keyframeCame; }

bool Stream::sendsUnusableVideo() const { return shared_->unusable > 0; }

Async<> Stream::close(Budget& cleanup) {
    decoder_.requestStop();
    co_await reader_.stop(cleanup);
    co_await decoder_.stop(cleanup);
}

} // namespace watchpost
