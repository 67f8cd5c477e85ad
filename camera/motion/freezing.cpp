#include "camera/motion/freezing.h"

#include <opencv2/core.hpp>

namespace watchpost {
namespace {

// These thresholds are levels of brightness, from 0 to 255.
constexpr double noNoise = 0.1;
constexpr double changeOfKeyframe = 5;
/// The frames between keyframes may be decoded roughly.
constexpr double changeOfOtherFrame = 24;

/// Returns the picture without its top and bottom, where cameras draw their clocks.
cv::Mat middleOf(const cv::Mat& picture) {
    return picture.rowRange(picture.rows / 6, picture.rows - (picture.rows / 6));
}

bool differInAQuarter(const cv::Mat& a, const cv::Mat& b) {
    return cv::countNonZero(a != b) > static_cast<int>(a.total() / 4);
}

} // namespace

void Freezing::look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain) {
    const bool comparable = luma.size() == luma_.size() && !grain_.empty();
    if (comparable && !grain.empty() && !hasShownNoise_)
        hasShownNoise_ = differInAQuarter(middleOf(grain), middleOf(grain_));
    const auto compared = [this](const cv::Mat& picture) { return hasShownNoise_ ? middleOf(picture) : picture; };
    bool same = comparable && cv::norm(compared(luma), compared(luma_), cv::NORM_INF) <=
                                  (grain.empty() ? changeOfOtherFrame : changeOfKeyframe);
    if (same && !grain.empty()) {
        const double noise =
            cv::norm(compared(grain), compared(grain_), cv::NORM_L1) / static_cast<double>(compared(grain).total());
        noiseBefore_ = firstNoise_ ? noise_ : noise;
        noise_ = noise;
        same = noise_ < noNoise || !firstNoise_ || noise_ < 0.9 * *firstNoise_;
        firstNoise_ = firstNoise_.value_or(noise_);
        unchanged_.to = captured;
    }
    if (!same) {
        changes_.notePause(unchanged_.from == TimePoint() ? 0s : captured - unchanged_.from);
        unchanged_ = {captured, captured};
        firstNoise_.reset();
    }
    if (!same || !grain.empty()) {
        luma.copyTo(luma_);
        grain.copyTo(grain_);
    }
}

std::optional<Interval> Freezing::frozen() const {
    // One repeated keyframe proves nothing, since a new connection may begin with the last one of the old.
    const bool diedAway = firstNoise_ && std::max(noise_, noiseBefore_) < std::max(noNoise, *firstNoise_ / 3);
    if (diedAway && unchanged_.length() >= frozenAfter && changes_.isHole(unchanged_.length()))
        return unchanged_;
    return std::nullopt;
}

} // namespace watchpost
