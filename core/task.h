// `spawn` starts a coroutine as a named task and returns a handle to it. The task goes on if the handle is dropped.
// For tasks that should end with their caller, use `taskGroup`.
//
//     Task<int> task = spawn("answer", answer());
//     task.cancel();
//     co_await task;    // throws Cancelled
#pragma once

#include "core/join.h"

namespace watchpost {

namespace detail {

template <class T>
class TaskState final : public TaskNode {
public:
    TaskState(Name name, Async<T> body) : TaskNode(std::move(name)), body_(std::move(body)) {}

    static std::shared_ptr<TaskState> launch(Name name, Async<T> body) {
        const auto frame = body.frame();
        auto task = std::make_shared<TaskState>(std::move(name), std::move(body));
        start(task, frame);
        return task;
    }

    Result<T> result() {
        markErrorSeen();
        if (error())
            return Result<T>::failure(error());
        if constexpr (std::is_copy_constructible_v<typename Result<T>::Stored>)
            return result_;
        else
            return std::exchange(result_, {});
    }

private:
    std::exception_ptr collect() override {
        Async<T> body = std::move(body_);
        result_ = body.takeResult();
        return result_.error();
    }

    Async<T> body_;
    Result<T> result_;
};

} // namespace detail

template <class T = void>
class Task : public Awaitable {
public:
    /// A handle with no task counts as done.
    Task() = default;
    explicit Task(std::shared_ptr<detail::TaskState<T>> state) : state_(std::move(state)) {}

    /// Asks the task to stop: `Cancelled` is thrown at its current or next suspension. Returns false if it has ended.
    bool cancel(Reason reason = {}) const { return state_ && state_->cancel(std::move(reason)); }
    [[nodiscard]] bool done() const { return !state_ || state_->done(); }
    [[nodiscard]] bool cancelled() const { return state_ && isCancellation(state_->error()); }

    Result<T> result() const {
        if (!node().done())
            throw Misuse("This task has not ended. co_await it, or check done() first.");
        return state_->result();
    }
    [[nodiscard]] TaskNode& node() const {
        if (!state_)
            throw Misuse("This handle has no task. Assign it the result of spawn().");
        return *state_;
    }

    /// Cancelling the waiting task also cancels this task, unless this task is awaited through `shield`.
    auto operator co_await() const {
        struct Awaiter final : detail::AwaitTask {
            explicit Awaiter(Task awaited) : AwaitTask(awaited.node()), task(std::move(awaited)) {}
            T await_resume() {
                Wait::await_resume();
                return task.result().value();
            }
            Task task;
        };
        return Awaiter(*this);
    }

private:
    std::shared_ptr<detail::TaskState<T>> state_;
};

/// The body starts on a later turn of the loop, as a child of the running task.
template <class Body>
Task<detail::ValueOf<Body>> spawn(Name name, Body body) {
    using T = detail::ValueOf<Body>;
    return Task<T>(detail::TaskState<T>::launch(std::move(name), detail::toAsync(std::move(body))));
}

} // namespace watchpost
