// Turns the moments at which the detector saw motion into events with a start, a snapshot and an end. Use it from the
// runtime's thread.
#pragma once

#include "camera/station/snapshots.h"

namespace watchpost {

class MotionEvents {
public:
    MotionEvents(CameraRef camera, const Feed& feed, Snapshots& snapshots, EventBus& events)
        : camera_(std::move(camera)), feed_(feed), snapshots_(snapshots), events_(events) {}

    /// Until cancelled.
    Async<> run();
    /// Returns whether that moment is news.
    bool note(TimePoint lastMotion);
    [[nodiscard]] bool moving() const { return moving_; }
    /// Of the events that have begun.
    [[nodiscard]] qint64 count() const { return count_; }

    /// Off where only objects are kept.
    bool takesSnapshots = true;

private:
    CameraRef camera_;
    const Feed& feed_;
    Snapshots& snapshots_;
    EventBus& events_;
    TimePoint lastMotion_;
    Condition moved_;
    bool moving_ = false;
    qint64 count_ = 0;
};

} // namespace watchpost
