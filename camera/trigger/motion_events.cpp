#include "camera/trigger/motion_events.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostPending = 32;

} // namespace

Duration MotionEvents::stillAfter() const { return std::max(shortestStillness, feed_.longestBusyPause()); }

void MotionEvents::note(const CameraOutlet::Observed& observed) {
    std::optional<MovingFrame> lateFrame = observed.lateFrame;
    for (const Interval& moved : observed.moved) {
        const auto joins = [&](const Pending& event) {
            return moved.from < event.during.to + stillAfter() && moved.to > event.during.from - stillAfter();
        };
        if (pending_.empty() || (!joins(pending_.back()) && pending_.size() < mostPending))
            pending_.push_back({moved, now(), std::exchange(lateFrame, std::nullopt)});
        pending_.back().during.to = std::max(pending_.back().during.to, moved.to);
        pending_.back().heardAt = now();
        changed_.notifyAll();
    }
    if (moving_)
        latest_ = pending_.front().during;
}

void MotionEvents::beginAnew() {
    if (moving_ && pending_.size() == 1)
        pending_.push_back({{now(), now()}, now()});
    changed_.notifyAll();
}

Async<> MotionEvents::run() {
    pending_.clear(); // Movement that was noted after the last run had ended may be from before a sleep.
    const auto forgetUntold = qScopeGuard([this] { pending_.clear(); });
    while (true) {
        while (pending_.empty())
            co_await changed_.wait("motion");
        co_await tellOfFirst();
    }
}

Async<> MotionEvents::tellOfFirst() {
    const Pending& event = pending_.front();
    moving_ = true;
    latest_ = event.during;
    ++count_;
    Activities::Ongoing motion = events_.activities.begin({.camera = camera_, .from = event.during.from});
    onChange();
    const auto tellOfEnd = qScopeGuard([&] {
        const TimePoint end = std::min(now(), event.during.to + stillAfter());
        moving_ = false;
        pending_.pop_front();
        motion.end(end);
        onChange();
    });
    if (takesSnapshots && event.lateFrame)
        co_await snapshots_.keepOfMotion(event.lateFrame->frame, event.lateFrame->captured);
    else if (takesSnapshots)
        co_await snapshots_.takeOfMotion(event.during.from);
    while (pending_.size() == 1 && now() < event.heardAt + stillAfter())
        co_await changed_.waitUntil(event.heardAt + stillAfter(), "the motion to end");
}

} // namespace watchpost
