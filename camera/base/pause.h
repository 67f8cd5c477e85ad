// A pause for a thread that may be asked to stop. A coroutine uses `sleep`.
#pragma once

#include "core/clock.h"

#include <stop_token>

namespace watchpost {

/// Blocks until the time has come, and says so; false if it was stopped first.
bool pauseUntil(TimePoint time, const std::stop_token& stop);

} // namespace watchpost
