#include "camera/history/shutdown_recorder.h"

#include <ranges>

namespace watchpost {

std::vector<ShutdownRecord::Worker> ShutdownRecorder::workers() const {
    const auto all = workers_ | std::views::values;
    return {all.begin(), all.end()};
}

void ShutdownRecorder::listWorkers() {
    const auto add = [this](const TaskNode& task) {
        workers_[task.id()] = {QString::fromStdString(task.name()), kindOf(task)};
    };
    for (const TaskNode& top : Runtime::current().tasks()) {
        if (kindOf(top) == WorkerKind::Station) {
            for (const TaskNode& worker : top.children())
                add(worker);
        } else if (&top != Runtime::current().runningTask()) {
            add(top);
        }
    }
}

void ShutdownRecorder::cancellationRequested(const Cancellation& request) {
    if (request.reason.cause != Cause::Shutdown)
        return;
    if (!start_) {
        start_ = request.requestedAt;
        listWorkers();
    }
    if (const auto worker = workers_.find(request.taskId); worker != workers_.end() && !worker->second.cancelled)
        worker->second.cancelled = request.requestedAt - *start_;
}

void ShutdownRecorder::cancellationEnded(const Cancellation& request) {
    if (!start_ || (request.outcome != Outcome::Abandoned && request.leftBehind != Outcome::Abandoned))
        return;
    for (const TaskNode* task = Runtime::current().runningTask(); task; task = task->parent()) {
        if (const auto worker = workers_.find(task->id()); worker != workers_.end())
            worker->second.leftCallBehind = true;
    }
}

void ShutdownRecorder::taskEnded(const TaskNode& task) {
    if (const auto worker = workers_.find(task.id()); start_ && worker != workers_.end())
        worker->second.ended = now() - *start_;
}

} // namespace watchpost
