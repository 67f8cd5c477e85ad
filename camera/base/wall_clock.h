// The time of day. It only labels things, because it may step at any moment; durations use the monotonic clock.
#pragma once

#include "core/clock.h"

#include <QString>

#include <limits>

namespace watchpost {

/// Milliseconds since 1970, UTC.
using WallTime = qint64;

struct TimeRange {
    WallTime from = 0;
    WallTime to = std::numeric_limits<WallTime>::max() / 2;

    bool operator==(const TimeRange&) const = default;
    [[nodiscard]] qint64 length() const { return to - from; }
    [[nodiscard]] bool holds(WallTime time) const { return time >= from && time < to; }
};

/// A shorter sleep of the computer cannot be told from the delay between reading two clocks.
inline constexpr Milliseconds shortestSleep = 1s;

/// Any thread may call the functions in this file.
[[nodiscard]] WallTime wallTimeNow();
/// A time from before the computer last slept is dated before that sleep.
[[nodiscard]] WallTime wallTimeOf(TimePoint steadyTime);
/// Call this often, and on waking. A sleep is dated when it is first noticed, here or by `wallTimeOf`.
inline void noticeSleep() { static_cast<void>(wallTimeOf(now())); }
/// Returns the time since the machine started. Uptime never steps, and unlike the runtime's clock it counts a suspend.
[[nodiscard]] Milliseconds uptime();
/// Returns the part of the uptime for which the machine was suspended.
[[nodiscard]] Milliseconds timeAsleep();
/// Formats a time as ISO 8601 in UTC, with milliseconds.
[[nodiscard]] QString isoTime(WallTime time);
/// Formats a time as ISO 8601 in local time, with milliseconds and the offset.
[[nodiscard]] QString localIsoTime(WallTime time);
/// Returns text such as "15:10", with the date in front if `time` is more than half a day from `seenFrom`.
[[nodiscard]] QString clockTime(WallTime time, WallTime seenFrom = wallTimeNow());

/// For tests: moves what `wallTimeNow` and `uptime` tell, for the whole process.
void shiftClocks(Milliseconds wallBy, Milliseconds uptimeBy = {});

} // namespace watchpost
