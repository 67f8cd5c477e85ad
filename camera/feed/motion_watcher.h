// Judges one connection's frames, on its decoder's thread: what moved, and which seconds have been looked at. Each
// connection has its own watcher, so a reconnect starts from a fresh background and raises no event.
#pragma once

#include "camera/media/frame_rhythm.h"
#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/motion/skimming.h"
#include "camera/motion/stillness.h"
#include "camera/video/outlet.h"

namespace watchpost {

class CameraOutlet;

class MotionWatcher final : public FrameWatcher {
public:
    explicit MotionWatcher(CameraOutlet& outlet);

private:
    enum class Verdict : std::uint8_t { Still, Unproven, Moved };

    bool wants(const Packet& packet) override;
    void look(const FramePtr& frame, const Packet& packet) override;
    /// Notes the verdict on a frame that was decoded, or that could be judged without decoding.
    void judge(const Packet& packet, Verdict verdict);
    /// Looks at a keyframe of a camera that is left to its own detector.
    void lookWhileResting(const AVFrame& frame, const cv::Mat& luma, TimePoint captured);
    void checkSight(const AVFrame& frame, const cv::Mat& luma, TimePoint captured);

    CameraOutlet& outlet_;
    LumaReducer reducer_;
    MotionDetector detector_;
    Stillness stillness_;
    Skimming skimming_;
    FrameTrail judged_;
    Interval unproven_; ///< The last frame's time, if it showed movement that is not yet an event.
    QSize size_;
    TimePoint previous_;
    bool slow_ = false;
    TimePoint wantedTo_; ///< The newest frame that has been asked for.
    TimePoint judgedTo_; ///< The newest frame that has been judged.
    TimePoint restedTo_; ///< The newest frame that was left to the camera's own detector.
    std::optional<TimePoint> lastMoved_;
    cv::Mat restingLuma_; ///< The last keyframe that `lookWhileResting` has had, if our detector has rested since.
    TimePoint restingLumaCaptured_;
    TimePoint lastGrain_;
    int unsettledFrames_ = 0;
};

} // namespace watchpost
