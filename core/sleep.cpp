#include "core/sleep.h"

#include "core/runtime.h"

namespace watchpost {

void Sleep::suspended(TaskNode& task) { task.runtime().arm(*this, until_); }

} // namespace watchpost
