#include "camera/motion/freezing.h"

#include <opencv2/core.hpp>

namespace watchpost {
namespace {

// These thresholds are levels of brightness, from 0 to 255.
constexpr double noNoise = 0.1;
constexpr double changeOfKeyframe = 5;
/// The frames between keyframes may be decoded roughly.
constexpr double changeOfOtherFrame = 24;
/// An encoder that is still improving a picture makes its first keyframes differ too.
constexpr int keyframesThatShowNoise = 3;

/// Returns the picture without its top and bottom, where cameras draw their clocks.
cv::Mat middleOf(const cv::Mat& picture) {
    return picture.rowRange(picture.rows / 6, picture.rows - (picture.rows / 6));
}

bool differInAQuarter(const cv::Mat& a, const cv::Mat& b) {
    return cv::countNonZero(a != b) > static_cast<int>(a.total() / 4);
}

/// Noise moves as many pixels up as down. A change of light moves them one way.
bool differOneWay(const cv::Mat& a, const cv::Mat& b) {
    const int up = cv::countNonZero(a > b);
    const int down = cv::countNonZero(a < b);
    return 3 * std::min(up, down) < std::max(up, down);
}

} // namespace

void Freezing::followNoise(const cv::Mat& luma, const cv::Mat& grain) {
    const bool isNoisy =
        luma.size() == keyframeLuma_.size() && differInAQuarter(middleOf(grain), middleOf(keyframeGrain_));
    const bool isStill =
        isNoisy && cv::norm(middleOf(luma), middleOf(keyframeLuma_), cv::NORM_INF) <= changeOfOtherFrame;
    const int evidence = isStill && differOneWay(middleOf(grain), middleOf(keyframeGrain_)) ? 0 : 1;
    noisyKeyframes_ = isNoisy ? std::min(noisyKeyframes_ + evidence, keyframesThatShowNoise) : 0;
    noisyStillKeyframes_ = isStill ? std::min(noisyStillKeyframes_ + evidence, keyframesThatShowNoise) : 0;
    luma.copyTo(keyframeLuma_);
    grain.copyTo(keyframeGrain_);
}

void Freezing::look(const cv::Mat& luma, TimePoint captured, const cv::Mat& grain) {
    const bool comparable = luma.size() == luma_.size() && !grain_.empty();
    if (!grain.empty())
        followNoise(luma, grain);
    const auto compared = [this](const cv::Mat& picture) { return wasNoisy_ ? middleOf(picture) : picture; };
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
        restsWithoutNoise_ |= !wasNoisy_ && frozen();
        restsWithoutNoise_ &= noisyStillKeyframes_ < keyframesThatShowNoise;
        wasNoisy_ = noisyKeyframes_ >= keyframesThatShowNoise && !restsWithoutNoise_;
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
