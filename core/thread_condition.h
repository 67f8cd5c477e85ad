// Lets a thread other than the runtime's wait for a change or a time. Unlike a standard condition variable, it follows
// the virtual clock of a `ThreadSimulation`. A task uses `Condition`.
//
//     std::unique_lock lock(mutex);
//     filled.waitUntil(lock, stop, now() + 1s, [&] { return !queue.empty(); });
#pragma once

#include "core/scheduler.h"

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace watchpost {

class ThreadCondition {
public:
    /// Blocks until `holds` is true, the time has come or a stop is requested. Returns `holds()`.
    template <class Predicate>
    bool waitUntil(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, TimePoint until, Predicate holds) {
        Scheduler* scheduler = Scheduler::current();
        if (!scheduler)
            return until == TimePoint::max() ? real_.wait(lock, stop, holds)
                                             : real_.wait_until(lock, stop, until, holds);
        while (!holds() && !stop.stop_requested() && now() < until) {
            const std::uint64_t seen = notifications_;
            lock.unlock();
            scheduler->block(until, [&] { return notifications_ != seen || stop.stop_requested(); });
            lock.lock();
        }
        return holds();
    }

    template <class Predicate>
    bool wait(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, Predicate holds) {
        return waitUntil(lock, stop, TimePoint::max(), holds);
    }

    void notifyAll() {
        if (Scheduler::current())
            ++notifications_;
        else
            real_.notify_all();
    }

private:
    std::condition_variable_any real_;
    /// Notifications are counted only under a scheduler, which runs one thread at a time.
    std::uint64_t notifications_ = 0;
};

/// Blocks this thread until the time has come. Returns false if a stop was requested. A task uses `sleep` instead.
inline bool pauseUntil(TimePoint time, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    ThreadCondition().waitUntil(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
}

} // namespace watchpost
