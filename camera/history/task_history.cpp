#include "camera/history/task_history.h"

#include "core/join.h"
#include "core/timeout.h"

namespace watchpost {
namespace {

constexpr Duration shortestSpan = 300ms;
constexpr Duration smallestMove = 150ms;
constexpr Duration headroomWindow = 10s;
constexpr std::size_t mostSpansPerLane = 1000;

bool isWorker(const TaskNode& task) { return !task.parent() || kindOf(*task.parent()) == WorkerKind::Station; }

QString textOf(std::string_view text) { return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())); }

TaskNode* findIn(const TaskList& tasks, const std::function<bool(const TaskNode&)>& matches) {
    for (TaskNode& task : tasks) {
        if (TaskNode* found = matches(task) ? &task : findIn(task.children(), matches))
            return found;
    }
    return nullptr;
}

Timeout* scopeIn(const TaskNode& task, const std::function<bool(const Timeout&)>& matches) {
    Timeout* scope = task.innermostScope();
    while (scope && !matches(*scope))
        scope = scope->outer();
    return scope;
}

Span& addBelow(Lane& lane, std::uint64_t id, std::uint64_t parentId, const std::string& name, TimePoint start) {
    const Span& parent = lane.spans.at(parentId);
    const QString text = textOf(name);
    return lane.spans[id] = {.parent = parentId,
                             .path = parent.path + '\n' + text,
                             .name = text,
                             .depth = parent.depth + 1,
                             .start = start};
}

Timeout* findScope(std::uint64_t id) {
    Timeout* found = nullptr;
    findIn(Runtime::current().tasks(), [&](const TaskNode& task) {
        found = scopeIn(task, [id](const Timeout& scope) { return scope.id() == id; });
        return found != nullptr;
    });
    return found;
}

/// A worker that starts again goes on in its lane.
QString keyOf(const TaskNode& worker) {
    return worker.role().id.isEmpty() ? textOf(worker.name()) : QChar(worker.role().kind) + worker.role().id;
}

} // namespace

/// Only a task that is older than this history has to be searched for.
const TaskNode* TaskHistory::findTask(std::uint64_t id) const {
    if (const auto known = runningTasks_.find(id); known != runningTasks_.end())
        return known->second;
    return findIn(Runtime::current().tasks(), [id](const TaskNode& task) { return task.id() == id; });
}

Timeout* TaskHistory::scopeOf(std::uint64_t id) {
    const Span* span = find(id);
    if (!span)
        return nullptr;
    Timeout* scope = findScope(id);
    if (const TaskNode* task = findTask(span->isTask ? id : span->parent); task && !scope) {
        // A grab is renewed with each frame, so its span stands for the one that runs now.
        scope = task->innermostScope();
        scope = scope && (span->isTask || textOf(scope->name()) == span->name) ? scope : nullptr;
    }
    return scope && scope->active() ? scope : nullptr;
}

Lane& TaskHistory::laneOf(const TaskNode& task) {
    const TaskNode* worker = &task;
    for (const TaskNode* above = &task; above; above = above->parent()) {
        worker = above;
        if (isWorker(*above))
            break;
    }
    // A task that has outlived its parent stays where it was drawn.
    const QString key = keyOf(*worker);
    if ((worker->shielded() || !lanes_.contains(key)) && laneKeyBySpan_.contains(worker->id()))
        return lanes_.at(laneKeyBySpan_.at(worker->id()));
    Lane& lane = lanes_[key];
    if (lane.order == 0)
        lane = {.key = key, .kind = kindOf(*worker), .id = worker->role().id, .order = worker->id()};
    if (lane.name.isEmpty() ||
        (lane.kind == WorkerKind::Camera && lane.camera != worker->tag() && !worker->tag().isEmpty())) {
        lane.name = textOf(worker->name());
        lane.camera = lane.kind == WorkerKind::Camera ? worker->tag() : QString();
    }
    return lane;
}

Span* TaskHistory::find(std::uint64_t id) {
    const auto key = laneKeyBySpan_.find(id);
    return key != laneKeyBySpan_.end() ? &lanes_.at(key->second).spans.at(id) : nullptr;
}

Span& TaskHistory::record(Lane& lane, const TaskNode& task) {
    if (!lane.spans.contains(task.id())) {
        laneKeyBySpan_[task.id()] = lane.key;
        if (isWorker(task)) {
            lane.spans[task.id()] = {.name = lane.name, .start = task.startedAt()};
        } else {
            // Below the scope in which its parent waits for it, if it does.
            const TaskNode& parent = *task.parent();
            const Timeout* scope = parent.waitName() == gatherWaitName || parent.waitName() == task.name()
                                       ? parent.innermostScope()
                                       : nullptr;
            scope ? record(lane, *scope) : record(lane, parent);
            addBelow(lane, task.id(), scope ? scope->id() : parent.id(), task.name(), task.startedAt());
        }
    }
    Span& span = lane.spans.at(task.id());
    span.isTask = true;
    span.shielded = task.shielded();
    return span;
}

Span& TaskHistory::record(Lane& lane, const Timeout& scope) {
    if (!lane.spans.contains(scope.id())) {
        laneKeyBySpan_[scope.id()] = lane.key;
        scope.outer() ? record(lane, *scope.outer()) : record(lane, *scope.task());
        Span& added = addBelow(lane, scope.id(), scope.outer() ? scope.outer()->id() : scope.task()->id(), scope.name(),
                               scope.enteredAt());
        added.deadline = scope.deadline();
        added.limit = limitOfScope(scope.name());
    }
    Span& span = lane.spans.at(scope.id());
    if (span.deadline != scope.deadline()) {
        const TimePoint former = span.deadline.value_or(now());
        if (std::chrono::abs(scope.deadline().value_or(former) - former) > smallestMove) {
            span.formerDeadline = former;
            span.movedAt = now();
        }
        span.deadline = scope.deadline();
    }
    return span;
}

void TaskHistory::sample() {
    const TimePoint time = now();
    for (auto& [name, lane] : lanes_)
        lane.deadline.reset();
    for (const TaskNode& task : Runtime::current().tasks())
        sample(task, time);
    forgetOld(time);
}

void TaskHistory::sample(const TaskNode& task, TimePoint time) {
    Lane& lane = laneOf(task);
    const QString wait = textOf(task.waitName());
    if (isWorker(task))
        lane.wait = wait;
    if (isWorker(task) || time - task.startedAt() > shortestSpan)
        record(lane, task).wait = task.innermostScope() ? QString() : wait;
    for (const Timeout* scope = task.innermostScope(); scope; scope = scope->outer()) {
        if (time - scope->enteredAt() > shortestSpan)
            record(lane, *scope).wait = scope == task.innermostScope() ? wait : QString();
        if (scope->active() &&
            scope->deadline().value_or(TimePoint::max()) < lane.deadline.value_or(TimePoint::max())) {
            lane.deadline = scope->deadline();
            lane.budget = *scope->budget();
            lane.limit = limitOfScope(scope->name());
            lane.wait = wait;
        }
    }
    for (const TaskNode& child : task.children())
        sample(child, time);
}

void TaskHistory::scopeLeft(const Timeout& scope) {
    const TimePoint time = now();
    const Duration took = time - scope.enteredAt();
    Lane& lane = laneOf(*scope.task());
    const auto limit = limitOfScope(scope.name());
    // The closing that follows a cancellation is part of its story, however quick.
    if (took > shortestSpan || limit == Limit::Cleanup || lane.spans.contains(scope.id()))
        record(lane, scope).end = time;
    if (scope.succeeded() && (limit == Limit::Grab || limit == Limit::Upload)) {
        if (lane.pulses.empty() || scope.enteredAt() - lane.pulses.back().to > shortestSpan)
            lane.pulses.push_back({scope.enteredAt(), time});
        lane.pulses.back().to = time;
    }
    if (limit == Limit::Grab && (took > lane.longestRecentWait || time - lane.longestWaitAt > headroomWindow)) {
        lane.longestRecentWait = took;
        lane.longestWaitAt = time;
    }
    forgetOld(time);
}

void TaskHistory::taskEnded(const TaskNode& task) {
    runningTasks_.erase(task.id());
    if (Span* span = find(task.id()))
        span->end = now();
    forgetOld(now());
}

void TaskHistory::cancellationRequested(const Cancellation& request) {
    const TaskNode* task = findTask(request.taskId);
    if (!task)
        return;
    Lane& lane = laneOf(*task);
    laneKeyByRequest_[request.id] = lane.key;
    const Span::Cut cut{.at = request.requestedAt, .request = request.id, .origin = request.originId};
    Span* outermost = nullptr;
    bool ownedByScope = false;
    for (const Timeout* scope = task->innermostScope(); scope && !ownedByScope; scope = scope->outer()) {
        // The owner is expiring, and has not yet been handed its request.
        ownedByScope = !scope->active() && !scope->cancellation();
        outermost = &record(lane, *scope);
        if (!outermost->cut)
            outermost->cut = cut;
        if (scope == task->innermostScope())
            outermost->wait = textOf(request.wait);
    }
    if (!ownedByScope) {
        outermost = &record(lane, *task);
        outermost->cut = cut;
    }
    outermost->cut->owner = request.originId == request.id;
}

void TaskHistory::cancellationEnded(const Cancellation& request) {
    const auto key = laneKeyByRequest_.extract(request.id);
    if (!key || !lanes_.contains(key.mapped()))
        return;
    for (auto& [id, span] : lanes_.at(key.mapped()).spans) {
        if (!span.cut || span.cut->request != request.id)
            continue;
        span.cut->outcome = span.cut->owner || span.isTask ? request.outcome : Outcome::PassedUp;
        span.cut->settled = std::min(now(), span.end.value_or(TimePoint::max()));
    }
}

void TaskHistory::forgetOld(TimePoint time) {
    if (time - lastForgetting_ < 1s)
        return;
    lastForgetting_ = time;
    for (auto& [name, lane] : lanes_) {
        std::size_t excess = lane.spans.size() - std::min(lane.spans.size(), mostSpansPerLane);
        std::erase_if(lane.spans, [&](const auto& entry) {
            const bool old = entry.second.end && (excess > 0 || time - *entry.second.end > Lane::kept);
            excess -= old && excess > 0 ? 1 : 0;
            if (old)
                laneKeyBySpan_.erase(entry.first);
            return old;
        });
        while (!lane.pulses.empty() && time - lane.pulses.front().to > Lane::kept)
            lane.pulses.pop_front();
    }
    std::erase_if(lanes_, [](const auto& entry) { return entry.second.spans.empty() && entry.second.pulses.empty(); });
}

} // namespace watchpost
