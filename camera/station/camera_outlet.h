// What a camera does with a stream's frames and packets, on the stream's threads: look for motion, and record.
#pragma once

#include "camera/base/motion_grid.h"
#include "camera/recording/recorder.h"
#include "camera/settings/settings.h"
#include "camera/source/frozen_picture.h"
#include "camera/station/packet_fanout.h"
#include "camera/video/outlet.h"

#include <array>

namespace watchpost {

/// A frame that was decoded in full, with what moved in it.
struct MovingFrame {
    FramePtr frame;
    TimePoint captured;
    std::vector<QRectF> boxes;
};

/// Any thread.
class CameraOutlet final : public Outlet {
public:
    enum class Role : std::uint8_t { Watched, Main };

    CameraOutlet(Role role, std::shared_ptr<DecodeSlots> queue) : Outlet(std::move(queue)), role_(role) {}

    void takePacket(const Packet& packet) override;
    void connectionEnded() override;
    void connectionReplaced() override;
    std::unique_ptr<FrameWatcher> makeWatcher() override;

    void setRecorder(std::shared_ptr<Recorder> recorder, Recorder::Input input);
    void addViewer(const ThreadChannel<Packet>::Sender& viewer);
    void setMotionSettings(const MotionSettings& settings);
    /// Of the newest frame, in fractions of the picture; none if that was not looked at.
    [[nodiscard]] std::vector<QRectF> boxes() const;

    /// Whether the video since the last call made up for a silence of this length: it came late, and had no such pause.
    [[nodiscard]] bool caughtUp(Duration silence, Duration longestPause);

    [[nodiscard]] Duration unchangedFor() const;
    /// Where there has been motion since the last call.
    MotionGrid takeGrid();
    /// The newest that nobody has taken, if it is no older than that.
    std::optional<MovingFrame> takeMovingFrame(TimePoint oldest);
    [[nodiscard]] bool hasMovingFrame(TimePoint oldest) const;

    /// Whether it must follow every frame. For a remote window, only the boxes of objects are worth that.
    [[nodiscard]] bool onShow() const { return screen.watched() || (remoteWindows > 0 && keepsMovingFrames); }

    std::atomic<int> remoteWindows = 0;
    std::atomic<bool> keepsMovingFrames = false;
    std::atomic<qint64> analysed = 0;
    std::atomic<TimePoint> lastMotion;
    std::atomic<TimePoint> lastPacket;
    /// Until then the camera itself may be moving, so nothing counts as motion.
    std::atomic<TimePoint> steeredUntil;

private:
    class MotionWatcher;

    [[nodiscard]] bool motionOff() const;

    Role role_;
    mutable std::mutex mutex_;
    std::shared_ptr<Recorder> recorder_;
    Recorder::Input input_ = Recorder::Input::Main;
    PacketFanout viewers_;
    FrozenPicture frozen_;
    MotionSettings motionSettings_;
    std::vector<QRectF> boxes_;
    std::atomic<bool> boxesAreOld_ = false;
    MotionGrid grid_;
    /// Newest first. There are two, so that an event that has ended before its turn can still be seen twice.
    std::array<MovingFrame, 2> movingFrames_;
    std::optional<TimePoint> lastCaptured_;
    Duration longestPause_{};
    Duration longestDelay_{};
};

} // namespace watchpost
