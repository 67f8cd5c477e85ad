#include "camera/media/frame_rhythm.h"

namespace watchpost {
namespace {

constexpr Duration withinOneBurst = 5ms;
constexpr Duration longestPatience = 2min;
/// Each idle pause keeps the idle rate in force for this much video at the full rate, so a few stumbles are soon
/// forgotten.
constexpr Duration evidenceOfIdlePause = 25s;
constexpr Duration longestBusyTime = 12h;

bool areLongAndAlike(Duration first, Duration second) {
    const auto [shorter, longer] = std::minmax(first, second);
    return shorter >= FrameRhythm::shortestHole && longer * 4 <= shorter * 5;
}

Duration asPatience(Duration span) {
    return std::min<Duration>(std::chrono::round<Milliseconds>(span), longestPatience);
}

} // namespace

Duration FrameRhythm::Recent::newest(std::size_t back) const {
    return back < count ? spans.at((count - 1 - back) % remembered) : Duration::zero();
}

Duration FrameRhythm::Recent::longest(std::size_t rank) const {
    std::array<Duration, remembered> sorted = spans;
    std::ranges::sort(sorted, std::greater());
    return sorted.at(rank);
}

Duration FrameRhythm::noteFrame(TimePoint captured, TimePoint arrival) {
    const Duration limit = holeFrom();
    if (lastCaptured_) {
        notePause(captured - *lastCaptured_);
        if (arrival - lastArrival_ > withinOneBurst)
            gaps_.add(arrival - lastArrival_);
    }
    lastCaptured_ = captured;
    lastArrival_ = arrival;
    framesSinceBreak_ = std::min(framesSinceBreak_ + 1, 3);
    return limit;
}

void FrameRhythm::notePause(Duration pause) {
    if (pause <= 0s) // Frames that are reordered tell nothing.
        return;
    followIdlePause(pause);
    pauses_.add(pause);
    if (pausesSinceStall_ && pause > withinOneBurst)
        pausesSinceStall_ = *pausesSinceStall_ == 0 ? std::optional(1) : std::nullopt;
}

/// Learning an idle pause takes three pauses in a row, since two outages with a frame between them can be alike by
/// chance.
void FrameRhythm::followIdlePause(Duration pause) {
    // The pause that cost the last connection counts as the first.
    const bool isThirdInARow = areLongAndAlike(pauses_.newest(), pause) &&
                               (areLongAndAlike(pauses_.newest(1), pause) || pausesSinceStall_ == 1);
    if (areLongAndAlike(idlePause_, pause)) {
        idlePauseHolds_ = std::min(idlePauseHolds_ + evidenceOfIdlePause, longestBusyTime);
    } else if (isThirdInARow) {
        idlePause_ = pause;
        idlePauseHolds_ = evidenceOfIdlePause;
    } else if (idlePauseHolds_ > pause) {
        idlePauseHolds_ -= pause;
    } else {
        idlePause_ = idlePauseHolds_ = {};
    }
}

void FrameRhythm::noteGivenUp() {
    isWary_ = gaps_.count < remembered;
    pausesSinceStall_ = 0;
}

void FrameRhythm::breakOff() {
    gaps_ = {};
    lastCaptured_.reset();
    framesSinceBreak_ = 0;
}

Duration FrameRhythm::holeFrom() const {
    const Duration longestUsual = std::max(idlePause_ * 5 / 4, std::max(expected_, pauses_.longest(1)) * 5 / 2);
    return std::max(shortestHole, longestUsual + 1ns);
}

Duration FrameRhythm::patienceWhileBusy(Duration usual) const {
    // The median keeps one hiccup of a fast camera from blunting its deadline.
    const Duration gap = gaps_.longest(gaps_.count >= remembered ? remembered / 2 : 0);
    return std::max(usual, asPatience(gap * 2));
}

Duration FrameRhythm::patienceWhileIdle() const { return asPatience(idlePause_ * 3 / 2); }

Duration FrameRhythm::patience(Duration usual, Duration whileLearning) const {
    const bool isLearning = isWary_ ? gaps_.count < 3 : gaps_.count == 0 && framesSinceBreak_ < 3;
    return std::max({patienceWhileBusy(usual), patienceWhileIdle(), isLearning ? whileLearning : Duration::zero()});
}

Duration FrameRhythm::freshFor(Duration usual) const {
    const bool isIdle = areLongAndAlike(idlePause_, pauses_.newest());
    // One stall among a connection's first frames may lengthen the deadline, but must not keep an old picture live.
    const Duration whileBusy = gaps_.count < 3
                                   ? patienceWhileBusy(usual)
                                   : std::clamp(asPatience(gaps_.longest(1) * 2), usual, patienceWhileBusy(usual));
    return std::max(whileBusy, isIdle ? patienceWhileIdle() : Duration::zero());
}

Interval FrameTrail::advanceTo(TimePoint captured, Duration holeFrom) {
    const Interval since{std::min(last_.value_or(captured), captured), captured};
    last_ = captured;
    return since.length() >= holeFrom ? Interval{captured, captured} : since;
}

RangeSet<TimeRange> unbrokenRangesOf(std::vector<WallTime> frames) {
    constexpr std::size_t framesToLearnFrom = 4;
    std::ranges::sort(frames);
    FrameRhythm rhythm;
    RangeSet<TimeRange> ranges;
    for (std::size_t i = 1; i < std::min(frames.size(), framesToLearnFrom); ++i)
        rhythm.notePause(Milliseconds(frames[i] - frames[i - 1]));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Milliseconds pause(i > 0 ? frames[i] - frames[i - 1] : 0);
        ranges.add({rhythm.isHole(pause) ? frames[i] : frames[i] - pause.count(), frames[i] + 1});
        if (i >= framesToLearnFrom)
            rhythm.notePause(pause);
    }
    return ranges;
}

} // namespace watchpost
