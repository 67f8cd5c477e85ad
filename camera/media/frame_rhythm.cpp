#include "camera/media/frame_rhythm.h"

namespace watchpost {

bool FrameRhythm::isHole(Duration pause) const {
    const auto aboutAsLong = [pause](Duration earlier) { return earlier * 5 >= pause * 2; };
    return pause >= shortestHole && pause > idlePause_ * 5 / 4 && !aboutAsLong(expected_) &&
           std::ranges::count_if(pauses_, aboutAsLong) < 2;
}

void FrameRhythm::note(Duration pause) {
    // It takes three in a row, since two outages with a frame between them can be alike by chance.
    const auto isLikeEarlier = [&](std::size_t back) {
        return count_ >= back && showIdleRate(pauses_.at((count_ - back) % pauses_.size()), pause);
    };
    if (isLikeEarlier(1) && isLikeEarlier(2))
        idlePause_ = pause;
    if (pause > 0s) // Frames that are reordered tell nothing.
        pauses_.at(count_++ % pauses_.size()) = pause;
}

Interval FrameTrail::advanceTo(TimePoint captured) {
    const Interval since{std::min(last_.value_or(captured), captured), captured};
    const bool isHole = rhythm_.isHole(since.length());
    rhythm_.note(since.length());
    last_ = captured;
    return isHole ? Interval{captured, captured} : since;
}

RangeSet<TimeRange> unbrokenRangesOf(std::vector<WallTime> frames) {
    constexpr std::size_t framesToLearnFrom = 4;
    std::ranges::sort(frames);
    FrameRhythm rhythm;
    RangeSet<TimeRange> ranges;
    for (std::size_t i = 1; i < std::min(frames.size(), framesToLearnFrom); ++i)
        rhythm.note(Milliseconds(frames[i] - frames[i - 1]));
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Milliseconds pause(i > 0 ? frames[i] - frames[i - 1] : 0);
        ranges.add({rhythm.isHole(pause) ? frames[i] : frames[i] - pause.count(), frames[i] + 1});
        if (i >= framesToLearnFrom)
            rhythm.note(pause);
    }
    return ranges;
}

bool showIdleRate(Duration first, Duration second) {
    const auto [shorter, longer] = std::minmax(first, second);
    return shorter >= FrameRhythm::shortestHole && longer * 4 <= shorter * 5;
}

} // namespace watchpost
