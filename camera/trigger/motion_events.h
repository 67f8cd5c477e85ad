// Turns the times at which the detector saw motion into events with a start, a snapshot and an end. An event is dated
// when it happened, which for a backlog is well before it is told of. Use it from the runtime's thread.
#pragma once

#include "camera/feed/camera_outlet.h"
#include "camera/feed/snapshots.h"

#include <deque>

namespace watchpost {

class MotionEvents {
public:
    /// A shorter pause does not end a motion event.
    static constexpr Duration shortestStillness = 2s;

    MotionEvents(CameraRef camera, const Feed& feed, Snapshots& snapshots, EventBus& events)
        : camera_(std::move(camera)), feed_(feed), snapshots_(snapshots), events_(events) {}

    /// Runs until cancelled.
    Async<> run();
    void note(const CameraOutlet::Observed& observed);
    /// Turns motion that goes on into a new event, as is needed when a schedule begins.
    void beginAnew();

    [[nodiscard]] bool moving() const { return moving_; }
    /// How many events have begun.
    [[nodiscard]] qint64 count() const { return count_; }
    /// The times of the event that goes on, or else of the last event.
    [[nodiscard]] Interval latest() const { return latest_; }

    /// Whether each event gets a snapshot. This is off where only objects are kept.
    bool takesSnapshots = true;
    /// Called when an event has begun or ended.
    std::function<void()> onChange = [] {};

private:
    struct Pending {
        Interval during;
        TimePoint heardAt; ///< When the event's latest motion became known.
        std::optional<MovingFrame> lateFrame;
    };

    Async<> tellOfFirst();
    [[nodiscard]] Duration stillAfter() const;

    CameraRef camera_;
    const Feed& feed_;
    Snapshots& snapshots_;
    EventBus& events_;
    std::deque<Pending> pending_; ///< The first entry is the event that goes on.
    Condition changed_;
    Interval latest_;
    bool moving_ = false;
    qint64 count_ = 0;
};

} // namespace watchpost
