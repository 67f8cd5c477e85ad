// The time of day. It only labels things, because it may step at any moment; durations use the monotonic clock.
#pragma once

#include "core/clock.h"

#include <QString>

namespace watchpost {

/// Milliseconds since 1970, UTC.
using WallTime = qint64;

/// Any thread, as are the rest.
[[nodiscard]] WallTime wallTimeNow();
[[nodiscard]] WallTime wallTimeOf(TimePoint steadyTime);
/// Since the machine started. It never steps, and unlike the runtime's clock it counts a suspend.
[[nodiscard]] Milliseconds uptime();
/// ISO 8601 in UTC, with milliseconds.
[[nodiscard]] QString isoTime(WallTime time);

/// For tests: moves what `wallTimeNow` and `uptime` tell, for the whole process.
void shiftClocks(Milliseconds wallBy, Milliseconds uptimeBy = {});

} // namespace watchpost
