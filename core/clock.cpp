#include "core/clock.h"

#include "core/runtime.h"
#include "core/scheduler.h"

namespace watchpost {

Scheduler::Scheduler() {
    if (installed_.exchange(this))
        throw Misuse("This process already has a Scheduler. Let the earlier simulation end first.");
}

const VirtualClock* VirtualClock::current() {
    if (const Scheduler* scheduler = Scheduler::current())
        return &scheduler->clock();
    const Runtime* runtime = Runtime::currentOrNull();
    return runtime ? runtime->virtualClock() : nullptr;
}

TimePoint now() {
    const VirtualClock* clock = VirtualClock::current();
    return clock ? clock->now() : std::chrono::steady_clock::now();
}

} // namespace watchpost
