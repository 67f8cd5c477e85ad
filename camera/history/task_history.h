// Watches the runtime, and keeps the last minutes of its tasks and scopes.
#pragma once

#include "camera/contract/lanes.h"
#include "camera/model/events.h"
#include "core/runtime.h"

#include <unordered_map>

namespace watchpost {

class TaskHistory final : public QObject, private ScopedObserver {
public:
    explicit TaskHistory(const EventBus& events);

    /// Brings the running spans up to date.
    void sample();
    [[nodiscard]] const Lanes& lanes() const { return lanes_; }
    /// Returns the scope that a span stands for, if such a scope is running and has not expired.
    [[nodiscard]] Timeout* scopeOf(std::uint64_t id);
    [[nodiscard]] static QString laneKeyOf(WorkerKind kind, const QString& id);
    /// The key is empty unless the request is one of the latest few thousand.
    [[nodiscard]] QString laneKeyOf(std::uint64_t request) const;

private:
    void scopeLeft(const Timeout& scope) override;
    void taskStarted(const TaskNode& task) override { runningTasks_[task.id()] = &task; }
    void taskEnded(const TaskNode& task) override;
    void cancellationRequested(const Cancellation& request) override;
    void cancellationEnded(const Cancellation& request) override;

    void noteProblem(WorkerKind kind, const QString& id, const Lane::Problem& problem);
    Lane& laneOf(const TaskNode& task);
    Span* find(std::uint64_t id);
    [[nodiscard]] const TaskNode* findTask(std::uint64_t id) const;
    Span& record(Lane& lane, const TaskNode& task);
    Span& record(Lane& lane, const Timeout& scope);
    void sample(const TaskNode& task, Lane& lane, TimePoint time);
    void forgetOld(TimePoint time);

    Lanes lanes_;
    // A shutdown cancels thousands of tasks at once, so none of them may cost a search of all lanes.
    std::unordered_map<std::uint64_t, const TaskNode*> runningTasks_;
    std::unordered_map<std::uint64_t, QString> laneKeyBySpan_;
    std::map<std::uint64_t, QString> laneKeyByRequest_;
    std::map<QString, std::uint64_t> latestOutages_; ///< The key is the camera's id.
    TimePoint lastForgetting_;
};

} // namespace watchpost
