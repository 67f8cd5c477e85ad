// Events that our own detector did not raise: those of a command, and those that the camera reports itself. Each is a
// task that ends by itself, since its end may never be told. Use it from the runtime's thread.
#pragma once

#include "camera/feed/snapshots.h"
#include "camera/trigger/trigger.h"
#include "core/condition.h"

namespace watchpost {

class OutsideEvents {
public:
    static constexpr std::size_t mostAtOnce = 16;

    struct Raised {
        bool operator==(const Raised&) const = default;

        bool byCommand = true;
        QString text;
        QString label;
    };

    OutsideEvents(CameraRef camera, Snapshots& snapshots, EventBus& events)
        : camera_(std::move(camera)), snapshots_(snapshots), events_(events) {}

    /// Runs until cancelled.
    Async<> run();

    /// Begins the event, or if it goes on, moves its end. Returns false if too many go on.
    bool raise(const Raised& what, Duration length);
    /// Ends it, if it goes on.
    void lower(const Raised& what);

    /// The times since the last call at which an event went on.
    [[nodiscard]] std::vector<Trigger> takeTriggers();

    /// Off where our own model tells of them.
    bool tellsOfObjects = true;
    /// Called when an event has begun.
    std::function<void()> onRaised = [] {};

private:
    struct Open {
        Raised what;
        TimePoint handedOverTo;
        TimePoint until;
        bool hasTask = false;
    };

    Async<> tellOf(std::shared_ptr<Open> open);

    CameraRef camera_;
    Snapshots& snapshots_;
    EventBus& events_;
    std::vector<std::shared_ptr<Open>> open_;
    std::vector<Trigger> ended_;
    Condition changed_;
};

} // namespace watchpost
