// Looks after the files that one uplink has: it checks their sizes, and deletes those that retention has given up.
#pragma once

#include "camera/storage/archive.h"
#include "camera/uplink/server_calls.h"

namespace watchpost {

/// Runs until cancelled. The archive and the budgets must outlive it.
Async<> keepCopies(UplinkSettings uplink, Archive& archive, Budgets& budgets);

} // namespace watchpost
