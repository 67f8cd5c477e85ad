// The waits behind `co_await task`, `shield`, `gather` and `race`. They differ in what a cancellation does to the
// tasks being waited for.
#pragma once

#include "core/task_node.h"
#include "core/wait.h"

namespace watchpost {

/// What `TaskNode::waitName` says during `gather` and `race`.
inline constexpr std::string_view gatherWaitName = "its tasks";

} // namespace watchpost

namespace watchpost::detail {

/// Waits for one task, and hands a cancellation down to it.
class AwaitTask : public Wait, private Watcher {
public:
    explicit AwaitTask(TaskNode& task);
    [[nodiscard]] bool await_ready() const { return task_.done(); }

private:
    void suspended(TaskNode& /*task*/) override { task_.watch(*this); }
    void taskEnded(TaskNode& /*task*/) override { wake(); }
    OnCancel onCancel(const Cancellation& request) override;

    TaskNode& task_;
};

/// Waits for one task, and keeps a cancellation from reaching it.
class AwaitShielded final : public Wait, private Watcher {
public:
    explicit AwaitShielded(TaskNode& task) : Wait(task.name()), task_(task) { task.markShielded(); }
    [[nodiscard]] bool await_ready() const { return task_.done(); }

private:
    void suspended(TaskNode& caller) override;
    void taskEnded(TaskNode& /*task*/) override { wake(); }
    OnCancel onCancel(const Cancellation& request) override;

    TaskNode& task_;
    TaskNode* caller_ = nullptr;
};

/// Hands a cancellation down to every task, and then waits for them all.
class AwaitAll : public Wait {
public:
    enum class OnError : std::uint8_t { Throw, Return };

    AwaitAll(std::vector<TaskNode*> tasks, OnError onError);
    [[nodiscard]] bool await_ready() const { return tasks_.empty(); }
    void await_resume();

protected:
    virtual void memberEnded(TaskNode& task);

    std::vector<TaskNode*> tasks_;
    bool cancelled_ = false;

private:
    struct Member final : Watcher {
        void taskEnded(TaskNode& task) override { owner->memberEnded(task); }
        AwaitAll* owner = nullptr;
    };

    void suspended(TaskNode& caller) override;
    OnCancel onCancel(const Cancellation& request) override;

    std::vector<Member> members_;
    std::size_t remaining_;
    OnError onError_;
    TaskNode* firstFailure_ = nullptr;
};

/// This wait also cancels the other tasks once one has returned a value, and gives the winner's index.
class AwaitWinner final : public AwaitAll {
public:
    AwaitWinner(std::string race, std::vector<TaskNode*> tasks);
    std::size_t await_resume();

private:
    void memberEnded(TaskNode& task) override;

    std::string race_;
    TaskNode* winner_ = nullptr;
    std::vector<std::exception_ptr> errors_;
};

} // namespace watchpost::detail
