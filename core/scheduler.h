// The seam through which a simulation takes over the time and the threads of the whole process.
#pragma once

#include "core/clock.h"

#include <atomic>
#include <functional>

namespace watchpost {

class Scheduler {
public:
    /// Returns null while time is real and the kernel runs the threads. Any thread may call this.
    [[nodiscard]] static Scheduler* current() { return installed_.load(std::memory_order_relaxed); }

    [[nodiscard]] virtual const VirtualClock& clock() const = 0;
    /// Runs the call on another thread.
    virtual void launch(std::function<void()> call) = 0;
    /// Sets the calling thread aside until `isWoken` holds or the time has come.
    virtual void block(TimePoint until, std::function<bool()> isWoken) = 0;

    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;

protected:
    /// Throws `Misuse` if the process has a scheduler already.
    Scheduler();
    virtual ~Scheduler() { installed_ = nullptr; }

private:
    static inline std::atomic<Scheduler*> installed_ = nullptr;
};

} // namespace watchpost
