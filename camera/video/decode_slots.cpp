#include "camera/video/decode_slots.h"

#include <QThread>

#include <optional>

namespace watchpost {

struct DecodeSlots::Place {
    std::optional<TimePoint> workingSince;
    ThreadCondition admitted;
};

DecodeSlots::Slot::Slot(DecodeSlots& queue, const std::stop_token& stop) : queue_(queue) {
    const auto place = std::make_shared<Place>();
    const auto admitted = [&] { return place->workingSince.has_value(); };
    std::unique_lock lock(queue_.mutex_);
    place_ = queue_.line_.insert(queue_.line_.end(), place);
    while (!admitted() && !stop.stop_requested()) {
        if (const auto next = queue_.admitNext())
            next->admitted.notifyAll();
        else
            place->admitted.waitUntil(lock, stop, now() + queue_.longestTurn_, admitted);
    }
}

DecodeSlots::Slot::~Slot() {
    std::unique_lock lock(queue_.mutex_);
    queue_.line_.erase(place_);
    const auto next = queue_.admitNext();
    lock.unlock(); // Unlock first, so that the thread that wakes does not run into the lock.
    if (next)
        next->admitted.notifyAll();
}

std::size_t DecodeSlots::length() const {
    const std::scoped_lock lock(mutex_);
    return line_.size();
}

std::shared_ptr<DecodeSlots::Place> DecodeSlots::admitNext() {
    const TimePoint now = watchpost::now();
    int free = atOnce_;
    for (auto place = line_.begin(); place != line_.end() && free > 0; ++place) {
        std::optional<TimePoint>& since = (*place)->workingSince;
        if (!since) {
            since = now;
            return *place;
        }
        free -= now - *since < longestTurn_ ? 1 : 0;
    }
    return nullptr;
}

std::shared_ptr<DecodeSlots> DecodeSlots::forThisMachine() {
    // With only one decoder for each core, a core idles while the next decoder wakes, which on a virtual machine is
    // long enough to lose frames.
    constexpr int decodersPerCore = 2;
    return std::make_shared<DecodeSlots>(decodersPerCore * QThread::idealThreadCount());
}

} // namespace watchpost
