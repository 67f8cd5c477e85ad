// Lets tasks wait for a change made on the same thread. Check the state in a loop, as it may change again before the
// task resumes. For a change made on another thread, use `Doorbell`.
//
//     while (queue.empty()) co_await changed.wait("work");
//     while (queue.empty() && now() < due) co_await changed.waitUntil(due, "work");
#pragma once

#include "core/intrusive_list.h"
#include "core/timer_heap.h"
#include "core/wait.h"

namespace watchpost {

class Condition {
public:
    class [[nodiscard]] Waiter : public Wait, public detail::Link<Waiter> {
    public:
        Waiter(Condition& condition, std::string_view name) : Wait(name), condition_(condition) {}

    protected:
        void suspended(TaskNode& /*task*/) override { condition_.waiters_.pushBack(*this); }

    private:
        Condition& condition_;
    };

    class [[nodiscard]] TimedWaiter final : public Waiter, private detail::Timer {
    public:
        TimedWaiter(Condition& condition, TimePoint until, std::string_view name)
            : Waiter(condition, name), until_(until) {}

    private:
        void suspended(TaskNode& task) override;
        void fire() override { wake(); }
        TimePoint until_;
    };

    Waiter wait(std::string_view name) { return {*this, name}; }
    /// This wait also ends when the time comes. That is not a timeout: nothing is cancelled, and nothing is thrown.
    TimedWaiter waitUntil(TimePoint until, std::string_view name) { return {*this, until, name}; }
    /// Wakes the task that has waited longest. A task that is cancelled before it resumes must pass the news on.
    void notifyOne() {
        if (!waiters_.empty())
            waiters_.popFront().wake();
    }
    void notifyAll() {
        while (!waiters_.empty())
            waiters_.popFront().wake();
    }

private:
    detail::List<Waiter> waiters_;
};

} // namespace watchpost
