// The troubles that are going on, as failed checks. Each has its own event already, so none becomes `check.failed`.
#pragma once

#include "camera/alert/trouble_board.h"
#include "camera/contract/station.h"

namespace watchpost {

[[nodiscard]] Checks troublesAsChecks(const TroubleBoard& board, const StationStatus& status);

} // namespace watchpost
