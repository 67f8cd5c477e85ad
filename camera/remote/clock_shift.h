// How far another machine's clocks are from ours, learnt from the times in its signs of life.
#pragma once

#include "camera/contract/wire.h"

#include <optional>

namespace watchpost {

class ClockShift {
public:
    /// A message can only arrive late, so the quickest message tells the most.
    void note(TimePoint theirs, WallTime theirWallTime, TimePoint arrival) {
        constexpr Duration driftPerMessage = 100us;
        constexpr qint64 noiseMs = 30; // A shift that stays put keeps a protected range the same range.
        const Duration seen = arrival - theirs;
        steady_ = std::min(seen, steady_.value_or(seen) + driftPerMessage);
        if (const qint64 wall = wallTimeOf(theirs + *steady_) - theirWallTime; std::abs(wall - wall_) > noiseMs)
            wall_ = std::abs(wall) > noiseMs ? wall : 0;
    }
    /// Call this at each new connection, since the other machine may have been started again.
    void forgetSteady() { steady_.reset(); }

    [[nodiscard]] wire::Shift get() const { return {steady_.value_or(Duration()), wall_}; }

private:
    std::optional<Duration> steady_;
    qint64 wall_ = 0;
};

} // namespace watchpost
