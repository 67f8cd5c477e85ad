#include "core/wait.h"

#include "core/runtime.h"

namespace watchpost {

void Wait::await_suspend(std::coroutine_handle<> frame) {
    task_ = &currentTask();
    task_->wait_ = this;
    task_->resumeAt_ = frame;
    suspended(*task_);
}

const CancellationPtr* Wait::takeCancellation() {
    TaskNode* task = std::exchange(task_, nullptr);
    return task && std::exchange(task->mustCancel_, false) ? &task->requests_.back() : nullptr;
}

void Wait::wake() {
    if (task_ && task_->wait_ == this)
        task_->runtime_->schedule(*task_);
}

} // namespace watchpost
