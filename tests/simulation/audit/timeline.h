// A number that changes over time. Any value but 0 means that the thing holds.
#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <vector>

namespace watchpost::audit {

using namespace std::chrono_literals;

/// The time that has really passed since the history began, whatever the computer's clock says.
using Time = std::chrono::milliseconds;
inline constexpr Time endOfTime = 1000 * 366 * 24h;

/// Both ends belong to a period.
struct Period {
    Time from{};
    Time to{};

    [[nodiscard]] Time length() const { return to - from; }
};

[[nodiscard]] constexpr Period around(Time time, Time before, Time after) { return {time - before, time + after}; }
[[nodiscard]] constexpr Period around(Time time, Time either) { return around(time, either, either); }
[[nodiscard]] constexpr Period upTo(Time time) { return {-endOfTime, time}; }

class Timeline {
public:
    struct Stretch {
        Period during;
        std::int64_t value = 0;
    };

    /// The value holds from this time on, in place of all that was set for later.
    void set(Time time, std::int64_t value);
    /// The thing holds for at least this long.
    void hold(Time from, Time length);

    [[nodiscard]] std::int64_t at(Time time) const { return stretchAt(time)->value; }
    [[nodiscard]] Time spanAt(Time time) const { return Time(at(time)); }
    [[nodiscard]] std::int64_t least(Period period) const;
    [[nodiscard]] std::int64_t most(Period period) const;
    [[nodiscard]] bool ever(Period period) const { return least(period) != 0 || most(period) != 0; }
    [[nodiscard]] bool always(Period period) const { return least(period) > 0; }
    [[nodiscard]] bool isSteady(Period period) const { return stretchAt(period.from)->during.to >= period.to; }
    /// Returns the period around this time in which the value does not change.
    [[nodiscard]] Period steadyAround(Time time) const { return stretchAt(time)->during; }
    [[nodiscard]] const std::vector<Stretch>& stretches() const { return stretches_; }
    /// Returns each period in which the thing held.
    [[nodiscard]] std::vector<Period> periods() const;
    /// Returns for how long the thing held within the period.
    [[nodiscard]] Time total(Period period) const;

private:
    [[nodiscard]] std::vector<Stretch>::const_iterator stretchAt(Time time) const;

    std::vector<Stretch> stretches_{{{-2 * endOfTime, 2 * endOfTime}}};
};

} // namespace watchpost::audit
