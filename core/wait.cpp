#include "core/wait.h"

#include "core/runtime.h"

namespace watchpost {

void Wait::await_suspend(std::coroutine_handle<> frame) {
    task_ = &currentTask();
    task_->wait_ = this;
    task_->resumeAt_ = frame;
    suspended(*task_);
}

void Wait::await_resume() {
    TaskNode* task = std::exchange(task_, nullptr);
    if (task && task->mustCancel_)
        task->throwCancelled();
}

void Wait::wake() {
    if (task_ && task_->wait_ == this)
        task_->runtime_->schedule(*task_);
}

} // namespace watchpost
