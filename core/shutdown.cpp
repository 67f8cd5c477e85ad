#include "core/shutdown.h"

#include "core/runtime.h"
#include "core/timeout.h"

#include <algorithm>

namespace watchpost {
namespace {

/// Returns the highest tasks that are neither the caller nor its ancestors.
std::vector<TaskNode*> workersBeside(const TaskNode& caller) {
    std::vector<TaskNode*> workers;
    const TaskNode* below = nullptr;
    const auto collect = [&](const TaskList& tasks) {
        for (TaskNode& task : tasks) {
            if (&task != below)
                workers.push_back(&task);
        }
    };
    for (const TaskNode* level = &caller; level; below = std::exchange(level, level->parent()))
        collect(level->children());
    collect(caller.runtime().tasks());
    return workers;
}

bool askedToShutDown(const TaskNode& task) {
    return std::ranges::any_of(task.cancellations(),
                               [](const auto& request) { return request->reason.cause == Cause::Shutdown; });
}

Async<> cancelAndGather(Duration budget) {
    const TaskNode& caller = currentTask();
    for (auto workers = workersBeside(caller); !workers.empty(); workers = workersBeside(caller)) {
        for (TaskNode* worker : workers) {
            if (!worker->shielded() && !askedToShutDown(*worker))
                worker->cancel({Cause::Shutdown, "shutdown"}, budget);
        }
        co_await caller.runtime().treeChanged().wait("every worker");
    }
}

void listNames(const TaskNode& task, std::vector<std::string>& names) {
    names.push_back(task.name());
    for (const TaskNode& child : task.children())
        listNames(child, names);
}

} // namespace

Async<ShutdownReport> shutdown(Duration budget) {
    const TimePoint start = now();
    ShutdownReport report;
    try {
        co_await timeout("shutdown", budget, cancelAndGather(budget));
    } catch (const TimeoutError&) {
        for (const TaskNode* worker : workersBeside(currentTask()))
            listNames(*worker, report.unfinished);
    }
    report.elapsed = now() - start;
    co_return report;
}

} // namespace watchpost
