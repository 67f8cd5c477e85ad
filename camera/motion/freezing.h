// Notices a camera that sends the same picture again and again.
//
// An encoder that is given one picture for ever does not repeat its bytes at once: it improves the picture with each
// keyframe, so that the differences between them die away. A real sensor's noise keeps them steady.
//
// A camera with strong noise reduction sends an empty room as one picture too. So only one that had noise until its
// picture stopped changing is known to be frozen.
//
// A camera may go on drawing its clock into a frozen picture. So once its noise has been seen, only the middle of the
// picture counts. Until then, a clock that runs may be all that a very clean camera has to show.
#pragma once

#include "camera/media/frame_rhythm.h"

#include <opencv2/core/mat.hpp>

namespace watchpost {

class Freezing {
public:
    static constexpr Duration frozenAfter = 10s;

    /// See Sight::look.
    void look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain);
    [[nodiscard]] std::optional<Interval> frozen() const;
    /// Whether the camera had noise just before its picture stopped changing.
    [[nodiscard]] bool wasNoisy() const { return wasNoisy_; }

private:
    void followNoise(const cv::Mat& luma, const cv::Mat& grain);

    cv::Mat luma_; ///< `luma_` and `grain_` come from the last keyframe, or from a later frame that showed a change.
    cv::Mat grain_;
    cv::Mat keyframeLuma_; ///< `keyframeLuma_` and `keyframeGrain_` always come from the last keyframe.
    cv::Mat keyframeGrain_;
    Interval unchanged_;
    /// The mean difference between two keyframes: the first that was measured during `unchanged_`, and the last two.
    std::optional<double> firstNoise_;
    double noiseBefore_ = 0;
    double noise_ = 0;
    int noisyKeyframes_ = 0;      ///< How many keyframes in a row have differed all over from the one before.
    int noisyStillKeyframes_ = 0; ///< How many of the last of those showed nothing else that changed.
    bool wasNoisy_ = false;
    /// The picture has stood still without noise and then moved on, so what differs while things move is no noise.
    bool restsWithoutNoise_ = false;
    FrameRhythm changes_; ///< A camera may renew its picture only every minute, and that is no fault.
};

} // namespace watchpost
