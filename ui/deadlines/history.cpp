#include "ui/deadlines/history.h"

#include "core/join.h"
#include "core/timeout.h"

namespace watchpost {
namespace {

constexpr Duration shortestSpan = 300ms;
constexpr Duration smallestMove = 150ms;
constexpr Duration headroomWindow = 10s;
constexpr std::size_t mostSpansPerLane = 1000;

bool isWorker(const TaskNode& task) { return !task.parent() || task.parent()->name() == "station"; }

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

} // namespace

TaskNode* findTask(std::uint64_t id) {
    return findIn(Runtime::current().tasks(), [id](const TaskNode& task) { return task.id() == id; });
}

Timeout* findScope(std::uint64_t id) {
    Timeout* found = nullptr;
    findIn(Runtime::current().tasks(), [&](const TaskNode& task) {
        found = scopeIn(task, [id](const Timeout& scope) { return scope.id() == id; });
        return found != nullptr;
    });
    return found;
}

Lane& History::laneOf(const TaskNode& task) {
    const TaskNode* worker = &task;
    for (const TaskNode* above = &task; above; above = above->parent()) {
        worker = above;
        if (isWorker(*above))
            break;
    }
    // A task that has outlived its parent stays where it was drawn.
    if (worker->shielded() || !lanes_.contains(worker->name())) {
        for (auto& [name, lane] : lanes_) {
            if (lane.spans.contains(worker->id()))
                return lane;
        }
    }
    Lane& lane = lanes_[worker->name()];
    if (lane.order == 0)
        lane.order = worker->id();
    if (lane.camera.isEmpty() && worker->name().starts_with("camera "))
        lane.camera = worker->tag();
    if (lane.name.isEmpty())
        lane.name = textOf(worker->name());
    return lane;
}

Span* History::find(std::uint64_t id) {
    for (auto& [name, lane] : lanes_) {
        if (const auto found = lane.spans.find(id); found != lane.spans.end())
            return &found->second;
    }
    return nullptr;
}

Span& History::record(Lane& lane, const TaskNode& task) {
    if (!lane.spans.contains(task.id())) {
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

Span& History::record(Lane& lane, const Timeout& scope) {
    if (!lane.spans.contains(scope.id())) {
        scope.outer() ? record(lane, *scope.outer()) : record(lane, *scope.task());
        addBelow(lane, scope.id(), scope.outer() ? scope.outer()->id() : scope.task()->id(), scope.name(),
                 scope.enteredAt())
            .deadline = scope.deadline();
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

void History::sample() {
    const TimePoint time = now();
    for (auto& [name, lane] : lanes_)
        lane.deadline.reset();
    for (const TaskNode& task : Runtime::current().tasks())
        sample(task, time);
    forgetOld(time);
}

void History::sample(const TaskNode& task, TimePoint time) {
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
            lane.scope = textOf(scope->name());
            lane.wait = wait;
        }
    }
    for (const TaskNode& child : task.children())
        sample(child, time);
}

void History::scopeLeft(const Timeout& scope) {
    const TimePoint time = now();
    const Duration took = time - scope.enteredAt();
    Lane& lane = laneOf(*scope.task());
    // The closing that follows a cancellation is part of its story, however quick.
    if (took > shortestSpan || scope.name() == "cleanup" || lane.spans.contains(scope.id()))
        record(lane, scope).end = time;
    if (scope.succeeded() && (scope.name() == "grab" || scope.name() == "upload")) {
        if (lane.pulses.empty() || scope.enteredAt() - lane.pulses.back().to > shortestSpan)
            lane.pulses.push_back({scope.enteredAt(), time});
        lane.pulses.back().to = time;
    }
    if (scope.name() == "grab" && (took > lane.longestRecentWait || time - lane.longestWaitAt > headroomWindow)) {
        lane.longestRecentWait = took;
        lane.longestWaitAt = time;
    }
    forgetOld(time);
}

void History::taskEnded(const TaskNode& task) {
    if (Span* span = find(task.id()))
        span->end = now();
}

void History::cancellationRequested(const Cancellation& request) {
    const TaskNode* task = findTask(request.taskId);
    if (!task)
        return;
    Lane& lane = laneOf(*task);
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

void History::cancellationEnded(const Cancellation& request) {
    for (auto& [name, lane] : lanes_) {
        for (auto& [id, span] : lane.spans) {
            if (!span.cut || span.cut->request != request.id)
                continue;
            span.cut->outcome = span.cut->owner || span.isTask ? request.outcome : Outcome::PassedUp;
            span.cut->settled = std::min(now(), span.end.value_or(TimePoint::max()));
        }
    }
}

void History::forgetOld(TimePoint time) {
    if (time - lastForgetting_ < 1s)
        return;
    lastForgetting_ = time;
    for (auto& [name, lane] : lanes_) {
        std::size_t excess = lane.spans.size() - std::min(lane.spans.size(), mostSpansPerLane);
        std::erase_if(lane.spans, [&](const auto& entry) {
            const bool old = entry.second.end && (excess > 0 || time - *entry.second.end > kept);
            excess -= old && excess > 0 ? 1 : 0;
            return old;
        });
        while (!lane.pulses.empty() && time - lane.pulses.front().to > kept)
            lane.pulses.pop_front();
    }
    std::erase_if(lanes_, [](const auto& entry) { return entry.second.spans.empty() && entry.second.pulses.empty(); });
}

} // namespace watchpost
