// A task as the runtime and its observers see it: a place in the tree, a stack of scopes, a wait, and the requests to
// cancel it. Programs hold a `Task<T>` (task.h) instead.
#pragma once

#include "core/errors.h"
#include "core/intrusive_list.h"
#include "core/name.h"
#include "core/observer.h"
#include "core/timer_heap.h"

#include <coroutine>
#include <string_view>

namespace watchpost {

class Runtime;
class Wait;

namespace detail {

struct SiblingTag;
struct ReadyTag;

/// A watcher is told of a task's end one turn after the task has ended.
class Watcher : public Link<Watcher> {
public:
    virtual ~Watcher() = default;
    virtual void taskEnded(TaskNode& task) = 0;
};

} // namespace detail

using TaskList = detail::List<TaskNode, detail::SiblingTag>;

class TaskNode : public detail::Link<detail::SiblingTag>, public detail::Link<detail::ReadyTag>, private detail::Timer {
public:
    ~TaskNode() override;

    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] const std::string& name() const { return name_.text; }
    /// A role is given at spawning, and is not inherited.
    [[nodiscard]] const Role& role() const { return name_.role; }
    [[nodiscard]] TimePoint startedAt() const { return startedAt_; }
    [[nodiscard]] const TaskNode* parent() const { return parent_; }
    [[nodiscard]] const TaskList& children() const { return children_; }
    [[nodiscard]] Timeout* innermostScope() const { return scope_; }
    /// Returns what the task is waiting for. The name is empty while the task runs.
    [[nodiscard]] std::string_view waitName() const;
    /// Returns the requests to cancel this task that have no outcome yet, oldest first.
    [[nodiscard]] const std::vector<CancellationPtr>& cancellations() const { return requests_; }
    [[nodiscard]] bool done() const { return done_; }
    [[nodiscard]] bool shielded() const { return shielded_; }
    [[nodiscard]] const std::exception_ptr& error() const { return error_; }

    /// The tag says what the task works for, such as a camera's name. The task's children inherit the tag.
    [[nodiscard]] const QString& tag() const { return tag_; }
    void setTag(QString tag) { tag_ = std::move(tag); }

    /// Records a request to cancel and returns it, or null if the task has ended. The task is never resumed inline.
    CancellationPtr cancel(Reason reason, std::optional<Duration> budget = {});
    /// Cancels this task on behalf of a request to the task that waits for it.
    CancellationPtr cancelFor(const Cancellation& origin);

    // The members below are for the runtime's own primitives.
    [[nodiscard]] Runtime& runtime() const { return *runtime_; }
    void watch(detail::Watcher& watcher);
    void markShielded() { shielded_ = true; }
    void markErrorSeen() { errorSeen_ = true; }
    /// Counts the requests that came before this moment. A request that is not yet delivered does not count.
    [[nodiscard]] std::size_t deliveredRequests() const { return requests_.size() - (mustCancel_ ? 1 : 0); }
    /// Takes a request back and reports its outcome.
    void settle(const CancellationPtr& request, Outcome outcome);
    /// Has the newest request thrown once more, at the next suspension.
    void redeliver() { mustCancel_ = true; }
    [[noreturn]] void throwCancelled();
    void noteLeftBehind(Outcome what);
    void diagnose(Diagnosis::Kind kind, std::string message) const;

protected:
    explicit TaskNode(Name name);
    static void start(std::shared_ptr<TaskNode> task, std::coroutine_handle<> frame);
    /// Keeps the value, frees the coroutine, and returns what it threw.
    virtual std::exception_ptr collect() = 0;

private:
    friend class Runtime;
    friend class Timeout;
    friend class Wait;

    CancellationPtr request(Reason reason, std::optional<Duration> budget, std::uint64_t originId);
    void interruptWait();
    void report(Cancellation& request, Outcome outcome);
    void step();
    void finish();
    void leaveTree();
    void tellWatchers();
    void destroy();
    void fire() override;

    Runtime* runtime_;
    std::coroutine_handle<> root_;
    std::coroutine_handle<> resumeAt_;
    Wait* wait_ = nullptr;
    Timeout* scope_ = nullptr;
    bool mustCancel_ = false;
    bool done_ = false;
    bool shielded_ = false;
    bool errorSeen_ = false;
    bool cleanupWatched_ = false;
    std::vector<CancellationPtr> requests_;
    std::uint64_t id_;
    TimePoint startedAt_;
    Name name_;
    QString tag_;
    TaskNode* parent_ = nullptr;
    TaskList children_;
    detail::List<detail::Watcher> watchers_;
    std::exception_ptr error_;
    std::shared_ptr<TaskNode> self_;
};

/// Returns the running task. Throws `Misuse` outside a task.
[[nodiscard]] TaskNode& currentTask();

} // namespace watchpost
