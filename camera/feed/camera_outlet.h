// Where a camera's stream ends up, on the stream's threads: its packets go to the recorder and the viewers, and what
// the detector has found waits here for the camera.
#pragma once

#include "camera/feed/packet_fanout.h"
#include "camera/model/motion_grid.h"
#include "camera/motion/moving_frames.h"
#include "camera/motion/sight.h"
#include "camera/recording/recorder.h"
#include "camera/video/outlet.h"

namespace watchpost {

/// Any thread may use a camera's outlet.
class CameraOutlet final : public Outlet {
public:
    enum class Role : std::uint8_t { Watched, Main };

    /// What has been seen, dated by the times at which the frames were captured.
    struct Observed {
        Intervals arrived;
        Intervals judged;
        Intervals moved;
        Intervals unproven;
        Intervals alike; ///< While the camera's own detector judges: the time between two keyframes that look the same.
        Intervals changed; ///< As `alike`, but for two keyframes that differ.
        /// The first frame that moved, if it came too late for a live picture to show that motion.
        std::optional<MovingFrame> lateFrame;
    };

    CameraOutlet(Role role, std::shared_ptr<DecodeSlots> queue) : Outlet(std::move(queue)), role_(role) {}

    void takePacket(const Packet& packet) override;
    void connectionEnded() override;
    void connectionReplaced() override;
    void takeBacklog(const Packet& packet) override;
    void backlogEnded() override;
    void noteLeftOutByMask(Interval during) override;
    std::unique_ptr<FrameWatcher> makeWatcher() override;

    void setRecorder(std::shared_ptr<Recorder> recorder, Recorder::Input input);
    void addViewer(const ThreadChannel<Packet>::Sender& viewer);
    void configure(const CameraSettings& camera);

    /// Drops every picture that the outlet holds, since the privacy mask has changed.
    void forgetPictures();
    /// Returns the times of `noteLeftOutByMask` since the last call.
    Intervals takeLeftOutByMask();
    /// Returns what has been observed since the last call.
    Observed takeObserved();
    /// Where there has been motion since the last call.
    MotionGrid takeGrid();
    /// What moved in the newest frame, in fractions of the picture. The list is empty if that frame was not looked at.
    [[nodiscard]] std::vector<QRectF> boxes() const;
    /// See `MovingFrames`, which is given the frames while there is a model.
    [[nodiscard]] std::optional<MovingFrame> findFrame(TimePoint from, MovingFrames::Choice choice,
                                                       bool mayBeStill) const;
    std::vector<Blob> takeBlobs();
    [[nodiscard]] std::optional<Blindness> blindness() const;
    /// Has the change made to the outlet's `Sight` with the next frame.
    void changeSight(std::function<void(Sight&)> change);
    /// Returns what is usual for the camera, if that has changed since the last call.
    std::optional<UsualSight> takeUsualSight();

    // The outlet's watchers call the functions below.
    [[nodiscard]] MotionSettings motionSettings() const;
    [[nodiscard]] bool motionOff() const;
    void noteLook(const FramePtr& frame, const Packet& packet, Motion motion);
    void noteSkimmed(TimePoint arrival);
    void noteCompared(Interval between, bool differ);
    void noteJudged(Interval judged, Interval moved);
    void noteUnproven(Interval movement);
    /// Lends the outlet's `Sight` to `use`. The sight is kept here so that the usual view outlives each connection.
    void withSight(const std::function<void(Sight&)>& use);
    /// Whether the watcher must follow every frame, for a tile's boxes, the model or the sight.
    [[nodiscard]] bool needsEveryFrame() const {
        return screen.watched() || demand.framesAskedFor > 0 || demand.keepsMovingFrames || sightNeedsFrames();
    }
    [[nodiscard]] bool sightNeedsFrames() const { return sightNeedsFrames_; }

private:
    Role role_;
    mutable std::mutex mutex_;
    std::shared_ptr<Recorder> recorder_;
    Recorder::Input input_ = Recorder::Input::Main;
    PacketFanout viewers_;
    MotionSettings motionSettings_;
    FrameTrail arrivals_;
    FrameTrail backlog_;
    /// A keyframe has come on this connection. The frames before it can be neither judged nor recorded.
    bool keyframeCame_ = false;
    Observed observed_;
    Intervals leftOutByMask_;
    Shapes privacy_; ///< Only the runtime's thread uses these shapes.
    std::vector<QRectF> boxes_;
    bool boxesAreOld_ = false;
    MotionGrid grid_;
    MovingFrames movingFrames_;
    std::optional<Blindness> blindness_;
    std::vector<std::function<void(Sight&)>> sightChanges_;
    std::optional<UsualSight> untakenUsualSight_;
    std::atomic<bool> sightNeedsFrames_ = false;

    std::mutex sightMutex_; // A decoder that has little of a core may hold it for long, so only decoders take it.
    Sight sight_;
};

} // namespace watchpost
