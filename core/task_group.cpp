#include "core/task_group.h"

namespace watchpost {

void TaskGroup::requireOpen() const {
    if (!open())
        throw Misuse("The task group \"" + name_ + "\" is closing. Check open() before spawn().");
}

void TaskGroup::adopt(TaskNode& task) {
    Member& member = members_.emplace_back();
    member.group = this;
    member.task = &task;
    member.position = std::prev(members_.end());
    task.watch(member);
}

void TaskGroup::abort(const std::exception_ptr& why) {
    aborting_ = true;
    const bool fromOutside = isCancellation(why) && !owner_.cancellations().empty();
    for (const Member& member : members_) {
        if (fromOutside)
            member.task->cancelFor(*owner_.cancellations().back());
        else
            member.task->cancel({Cause::Failure, name_});
    }
}

void TaskGroup::memberEnded(Member& member) {
    TaskNode& task = *member.task;
    members_.erase(member.position);
    if (members_.empty())
        emptied_.notifyAll();
    if (!task.error() || isCancellation(task.error()))
        return;
    task.markErrorSeen();
    errors_.push_back(task.error());
    if (!aborting_) {
        abort(task.error());
        ownRequest_ = owner_.cancel({Cause::Failure, name_});
    }
}

Async<> TaskGroup::waitForMembers() { co_await emptied_.wait(name_); }

Async<> TaskGroup::run(Async<> body) {
    const Result<> ending = co_await detail::Capture(std::move(body));
    std::exception_ptr cancellation = ending.cancelled() ? ending.error() : nullptr;
    if (!ending.ok() && !aborting_)
        abort(ending.error());

    while (!members_.empty()) {
        const Result<> waited = co_await detail::Capture(waitForMembers());
        if (!waited.ok() && !aborting_) {
            cancellation = waited.error();
            abort(cancellation);
        }
    }
    ended_ = true;

    if (ownRequest_)
        owner_.settle(ownRequest_, Outcome::Cancelled);
    if (!ending.ok() && !ending.cancelled())
        errors_.push_back(ending.error());
    if (!errors_.empty()) {
        if (!owner_.cancellations().empty()) // The errors go first, but an outside cancel is not lost.
            owner_.redeliver();
        throw GroupError(std::move(errors_));
    }
    if (cancellation)
        std::rethrow_exception(cancellation);
}

} // namespace watchpost
