// Runs short blocking calls, a few at once, on threads that are used again. Other calls wait their turn, and can be
// cancelled while they wait. A running call is cancelled as with `onThread`. An abandoned call gives up its place.
//
//     QByteArray bytes = co_await onPool("read", [path] { return read(path); });
#pragma once

#include "core/semaphore.h"
#include "core/thread.h"

namespace watchpost {

/// Use a pool from the runtime's thread. The pool must outlive the tasks that call it.
class ThreadPool {
public:
    /// The size of the pool that `onPool` uses.
    static constexpr std::size_t usualSize = 8;

    /// A thread that has had no work for `keptFor` ends.
    explicit ThreadPool(std::size_t size, Duration keptFor = 3s);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    /// The call takes a `std::stop_token`, or nothing, and must own all that it uses.
    template <class Call>
    Async<detail::ResultOfCall<Call>> run(Name name, Call call) {
        const Semaphore::Permit place = co_await places_.acquire();
        co_return co_await detail::callOnThread(std::move(name), std::move(call), launcher_);
    }

private:
    class Threads;

    Semaphore places_;
    std::shared_ptr<Threads> threads_;
    Thread::Launcher launcher_;
};

namespace detail {
[[nodiscard]] ThreadPool& runtimePool();
} // namespace detail

/// Runs the call on the runtime's own pool.
template <class Call>
Async<detail::ResultOfCall<Call>> onPool(Name name, Call call) {
    return detail::runtimePool().run(std::move(name), std::move(call));
}

} // namespace watchpost
