// Waits for several tasks. Cancelling the caller cancels them all, and the caller resumes when all have cleaned up.
// Where one failure should stop the others, use `taskGroup`.
//
//     std::vector<int> sizes = co_await gather(std::vector{spawn("a", fetch(a)), spawn("b", fetch(b))});
#pragma once

#include "core/task.h"

namespace watchpost {

namespace detail {

template <class T>
std::vector<TaskNode*> nodesOf(const std::vector<Task<T>>& tasks) {
    std::vector<TaskNode*> nodes;
    nodes.reserve(tasks.size());
    for (const auto& task : tasks)
        nodes.push_back(&task.node());
    return nodes;
}

} // namespace detail

/// Returns the tasks' values, in order. The first error reaches the caller at once, and the other tasks go on.
template <class T>
Async<std::conditional_t<std::is_void_v<T>, void, std::vector<typename Result<T>::Stored>>>
gather(std::vector<Task<T>> tasks) {
    co_await detail::AwaitAll(detail::nodesOf(tasks), detail::AwaitAll::OnError::Throw);
    if constexpr (!std::is_void_v<T>) {
        std::vector<T> values;
        values.reserve(tasks.size());
        for (const auto& task : tasks)
            values.push_back(task.result().value());
        co_return values;
    }
}

/// Returns how each task ended, in order, like asyncio's `return_exceptions=True`.
template <class T>
Async<std::vector<Result<T>>> gatherResults(std::vector<Task<T>> tasks) {
    co_await detail::AwaitAll(detail::nodesOf(tasks), detail::AwaitAll::OnError::Return);
    std::vector<Result<T>> results;
    results.reserve(tasks.size());
    for (const auto& task : tasks)
        results.push_back(task.result());
    co_return results;
}

} // namespace watchpost
