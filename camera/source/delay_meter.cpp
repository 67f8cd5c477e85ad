#include "camera/source/delay_meter.h"

#include <algorithm>
#include <utility>

namespace watchpost {
namespace {

constexpr Duration shortestSilence = 500ms;
/// A connection's first frames come unevenly, so only a long silence among them counts, and only by the camera's
/// stamps.
constexpr Duration shortestFirstSilence = 2500ms;
constexpr Duration shortestEarlySilence = 1200ms;
constexpr Duration smallestGain = 100ms;
constexpr int gapsInRhythm = 32;
constexpr int fewestGaps = 3;

} // namespace

/// Returns the step from the highest stamp so far, or nothing if the stamp tells nothing. Reordered frames make no
/// step.
std::optional<Duration> DelayMeter::stepOf(std::optional<double> stamp) {
    constexpr double deepestReordering = 0.5;
    constexpr double longestStep = 3600;
    const auto highest = std::exchange(highestStamp_, stamp);
    if (!stamp || !highest || *stamp == *highest || *stamp < *highest - deepestReordering ||
        *stamp > *highest + longestStep)
        return std::nullopt;
    highestStamp_ = std::max(*stamp, *highest);
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(*highestStamp_ - *highest));
}

void DelayMeter::learnRhythm(Duration gap) {
    constexpr Duration withinOneBurst = 5ms;
    if (gapsSeen_ == 0 && gap < withinOneBurst) // A connection may open with a backlog, which has no rhythm.
        return;
    gapsSeen_ = std::min(gapsSeen_ + 1, gapsInRhythm);
    usualGap_ += (gap - usualGap_) / gapsSeen_;
}

Duration DelayMeter::measure(std::optional<double> stamp, TimePoint arrival) {
    const std::optional<Duration> step = stepOf(stamp);
    const std::optional<TimePoint> before = std::exchange(lastArrival_, arrival);
    if (!before)
        return {};
    const Duration gap = arrival - *before;
    const Duration lost = gap - step.value_or(usualGap_);
    const bool isUnusual = gap > (step ? 2 : 3) * usualGap_;
    const Duration shortestWithNoRhythm = gapsSeen_ > 0 ? shortestEarlySilence : shortestFirstSilence;
    const bool silence =
        gapsSeen_ >= fewestGaps ? lost > shortestSilence && isUnusual : step && lost > shortestWithNoRhythm;

    // Two silences in a row mean that the camera has slowed down.
    const bool slowedDown = afterSilence_ && silence && !step;
    afterSilence_ = silence;
    if (slowedDown) {
        gapsSeen_ = 0;
        delay_ = {};
    } else if (silence) {
        leastDelay_ = delay_ += lost;
        lastGain_ = arrival;
    } else if (delay_ > 0s) {
        delay_ += lost;
        if (delay_ < leastDelay_ - smallestGain) {
            leastDelay_ = delay_;
            lastGain_ = arrival;
        }
        // With no stamps, only a burst shows that frames were waiting.
        const bool burstOver = !step && gap > longestGapInBurst();
        if (delay_ < smallestGain || burstOver || arrival - lastGain_ > forgivenAfter)
            delay_ = {};
    } else {
        learnRhythm(gap);
    }
    return delay_;
}

} // namespace watchpost
