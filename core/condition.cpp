#include "core/condition.h"

#include "core/runtime.h"

namespace watchpost {

void Condition::TimedWaiter::suspended(TaskNode& task) {
    Waiter::suspended(task);
    task.runtime().arm(*this, until_);
}

} // namespace watchpost
