#include "camera/video/stream.h"

#include "camera/video/decoder.h"
#include "camera/video/packet_queue.h"

namespace watchpost {
namespace {

/// While frames are queueing, display is the first work to go, but not all of it.
constexpr Duration lagThatShedsDisplay = 100ms;
constexpr Duration longestDisplayPause = 250ms;

/// The work of a decoder's thread.
class DecodeLoop {
public:
    DecodeLoop(Outlet& outlet, const PacketQueue& queue) : outlet_(outlet), queue_(queue) {}

    /// Returns whether the packet was usable.
    bool handle(const Packet& packet, const std::stop_token& stop) {
        if (packet.keyframe()) {
            backlog_.clear();
            backlogBytes_ = 0;
            keyframeSeen_ = true;
        }
        const bool watcherWants = watcher_ && watcher_->wants(packet);
        const bool tooMuchHeld = backlog_.size() >= PacketQueue::mostPackets || backlogBytes_ >= PacketQueue::mostBytes;
        if (!watcherWants && !tooMuchHeld && outlet_.framesAskedFor == 0 && !outlet_.screen.watched()) {
            backlog_.push_back(packet);
            backlogBytes_ += packet.size();
            return keyframeSeen_;
        }
        for (const Packet& held : std::exchange(backlog_, {})) {
            if (!stop.stop_requested())
                decode(held);
        }
        backlogBytes_ = 0;
        const bool usable = decode(packet);
        if (usable)
            show(packet.arrival);
        return usable;
    }

private:
    bool decode(const Packet& packet) {
        const auto frames = decoder_.decode(packet);
        for (const FramePtr& frame : frames) {
            ++outlet_.decoded;
            outlet_.screen.keep(frame, packet.arrival);
            if (watcher_)
                watcher_->look(*frame, packet.arrival);
        }
        return !frames.empty();
    }

    void show(TimePoint arrival) {
        const TimePoint now = std::chrono::steady_clock::now();
        if (now - arrival > lagThatShedsDisplay && !queue_.empty() && now - lastShown_ < longestDisplayPause) {
            outlet_.shed += outlet_.screen.watched() ? 1 : 0;
            return;
        }
        lastShown_ = now;
        outlet_.screen.render(renderer_);
    }

    Outlet& outlet_;
    const PacketQueue& queue_;
    std::unique_ptr<FrameWatcher> watcher_ = outlet_.makeWatcher();
    Decoder decoder_;
    Renderer renderer_;
    std::vector<Packet> backlog_;
    qsizetype backlogBytes_ = 0;
    bool keyframeSeen_ = false;
    TimePoint lastShown_;
};

} // namespace

/// What the threads own together, so that either can be abandoned.
class Stream::Shared final : public PacketSink {
public:
    Shared(std::shared_ptr<Outlet> outlet, Doorbell::Ringer ring)
        : outlet_(std::move(outlet)), ring_(std::move(ring)) {}

    void read(const SourceRequest& request, const std::stop_token& stop) {
        readerStop_ = stop;
        keepingError([&] { readSource(request, *this, stop); });
    }

    void decode(const std::stop_token& stop) {
        keepingError([&] {
            DecodeLoop loop(*outlet_, queue_);
            while (const auto packet = queue_.pop(stop)) {
                const bool usable = loop.handle(*packet, stop);
                unusable = usable ? 0 : unusable + 1;
                frames += usable ? 1 : 0;
                ++packets;
                ring_();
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
    std::stop_token readerStop_;
    PacketQueue queue_;
    mutable std::mutex mutex_;
    std::exception_ptr error_;
};

Stream::Stream(SourceRequest request, std::shared_ptr<Outlet> outlet)
    : shared_(std::make_shared<Shared>(std::move(outlet), bell_.ringer())),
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
