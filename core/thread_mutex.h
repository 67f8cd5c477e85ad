// A mutex that a thread may hold while it waits, such as across a call to a disk. Unlike a standard mutex, it lets a
// `ThreadSimulation` run another thread meanwhile.
#pragma once

#include "core/scheduler.h"

#include <mutex>

namespace watchpost {

class ThreadMutex {
public:
    void lock() {
        Scheduler* scheduler = Scheduler::current();
        while (scheduler && isHeld_)
            scheduler->block(TimePoint::max(), [this] { return !isHeld_; });
        real_.lock();
        isHeld_ = true;
    }

    void unlock() {
        isHeld_ = false;
        real_.unlock();
    }

private:
    std::mutex real_;
    bool isHeld_ = false;
};

} // namespace watchpost
