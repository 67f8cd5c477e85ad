#include "camera/station/motion_events.h"

#include "core/sleep.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// A shorter pause does not end a motion event.
constexpr Duration stillAfter = 2s;

} // namespace

bool MotionEvents::note(TimePoint lastMotion) {
    if (std::exchange(lastMotion_, lastMotion) == lastMotion)
        return false;
    moved_.notifyAll();
    return true;
}

Async<> MotionEvents::run() {
    const auto stillAt = [this] { return lastMotion_ + std::max(stillAfter, feed_.grabLimit()); };
    while (true) {
        co_await moved_.wait("motion");
        moving_ = true;
        ++count_;
        events_.publish(event::MotionStarted{camera_});
        const auto tellOfEnd = qScopeGuard([this] {
            moving_ = false;
            events_.publish(event::MotionEnded{camera_});
        });
        if (takesSnapshots)
            co_await snapshots_.takeOfMotion(lastMotion_);
        while (now() < stillAt())
            co_await sleepUntil(stillAt(), "stillness");
    }
}

} // namespace watchpost
