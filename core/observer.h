// The one way to watch a runtime. Calls come on the runtime's thread, in the middle of its work: take notes, and do
// not cancel, spawn or throw. Scopes may be entered per frame, so a view samples `Runtime::tasks()` instead.
#pragma once

#include "core/cancellation.h"

#include <source_location>

namespace watchpost {

class TaskNode;
class Timeout;

/// A sign of a mistake in the code that runs on the runtime.
struct Diagnosis {
    enum class Kind : std::uint8_t { Swallowed, SlowCleanup, LoopHeld, UnawaitedError, ThreadAbandoned };

    Kind kind;
    std::string task;
    std::source_location where; ///< Where the task was spawned.
    std::string message;
};

class Observer {
public:
    virtual ~Observer() = default;

    virtual void taskStarted(const TaskNode& /*task*/) {}
    virtual void taskEnded(const TaskNode& /*task*/) {}
    virtual void scopeEntered(const Timeout& /*scope*/) {}
    virtual void scopeLeft(const Timeout& /*scope*/) {}
    virtual void cancellationRequested(const Cancellation& /*request*/) {}
    /// The runtime calls this exactly once for each request, when the outcome is known.
    virtual void cancellationEnded(const Cancellation& /*request*/) {}
    virtual void diagnosed(const Diagnosis& /*diagnosis*/) {}
};

} // namespace watchpost
