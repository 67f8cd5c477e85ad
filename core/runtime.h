// Runs tasks on the Qt event loop of the thread that makes the runtime. Make the runtime after the application object,
// and await `shutdown` (shutdown.h) before destroying it: tasks that remain are freed without their cleanup.
#pragma once

#include "core/condition.h"
#include "core/task_node.h"

#include <atomic>

namespace watchpost {

namespace detail {
class Inbox;
class LoopDriver;
} // namespace detail

class ThreadPool;

/// A blocking call that ignored its stop request and was left to end by itself.
struct AbandonedThread {
    std::string name;
    QString tag;
    TimePoint since;
    std::shared_ptr<const std::atomic<bool>> finished;
};

class Runtime {
public:
    /// A task that runs this long without suspending is diagnosed.
    static constexpr Duration longestTurn = 50ms;

    /// With a virtual clock the runtime leaves Qt's loop alone, and the caller drives it with `runReady`.
    explicit Runtime(const VirtualClock* clock = nullptr);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    [[nodiscard]] static Runtime& current();
    [[nodiscard]] static Runtime* currentOrNull();
    [[nodiscard]] TimePoint now() const { return clock_ ? clock_->now() : std::chrono::steady_clock::now(); }

    /// Returns null if time is real.
    [[nodiscard]] const VirtualClock* virtualClock() const { return clock_; }

    /// Returns the tasks at the top of the tree. A task that outlives its parent moves up a level.
    [[nodiscard]] const TaskList& tasks() const { return tasks_; }
    [[nodiscard]] TaskNode* runningTask() const { return running_; }
    [[nodiscard]] Condition& treeChanged() { return treeChanged_; }
    /// Returns the abandoned threads that are still running.
    [[nodiscard]] const std::vector<AbandonedThread>& abandonedThreads();

    /// The observer must be removed before it is destroyed.
    void addObserver(Observer& observer);
    void removeObserver(Observer& observer);

    /// How long cleanup may take before it is diagnosed, and a blocking call before it is abandoned.
    [[nodiscard]] Duration cleanupBudget() const { return cleanupBudget_; }
    void setCleanupBudget(Duration budget) { cleanupBudget_ = budget; }

    /// Runs tasks and due timers, for a few milliseconds at most so that painting and input get their turn.
    void runReady();
    [[nodiscard]] bool hasReadyTasks() const { return !ready_.empty(); }
    [[nodiscard]] std::optional<TimePoint> nextTimer() const;

    // The members below are for the runtime's own primitives.
    void arm(detail::Timer& timer, TimePoint due);
    [[nodiscard]] std::uint64_t nextId() { return ++lastId_; }
    [[nodiscard]] const std::shared_ptr<detail::Inbox>& inbox() const { return inbox_; }
    [[nodiscard]] std::shared_ptr<ThreadPool>& pool() { return pool_; }
    void noteAbandoned(AbandonedThread thread) { abandoned_.push_back(std::move(thread)); }
    template <class Subject>
    void notify(void (Observer::*call)(const Subject&), const Subject& subject) {
        for (Observer* observer : observers_)
            (observer->*call)(subject);
    }

private:
    friend class TaskNode;
    friend class Wait;

    void schedule(TaskNode& task);
    TimePoint runTurn(TaskNode& task, TimePoint start);
    void requestRun();

    const VirtualClock* clock_;
    detail::TimerHeap timers_;
    detail::List<TaskNode, detail::ReadyTag> ready_;
    std::size_t readyCount_ = 0;
    TaskList tasks_;
    TaskNode* running_ = nullptr;
    bool busy_ = false;
    bool reentered_ = false;
    std::uint64_t lastId_ = 0;
    Duration cleanupBudget_ = 1s;
    Condition treeChanged_;
    std::vector<Observer*> observers_;
    std::vector<AbandonedThread> abandoned_;
    std::unique_ptr<detail::LoopDriver> driver_;
    std::shared_ptr<detail::Inbox> inbox_;
    std::shared_ptr<ThreadPool> pool_;
};

/// An observer that watches this thread's runtime for as long as it lives.
class ScopedObserver : public Observer {
public:
    ScopedObserver() { Runtime::current().addObserver(*this); }
    ScopedObserver(const ScopedObserver&) = delete;
    ScopedObserver& operator=(const ScopedObserver&) = delete;
    ~ScopedObserver() override {
        if (Runtime* runtime = Runtime::currentOrNull())
            runtime->removeObserver(*this);
    }
};

} // namespace watchpost
