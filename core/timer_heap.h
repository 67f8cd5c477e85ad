// Every pending sleep and deadline, earliest first. Timers due together fire in the order they were set.
#pragma once

#include "core/clock.h"

#include <cstdint>
#include <vector>

namespace watchpost::detail {

class TimerHeap;

class Timer {
public:
    Timer() = default;
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    virtual ~Timer() { disarm(); }

    virtual void fire() = 0;
    void disarm();

private:
    friend class TimerHeap;
    TimerHeap* heap_ = nullptr;
    std::size_t index_ = 0;
};

class TimerHeap {
public:
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    [[nodiscard]] TimePoint earliest() const { return entries_.front().due; }
    void arm(Timer& timer, TimePoint due);
    void remove(Timer& timer);
    void fireDue(TimePoint now);

private:
    struct Entry {
        TimePoint due;
        std::uint64_t order;
        Timer* timer;
        [[nodiscard]] bool before(const Entry& other) const {
            return due != other.due ? due < other.due : order < other.order;
        }
    };

    void settle(std::size_t hole, Entry entry);
    void place(std::size_t index, const Entry& entry);

    std::vector<Entry> entries_;
    std::uint64_t armed_ = 0;
};

inline void Timer::disarm() {
    if (heap_)
        heap_->remove(*this);
}

} // namespace watchpost::detail
