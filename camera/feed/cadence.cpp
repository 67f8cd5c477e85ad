#include "camera/feed/cadence.h"
#include "camera/media/frame_rhythm.h"

#include <algorithm>
#include <array>

namespace watchpost {
namespace {

constexpr std::size_t gapsKept = 5;
constexpr Duration withinOneBurst = 5ms;
constexpr Duration longestPatience = 2min;
constexpr Duration idleRateKeptFor = 24h;

} // namespace

void Cadence::connected() {
    gaps_.clear();
    last_.reset();
    frames_ = 0;
}

void Cadence::frame(TimePoint time) {
    if (last_ && !gaps_.empty() && showIdleRate(gaps_.back(), time - *last_)) {
        idleGap_ = time - *last_;
        idleAt_ = time;
    } else if (time - idleAt_ > idleRateKeptFor) {
        idleGap_ = {};
    }
    if (last_ && time - *last_ > withinOneBurst)
        gaps_.push_back(time - *last_);
    if (gaps_.size() > gapsKept)
        gaps_.pop_front();
    last_ = time;
    frames_ = std::min(frames_ + 1, 3);
}

void Cadence::gaveUp() { wary_ = gaps_.size() < gapsKept; }

Duration Cadence::patienceWhileBusy(Duration usual) const {
    std::array<Duration, gapsKept> sorted{};
    std::copy(gaps_.begin(), gaps_.end(), sorted.begin());
    std::sort(sorted.begin(), sorted.end());
    // The median, so that one hiccup of a fast camera does not blunt its deadline.
    const Duration gap = gaps_.size() == gapsKept ? sorted[gapsKept / 2] : sorted.back();
    return std::max(usual, std::min<Duration>(std::chrono::round<Milliseconds>(gap * 2), longestPatience));
}

Duration Cadence::patience(Duration usual, Duration whileLearning) const {
    const Duration whileIdle = std::min<Duration>(std::chrono::round<Milliseconds>(idleGap_ * 3 / 2), longestPatience);
    const bool learning = wary_ ? gaps_.size() < 3 : gaps_.empty() && frames_ < 3;
    return std::max({patienceWhileBusy(usual), whileIdle, learning ? whileLearning : Duration::zero()});
}

} // namespace watchpost
