// Blocking calls, on a thread of their own. Cancelling sets the call's stop token and waits for it to return. A call
// that has not returned within the cleanup budget is abandoned, so it must own all that it uses: capture by value.
//
//     QByteArray bytes = co_await onThread("read", [path](std::stop_token stop) { return read(path, stop); });
#pragma once

#include "core/doorbell.h"
#include "core/name.h"

#include <atomic>
#include <stop_token>

namespace watchpost {

class Budget;

/// Too many earlier calls of this name, for this task's tag, were abandoned and are still stuck.
class ThreadsStuck final : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A call that runs beside its task, such as a read loop. Use it from the runtime's thread only.
class Thread {
public:
    static constexpr std::size_t mostAbandonedPerName = 4;

    /// The two calls that a thread must make, in this order.
    struct Job {
        std::function<void()> work;
        std::function<void()> tellEnd;
    };
    using Launcher = std::function<void(Job)>;

    /// With no launcher, the call gets a new thread.
    Thread(Name name, std::function<void(std::stop_token)> call, const Launcher& launcher = {});
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    /// The destructor abandons the call if it is still running.
    ~Thread();

    [[nodiscard]] bool finished() const { return state_->finished; }
    /// Waits for the call to return, and throws what the call threw. Cancelling this wait leaves the call alone.
    Async<> join();
    void requestStop() { stop_.request_stop(); }
    /// Asks the call to return, and waits until it has or the budget is spent. The call's error is dropped.
    Async<> stop(Budget& cleanup);
    /// Stops the call within the runtime's cleanup budget.
    Async<> stop();

private:
    struct State {
        std::atomic<bool> finished = false;
        std::exception_ptr error;
    };

    Async<> waitOrAbandon();
    void abandon();

    std::string name_;
    QString tag_;
    std::shared_ptr<State> state_;
    std::stop_source stop_;
    Doorbell bell_;
    bool abandoned_ = false;
};

namespace detail {

Async<> runOnThread(Name name, std::function<void(std::stop_token)> call, Thread::Launcher launcher);

template <class Call>
auto callWithStop(Call& call, std::stop_token stop) {
    if constexpr (std::is_invocable_v<Call&, std::stop_token>)
        return call(std::move(stop));
    else
        return call();
}

template <class Call>
using ResultOfCall = decltype(callWithStop(std::declval<Call&>(), {}));

template <class Call, class T = ResultOfCall<Call>>
Async<T> callOnThread(Name name, Call call, Thread::Launcher launcher) {
    static_assert(!detail::isAsync<T>, "onThread() is for blocking code. A coroutine runs with co_await or spawn().");
    auto result = std::make_shared<Result<T>>();
    // Only the thread holds the call, so that whatever the call owns is also released on that thread.
    std::function<void(std::stop_token)> job = [result, owned = std::make_shared<Call>(std::move(call))](auto stop) {
        if constexpr (std::is_void_v<T>)
            detail::callWithStop(*owned, std::move(stop));
        else
            *result = Result<T>(detail::callWithStop(*owned, std::move(stop)));
    };
    co_await detail::runOnThread(std::move(name), std::move(job), std::move(launcher));
    co_return std::move(*result).value();
}

} // namespace detail

/// The call takes a `std::stop_token`, or nothing.
template <class Call, class T = detail::ResultOfCall<Call>>
Async<T> onThread(Name name, Call call) {
    return detail::callOnThread<Call, T>(std::move(name), std::move(call), {});
}

} // namespace watchpost
