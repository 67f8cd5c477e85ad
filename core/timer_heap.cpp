#include "core/timer_heap.h"

namespace watchpost::detail {

void TimerHeap::arm(Timer& timer, TimePoint due) {
    timer.disarm();
    timer.heap_ = this;
    entries_.emplace_back();
    settle(entries_.size() - 1, {due, ++armed_, &timer});
}

void TimerHeap::remove(Timer& timer) {
    timer.heap_ = nullptr;
    const Entry last = entries_.back();
    entries_.pop_back();
    if (last.timer != &timer)
        settle(timer.index_, last);
}

void TimerHeap::fireDue(TimePoint now) {
    while (!empty() && earliest() <= now) {
        Timer& timer = *entries_.front().timer;
        remove(timer);
        timer.fire();
    }
}

void TimerHeap::settle(std::size_t hole, Entry entry) {
    while (hole > 0 && entry.before(entries_[(hole - 1) / 2])) {
        place(hole, entries_[(hole - 1) / 2]);
        hole = (hole - 1) / 2;
    }
    for (std::size_t child = (2 * hole) + 1; child < entries_.size(); child = (2 * hole) + 1) {
        if (child + 1 < entries_.size() && entries_[child + 1].before(entries_[child]))
            ++child;
        if (!entries_[child].before(entry))
            break;
        place(hole, entries_[child]);
        hole = child;
    }
    place(hole, entry);
}

void TimerHeap::place(std::size_t index, const Entry& entry) {
    entries_[index] = entry;
    entry.timer->index_ = index;
}

} // namespace watchpost::detail
