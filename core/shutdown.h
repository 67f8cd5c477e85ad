// `shutdown` ends every other task. Await it before quitting, since timers do not fire once Qt has begun to quit.
//
//     spawn("shutdown", []() -> Async<> { co_await shutdown(3s); QCoreApplication::quit(); });
#pragma once

#include "core/async.h"

namespace watchpost {

struct ShutdownReport {
    Duration elapsed{};
    std::vector<std::string> unfinished; ///< The tasks that were still there when the budget ran out.
};

/// Cancels the top of the tree, and each task that is left over as its parent ends. Shielded tasks may finish. Returns
/// when no other task remains, or the budget is spent. No task's error is thrown.
Async<ShutdownReport> shutdown(Duration budget);

} // namespace watchpost
