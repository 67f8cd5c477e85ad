// A time as a person types it.
#pragma once

#include "camera/base/wall_clock.h"

namespace watchpost {

/// Reads ISO 8601. The time is local unless it has an offset, and a date alone means its first moment. Throws a `Fault`
/// for any other text, and for a local time that daylight saving skips or repeats.
[[nodiscard]] WallTime parseTime(const QString& text);

} // namespace watchpost
