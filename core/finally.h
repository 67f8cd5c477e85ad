// What `try` cannot do in a coroutine, because `co_await` is illegal in a catch block.
#pragma once

#include "core/async.h"
#include "core/task_node.h"

namespace watchpost {

/// Runs the cleanup exactly once, however the body ends. The cleanup may await, and a second cancel interrupts it. An
/// error from the cleanup replaces the body's error.
///
///     co_await finally(watch(stream), stream.close());
template <class Body, class Cleanup>
detail::AsyncOf<Body> finally(Body body, Cleanup cleanup) {
    auto result = co_await detail::Capture(detail::toAsync(std::move(body)));
    co_await detail::toAsync(std::move(cleanup));
    co_return std::move(result).value();
}

/// Runs the body and returns its error instead of throwing it, as a retry loop needs. If the task was cancelled
/// meanwhile, `attempt` throws `Cancelled`, even when an error from the body's cleanup has replaced the cancellation.
///
///     while (!(co_await attempt(connect())).ok()) co_await sleep(1s);
template <class Body>
Async<Result<detail::ValueOf<Body>>> attempt(Body body) {
    TaskNode& task = currentTask();
    const std::size_t requestsBefore = task.deliveredRequests();
    auto result = co_await detail::Capture(detail::toAsync(std::move(body)));
    if (task.cancellations().size() > requestsBefore)
        task.throwCancelled();
    co_return result;
}

} // namespace watchpost
