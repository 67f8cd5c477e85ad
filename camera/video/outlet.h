// An outlet is where one of a camera's streams ends up. It outlives each connection, whose threads share it.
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
    /// The watcher is asked once for each packet, in order. Packets that nobody wants are kept until the next keyframe,
    /// and are decoded if a later packet is wanted.
    virtual bool wants(const Packet& packet) = 0;
    /// `packet` is the packet whose decoding gave the frame.
    virtual void look(const FramePtr& frame, const Packet& packet) = 0;
};

/// Any thread may use an outlet. A plain outlet has frames decoded only while its screen is watched or a frame is asked
/// for.
class Outlet {
public:
    /// What the station wants of the stream. The runtime's thread writes these members, and the stream's threads read
    /// them.
    struct Demand {
        std::atomic<int> framesAskedFor = 0;
        /// Nothing needs the frames at once, so an unwatched decoder takes several at each wake-up.
        std::atomic<bool> isUnhurried = false;
        std::atomic<bool> keepsMovingFrames = false; ///< Frames with motion are kept for the model.
        /// The camera's own detector judges, so only an occasional keyframe is looked at.
        std::atomic<bool> leftToCamera = false;
        /// Until this time the camera itself may be moving, so nothing counts as motion.
        std::atomic<TimePoint> steeredUntil;
        std::atomic<int> changesOfMask = 0; ///< How often the privacy mask has been changed.
    };
    /// Counts of frames over all connections. The stream's threads write these counts and the members of `Latest`.
    struct Counts {
        std::atomic<qint64> received = 0;
        std::atomic<qint64> damaged = 0; ///< Frames that lost packets have spoilt.
        std::atomic<qint64> decoded = 0;
        std::atomic<qint64> analysed = 0;
        std::atomic<qint64> shed = 0; ///< Frames that this computer had no time to decode or to show.
    };
    struct Latest {
        std::atomic<TimePoint> captured;   ///< When the newest frame was captured.
        std::atomic<TimePoint> packet;     ///< When the newest packet arrived.
        std::atomic<TimePoint> motion;     ///< When the newest frame with motion arrived.
        std::atomic<TimePoint> burstUntil; ///< Until this time, the backlog of a stall is coming in.
        std::atomic<bool> hasSound = false;
        std::atomic<bool> soundRefused = false;
    };

    /// Decoders whose outlets share a queue take turns.
    explicit Outlet(std::shared_ptr<DecodeSlots> queue = std::make_shared<DecodeSlots>(1))
        : decodeSlots(std::move(queue)) {}
    virtual ~Outlet() = default;

    /// Gets every packet, audio too, on the reader's thread. An override must not block.
    virtual void takePacket(const Packet& /*packet*/) {}
    /// No more packets will come from the current connection.
    virtual void connectionEnded() {}
    /// The packets that follow come from a connection that was opened while the previous connection was still open.
    virtual void connectionReplaced() {}
    /// Gets the packets that the replaced connection still delivers, of the time before its successor began.
    virtual void takeBacklog(const Packet& /*packet*/) {}
    virtual void backlogEnded() {}
    /// This computer had no time to mask all frames of this time.
    virtual void noteLeftOutByMask(Interval /*during*/) {}
    /// Each connection calls this to get a watcher of its own.
    virtual std::unique_ptr<FrameWatcher> makeWatcher() { return nullptr; }

    [[nodiscard]] bool inBurst(TimePoint time) const { return time < latest.burstUntil.load(); }
    /// The burst after a stall is more than any computer shows, so the frames shed in it are not counted.
    void noteShed(qint64 frames, TimePoint time) { counts.shed += inBurst(time) ? 0 : frames; }

    /// A null listener means that nobody is listening.
    void setListener(std::shared_ptr<SoundQueue> listener) {
        const std::scoped_lock lock(listening_);
        listener_ = std::move(listener);
    }
    /// Passes sound to the listener, on the reader's thread. Sound that the network has held up is not live, and is not
    /// played.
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
