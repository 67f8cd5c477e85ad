// `shield` lets the caller be cancelled while the work goes on in a task of its own. That task stays in the tree, and
// `shutdown` waits for it without cancelling it, so give it a deadline. It may outlive the caller: pass data by value.
//
//     co_await shield("finish clip", finishClip(clip));
#pragma once

#include "core/task.h"

namespace watchpost {

template <class T>
Async<T> shield(Task<T> task) {
    co_await detail::AwaitShielded(task.node());
    co_return task.result().value();
}

template <class Body>
detail::AsyncOf<Body> shield(Name name, Body body) {
    co_return co_await shield(spawn(std::move(name), std::move(body)));
}

/// Spawns work that no task waits for, such as saving a file, and that `shutdown` should let finish.
template <class Body>
Task<detail::ValueOf<Body>> spawnShielded(Name name, Body body) {
    auto task = spawn(std::move(name), std::move(body));
    task.node().markShielded();
    return task;
}

} // namespace watchpost
