// A time as a person types it.
#pragma once

#include "camera/base/wall_clock.h"

namespace watchpost {

/// ISO 8601, local unless it has an offset; a date alone is its first moment. Throws a `Fault` for any other text, and
/// for a local time that daylight saving skips or repeats.
[[nodiscard]] WallTime parseTime(const QString& text);

} // namespace watchpost
