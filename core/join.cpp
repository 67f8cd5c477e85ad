#include "core/join.h"

#include <algorithm>

namespace watchpost::detail {
namespace {

void refuseSelf(const TaskNode& task) {
    if (&task == &currentTask())
        throw Misuse("A task cannot wait for itself. Await it from the task that spawned it.");
}

} // namespace

AwaitTask::AwaitTask(TaskNode& task) : Wait(task.name()), task_(task) { refuseSelf(task); }

Wait::OnCancel AwaitTask::onCancel(const Cancellation& request) {
    return task_.cancelFor(request) ? OnCancel::HandedDown : OnCancel::ThrowOnWake;
}

void AwaitShielded::suspended(TaskNode& caller) {
    caller_ = &caller;
    task_.watch(*this);
}

Wait::OnCancel AwaitShielded::onCancel(const Cancellation& /*request*/) {
    if (!task_.done())
        caller_->noteLeftBehind(Outcome::Shielded);
    return OnCancel::Interrupt;
}

AwaitAll::AwaitAll(std::vector<TaskNode*> tasks, OnError onError)
    : Wait(gatherWaitName), tasks_(std::move(tasks)), members_(tasks_.size()), remaining_(tasks_.size()),
      onError_(onError) {
    for (const TaskNode* task : tasks_)
        refuseSelf(*task);
}

void AwaitAll::suspended(TaskNode& /*caller*/) {
    for (std::size_t i = 0; i < tasks_.size(); ++i) {
        members_[i].owner = this;
        tasks_[i]->watch(members_[i]);
    }
}

Wait::OnCancel AwaitAll::onCancel(const Cancellation& request) {
    bool reached = false;
    for (TaskNode* task : tasks_)
        reached |= task->cancelFor(request) != nullptr;
    cancelled_ |= reached;
    return reached ? OnCancel::HandedDown : OnCancel::ThrowOnWake;
}

void AwaitAll::memberEnded(TaskNode& task) {
    --remaining_;
    if (onError_ == OnError::Throw && task.error() && !firstFailure_)
        firstFailure_ = &task;
    if (remaining_ == 0 || (firstFailure_ && !cancelled_))
        wake();
}

void AwaitAll::await_resume() {
    Wait::await_resume();
    if (firstFailure_) {
        firstFailure_->markErrorSeen();
        std::rethrow_exception(firstFailure_->error());
    }
    if (cancelled_)
        currentTask().throwCancelled();
}

AwaitWinner::AwaitWinner(std::string race, std::vector<TaskNode*> tasks)
    : AwaitAll(std::move(tasks), OnError::Return), race_(std::move(race)) {
    if (tasks_.empty())
        throw Misuse("A race with no task can have no winner. Give it at least one.");
}

void AwaitWinner::memberEnded(TaskNode& task) {
    if (task.error()) {
        task.markErrorSeen();
        errors_.push_back(task.error());
    } else if (!winner_ && !cancelled_) {
        winner_ = &task;
        for (TaskNode* loser : tasks_)
            loser->cancel({Cause::User, race_});
    }
    AwaitAll::memberEnded(task);
}

std::size_t AwaitWinner::await_resume() {
    AwaitAll::await_resume();
    if (!winner_)
        throw GroupError(std::move(errors_));
    return std::ranges::find(tasks_, winner_) - tasks_.begin();
}

} // namespace watchpost::detail
