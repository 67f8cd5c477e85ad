// Finds moving things. A pixel counts when it differs from the learnt background and has itself changed lately, after
// both are corrected for exposure. So a step in the light, a keyframe's pulse or a parked car changes once and is
// done, while something that moves keeps changing. Use each object on one thread.
#pragma once

#include "camera/motion/patches.h"
#include "camera/settings/settings.h"

#include <opencv2/core/mat.hpp>

namespace watchpost {

struct Motion {
    std::vector<QRectF> boxes; ///< The boxes around what moves, in fractions of the picture.
    bool confirmed = false;    ///< The motion has gone on for long enough to be an event.
    bool judged = false; ///< The frame was judged. This is false while the detector is off, or is learning the scene.
};

class MotionDetector {
public:
    explicit MotionDetector(MotionSettings settings = {}) : settings_(std::move(settings)) {}

    void configure(const MotionSettings& settings);
    /// `slow` is for a camera with about a second or more between frames, where two frames must be proof enough.
    Motion analyse(const cv::Mat& luma, bool slow = false);

private:
    struct Light {
        float gain = 1;
        float offset = 0;
        float noise = 0;
        float brightness = 0; ///< The median level of the picture.
    };
    struct Counts {
        int changed = 0;
        int active = 0;
    };

    void learnAfresh(const cv::Mat& luma);
    [[nodiscard]] Light measureLight(const cv::Mat& luma) const;
    Counts compare(const cv::Mat& luma, const Light& light);
    /// Finds the boxes of motion. Returns whether anything in a box moved in this very frame.
    bool findBoxes(std::vector<QRectF>& boxes);

    MotionSettings settings_;
    cv::Mat watched_; ///< The pixels at which the zones and masks let us look.
    cv::Mat background_;
    cv::Mat reference_; ///< Each pixel as it was when it last changed.
    cv::Mat age_;       ///< For each pixel, the number of frames since it last changed.
    cv::Mat edges_;     ///< The background's local contrast, where compression and focus flicker most.
    cv::Mat active_;
    PatchFinder patches_;
    float dimming_ = 0; ///< The share of its usual value that the threshold has in this light.
    int framesToSettle_ = 0;
    int framesSinceEdges_ = 0;
    int changedBefore_ = 0;
    unsigned recentlyMoved_ = 0; ///< One bit for each recent frame. The newest frame has the lowest bit.
};

/// Whether something has come, gone or moved between two pictures that are seconds apart. The camera's clock, near the
/// top or the bottom, does not count.
[[nodiscard]] bool showDifferentThings(const cv::Mat& earlier, const cv::Mat& later, const MotionSettings& settings);

} // namespace watchpost
