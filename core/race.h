// Tries several ways at once. The first task to return a value wins, and the others are cancelled in the name of the
// race. The caller resumes when all have cleaned up. A task that fails or is cancelled only drops out.
//
//     int picture = co_await race("any stream", std::vector{spawn("main", read(main)), spawn("sub", read(sub))});
#pragma once

#include "core/gather.h"

namespace watchpost {

/// If no task returns a value, their errors leave as one `GroupError`.
template <class T>
Async<T> race(Name name, std::vector<Task<T>> tasks) {
    const std::size_t winner = co_await detail::AwaitWinner(std::move(name.text), detail::nodesOf(tasks));
    co_return tasks[winner].result().value();
}

} // namespace watchpost
