// Lets tasks wait for a change made on the same thread. Check the state in a loop, as it may change again before the
// task resumes. For a change made on another thread, use `Doorbell`.
//
//     while (queue.empty()) co_await changed.wait("work");
#pragma once

#include "core/intrusive_list.h"
#include "core/wait.h"

namespace watchpost {

class Condition {
public:
    class [[nodiscard]] Waiter final : public Wait, public detail::Link<Waiter> {
    public:
        Waiter(Condition& condition, std::string_view name) : Wait(name), condition_(condition) {}

    private:
        void suspended(TaskNode& /*task*/) override { condition_.waiters_.pushBack(*this); }
        Condition& condition_;
    };

    Waiter wait(std::string_view name) { return {*this, name}; }
    void notifyAll() {
        while (!waiters_.empty())
            waiters_.popFront().wake();
    }

private:
    detail::List<Waiter> waiters_;
};

} // namespace watchpost
