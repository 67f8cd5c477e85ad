// Where one of a camera's streams ends up. It outlives each connection, and is shared with its threads.
#pragma once

#include "camera/media/packet.h"
#include "camera/media/screen.h"
#include "camera/media/sound.h"
#include "camera/video/decode_slots.h"

#include <atomic>

namespace watchpost {

/// Looks at the frames of one connection, on its decoder's thread.
class FrameWatcher {
public:
    virtual ~FrameWatcher() = default;
    /// Asked once for each packet, in order. Packets that nobody wants are kept until the next keyframe, and decoded
    /// if a later one is wanted.
    virtual bool wants(const Packet& packet) = 0;
    /// The packet is the one whose decoding gave the frame.
    virtual void look(const FramePtr& frame, const Packet& packet) = 0;
};

/// Any thread. Left as it is, it decodes only while its screen is watched or a frame is asked for.
class Outlet {
public:
    /// What the station wants of the stream. The runtime's thread writes these, and the stream's threads read them.
    struct Demand {
        std::atomic<int> framesAskedFor = 0;
        std::atomic<int> remoteWindows = 0;
        /// Nothing needs the frames at once, so an unwatched decoder takes several at each wake-up.
        std::atomic<bool> isUnhurried = false;
        std::atomic<bool> keepsMovingFrames = false; ///< For the model.
        /// The camera's own detector judges, so only an occasional keyframe is looked at.
        std::atomic<bool> leftToCamera = false;
        /// Until then the camera itself may be moving, so nothing counts as motion.
        std::atomic<TimePoint> steeredUntil;
    };
    /// Frames so far, over all connections. The stream's threads write these and the next.
    struct Counts {
        std::atomic<qint64> received = 0;
        std::atomic<qint64> damaged = 0; ///< Lost packets have spoilt them.
        std::atomic<qint64> decoded = 0;
        std::atomic<qint64> analysed = 0;
        std::atomic<qint64> shed = 0; ///< This computer had no time to decode or to show them.
    };
    struct Latest {
        std::atomic<TimePoint> captured;   ///< When the newest frame was captured.
        std::atomic<TimePoint> packet;     ///< When the newest packet arrived.
        std::atomic<TimePoint> motion;     ///< When the newest frame with motion arrived.
        std::atomic<TimePoint> burstUntil; ///< Until then, the backlog of a stall is coming in.
        std::atomic<bool> hasSound = false;
        std::atomic<bool> soundRefused = false;
    };

    /// Decoders whose outlets share a queue take turns.
    explicit Outlet(std::shared_ptr<DecodeSlots> queue = std::make_shared<DecodeSlots>(1))
        : decodeSlots(std::move(queue)) {}
    virtual ~Outlet() = default;

    /// Every packet, audio too, on the reader's thread. Must not block.
    virtual void takePacket(const Packet& /*packet*/) {}
    /// No more packets come from that connection.
    virtual void connectionEnded() {}
    /// The packets that follow come from a connection that was opened while the last one still was.
    virtual void connectionReplaced() {}
    /// What the replaced connection still delivers, of the time before its successor began.
    virtual void takeBacklog(const Packet& /*packet*/) {}
    virtual void backlogEnded() {}
    /// Called for each connection.
    virtual std::unique_ptr<FrameWatcher> makeWatcher() { return nullptr; }

    [[nodiscard]] bool inBurst(TimePoint time) const { return time < latest.burstUntil.load(); }
    /// The burst after a stall is more than any computer shows, so what it costs is not counted.
    void noteShed(qint64 frames, TimePoint time) { counts.shed += inBurst(time) ? 0 : frames; }

    /// Null for nobody.
    void setListener(std::shared_ptr<SoundQueue> listener) {
        const std::scoped_lock lock(listening_);
        listener_ = std::move(listener);
    }
    /// On the reader's thread. Sound that the network has held up is not live, and is not played.
    void hear(const Packet& packet) {
        const std::scoped_lock lock(listening_);
        if (listener_ && !packet.track->video && !packet.late())
            listener_->push(sound_.decode(packet));
    }

    const std::shared_ptr<DecodeSlots> decodeSlots;
    Screen screen;
    Demand demand;
    Counts counts;
    Latest latest;

private:
    std::mutex listening_;
    std::shared_ptr<SoundQueue> listener_;
    SoundDecoder sound_;
};

} // namespace watchpost
