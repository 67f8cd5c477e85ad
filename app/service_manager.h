// Tells systemd that the station has started, that its event loop still turns, and that it is stopping.
#pragma once

#include "core/async.h"

namespace watchpost {

[[nodiscard]] bool runsAsService();
/// Runs until cancelled.
Async<> reportToServiceManager();

} // namespace watchpost
