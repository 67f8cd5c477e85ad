#include "core/task_node.h"

#include "core/runtime.h"
#include "core/timeout.h"
#include "core/wait.h"

#include <algorithm>

namespace watchpost {

TaskNode::TaskNode(Name name)
    : runtime_(&Runtime::current()), id_(runtime_->nextId()), startedAt_(runtime_->now()), name_(std::move(name)) {}

TaskNode::~TaskNode() {
    if (error_ && !errorSeen_ && !isCancellation(error_) && Runtime::currentOrNull() == runtime_)
        diagnose(Diagnosis::Kind::UnawaitedError, "nobody awaited its error: " + describe(error_));
}

void TaskNode::start(std::shared_ptr<TaskNode> task, std::coroutine_handle<> frame) {
    TaskNode& node = *task;
    Runtime& runtime = *node.runtime_;
    node.self_ = std::move(task);
    node.root_ = node.resumeAt_ = frame;
    node.parent_ = runtime.running_;
    if (node.parent_)
        node.tag_ = node.parent_->tag_;
    (node.parent_ ? node.parent_->children_ : runtime.tasks_).pushBack(node);
    runtime.schedule(node);
    runtime.treeChanged_.notifyAll();
    runtime.notify(&Observer::taskStarted, node);
}

std::string_view TaskNode::waitName() const { return wait_ ? wait_->name() : std::string_view(); }

CancellationPtr TaskNode::cancel(Reason reason, std::optional<Duration> budget) {
    return request(std::move(reason), budget, 0);
}

CancellationPtr TaskNode::cancelFor(const Cancellation& origin) {
    return request(origin.reason, origin.budget, origin.originId);
}

CancellationPtr TaskNode::request(Reason reason, std::optional<Duration> budget, std::uint64_t originId) {
    if (done_)
        return nullptr;
    if (Runtime::currentOrNull() != runtime_)
        throw Misuse("A task is cancelled on its own thread. From another, use QMetaObject::invokeMethod.");

    auto request = std::make_shared<Cancellation>();
    request->id = runtime_->nextId();
    request->originId = originId != 0 ? originId : request->id;
    request->reason = std::move(reason);
    request->budget = budget;
    request->taskId = id_;
    request->task = name_.text;
    request->tag = tag_;
    request->wait = waitName();
    request->requestedAt = runtime_->now();
    for (const Timeout* scope = scope_; scope; scope = scope->outer())
        request->scopes.push_back({scope->name(), scope->budget(), scope->timeLeft()});
    std::ranges::reverse(request->scopes);

    requests_.push_back(request);
    runtime_->notify(&Observer::cancellationRequested, *request);
    mustCancel_ = true;
    interruptWait();
    return request;
}

void TaskNode::interruptWait() {
    if (!wait_ || Link<detail::ReadyTag>::linked())
        return;
    const CancellationPtr newest = requests_.back();
    switch (wait_->onCancel(*newest)) {
    case Wait::OnCancel::Interrupt:
        runtime_->schedule(*this);
        break;
    case Wait::OnCancel::HandedDown:
        mustCancel_ = false;
        break;
    case Wait::OnCancel::ThrowOnWake:
        break;
    }
}

void TaskNode::throwCancelled() {
    mustCancel_ = false;
    throw Cancelled(requests_.back());
}

void TaskNode::noteLeftBehind(Outcome what) {
    if (!requests_.empty())
        requests_.back()->leftBehind = what;
}

void TaskNode::settle(const CancellationPtr& request, Outcome outcome) {
    std::erase(requests_, request);
    if (requests_.empty()) {
        mustCancel_ = cleanupWatched_ = false;
        disarm();
    }
    report(*request, outcome);
}

void TaskNode::report(Cancellation& request, Outcome outcome) {
    const bool stopped = outcome == Outcome::TimedOut || outcome == Outcome::Cancelled;
    request.outcome = stopped ? request.leftBehind.value_or(outcome) : outcome;
    request.cleanup = runtime_->now() - request.requestedAt;
    runtime_->notify(&Observer::cancellationEnded, request);
    if (outcome == Outcome::Swallowed)
        diagnose(Diagnosis::Kind::Swallowed,
                 "it swallowed the cancellation from " + request.reason.owner + "; rethrow Cancelled after cleanup");
}

void TaskNode::diagnose(Diagnosis::Kind kind, std::string message) const {
    runtime_->notify(&Observer::diagnosed, Diagnosis{kind, name_.text, name_.where, std::move(message)});
}

void TaskNode::fire() {
    diagnose(Diagnosis::Kind::SlowCleanup, "it still waits for " + std::string(waitName()) +
                                               ", past the cleanup budget, after being cancelled by " +
                                               requests_.front()->reason.owner);
}

void TaskNode::step() {
    const bool cancelledBeforeStart = mustCancel_ && !wait_;
    if (cancelledBeforeStart) {
        finish();
        return;
    }
    wait_ = nullptr;
    for (auto frame = resumeAt_; frame; frame = std::exchange(detail::nextFrame, {}))
        frame.resume();

    if (root_.done()) {
        finish();
    } else if (!requests_.empty()) {
        if (!std::exchange(cleanupWatched_, true))
            runtime_->arm(*this, later(requests_.front()->requestedAt, runtime_->cleanupBudget()));
        if (mustCancel_)
            interruptWait();
    }
}

void TaskNode::finish() {
    error_ = collect();
    if (!error_ && mustCancel_)
        error_ = std::make_exception_ptr(Cancelled(requests_.back()));
    done_ = true;
    disarm();

    Outcome outcome = Outcome::Swallowed;
    if (error_)
        outcome = isCancellation(error_) ? Outcome::Cancelled : Outcome::Failed;
    for (const auto& request : std::exchange(requests_, {}))
        report(*request, outcome);

    runtime_->notify(&Observer::taskEnded, *this);
    leaveTree();
    // Watchers are told a turn later, as in asyncio, whose order of events depends on that delay.
    runtime_->schedule(*this);
}

void TaskNode::leaveTree() {
    while (!children_.empty()) {
        TaskNode& child = children_.popFront();
        child.parent_ = parent_;
        (parent_ ? parent_->children_ : runtime_->tasks_).pushBack(child);
    }
    Link<detail::SiblingTag>::unlink();
    parent_ = nullptr;
    runtime_->treeChanged_.notifyAll();
}

void TaskNode::watch(detail::Watcher& watcher) {
    if (self_)
        watchers_.pushBack(watcher);
    else
        watcher.taskEnded(*this);
}

void TaskNode::tellWatchers() {
    const auto keepAlive = std::move(self_);
    while (!watchers_.empty())
        watchers_.popFront().taskEnded(*this);
}

void TaskNode::destroy() {
    // Children are destroyed first, since their frames may refer to this task's locals.
    while (!children_.empty())
        children_.popFront().destroy();
    const auto keepAlive = std::move(self_);
    Link<detail::ReadyTag>::unlink();
    disarm();
    wait_ = nullptr;
    if (std::exchange(done_, true))
        return;
    collect();
    error_ = std::make_exception_ptr(Misuse("The Runtime ended before this task. Await shutdown() first."));
    errorSeen_ = true;
}

TaskNode& currentTask() {
    TaskNode* task = Runtime::current().runningTask();
    if (!task)
        throw Misuse("No task is running. Call this from a coroutine started with spawn().");
    return *task;
}

} // namespace watchpost
