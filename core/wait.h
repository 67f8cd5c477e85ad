// The base of everything that suspends a task. To add a kind of wait, derive from it, call `wake()` when the thing
// has happened, and let go of the thing in the destructor. Cancellation then needs no code.
#pragma once

#include "core/async.h"

#include <string_view>

namespace watchpost {

class TaskNode;

class Wait : public Awaitable {
public:
    enum class OnCancel : std::uint8_t {
        Interrupt,   ///< Resume the task with `Cancelled`.
        HandedDown,  ///< The awaited tasks were cancelled instead, and their ending decides the outcome.
        ThrowOnWake, ///< The wait is about to end anyway, and throws `Cancelled` when it does.
    };

    /// `name` must outlive the wait.
    explicit Wait(std::string_view name) : name_(name) {}
    Wait(const Wait&) = delete;
    Wait& operator=(const Wait&) = delete;
    virtual ~Wait() = default;

    [[nodiscard]] bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> frame);
    /// Throws `Cancelled` if a request came while waiting, even if the wait has also ended.
    [[gnu::always_inline]] void await_resume() { // Each frame between throw and catch costs as much as a task.
        if (const CancellationPtr* request = takeCancellation())
            throw Cancelled(*request);
    }

    [[nodiscard]] std::string_view name() const { return name_; }
    /// Queues the task. The task never resumes inline, and extra calls are harmless.
    void wake();
    virtual OnCancel onCancel(const Cancellation& /*request*/) { return OnCancel::Interrupt; }

protected:
    /// This hook runs once the task is parked, and is the place to start timers and join lists.
    virtual void suspended(TaskNode& /*task*/) {}

private:
    const CancellationPtr* takeCancellation();

    std::string_view name_;
    TaskNode* task_ = nullptr;
};

} // namespace watchpost
