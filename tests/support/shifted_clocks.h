// Moves the process's clocks for the length of one test.
#pragma once

#include "camera/base/wall_clock.h"

namespace watchpost::test {

inline constexpr Milliseconds day = 24h;
inline constexpr Milliseconds year = 365 * day;

class ShiftedClocks {
public:
    ShiftedClocks() = default;
    ShiftedClocks(const ShiftedClocks&) = delete;
    ShiftedClocks& operator=(const ShiftedClocks&) = delete;
    ~ShiftedClocks() { shiftClocks(-wall_, -uptime_); }

    /// The wall clock alone jumps.
    void step(Milliseconds by) {
        wall_ += by;
        shiftClocks(by);
    }
    /// Time really passes.
    void pass(Milliseconds span) {
        wall_ += span;
        uptime_ += span;
        shiftClocks(span, span);
    }

private:
    Milliseconds wall_{};
    Milliseconds uptime_{};
};

} // namespace watchpost::test
