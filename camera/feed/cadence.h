// Learns how often a camera sends, so that a healthy slow one is not given up on.
#pragma once

#include "core/clock.h"

#include <deque>
#include <optional>

namespace watchpost {

class Cadence {
public:
    void connected();
    void frame(TimePoint time);
    /// The grab deadline fired. If that was before the rhythm was known, the next connection gets longer to show it.
    void gaveUp();

    /// Twice the usual gap, and at least `usual`; at least `whileLearning` until a gap has been seen.
    [[nodiscard]] Duration patience(Duration usual, Duration whileLearning) const;
    /// The same while something moves, when no camera slows down.
    [[nodiscard]] Duration patienceWhileBusy(Duration usual) const;

private:
    std::deque<Duration> gaps_;
    std::optional<TimePoint> last_;
    int frames_ = 0;
    /// A camera that slows down while nothing moves will do so again, so this outlasts its busy times and connections.
    Duration idleGap_{};
    TimePoint idleAt_;
    bool wary_ = false;
};

} // namespace watchpost
