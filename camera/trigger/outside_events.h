// One camera's activities that come from outside our own analysis: a command, or a report of the camera itself. It
// turns each into a reason to record, takes its snapshot, and gives it a task. Use it from the runtime's thread.
#pragma once

#include "camera/feed/snapshots.h"
#include "camera/trigger/trigger.h"
#include "core/condition.h"

#include <list>

namespace watchpost {

class OutsideEvents final : public QObject {
public:
    static constexpr std::size_t mostAtOnce = 16;

    OutsideEvents(CameraRef camera, Snapshots& snapshots, EventBus& events);

    /// Runs until cancelled.
    Async<> run();

    /// Begins an activity that ends by itself, since its end may never be told. If an activity of that source and text
    /// goes on, its end moves instead. Returns false if too many activities go on.
    bool raise(Activity activity, Duration length);
    /// Ends the raised activity of that source and text, if there is one.
    void lower(const Activity& activity);

    /// The times since the last call at which an activity went on.
    [[nodiscard]] std::vector<Trigger> takeTriggers();

    /// Whether a raised label also counts as an object in view. It does not where our own model looks for objects.
    bool tellsOfObjects = true;
    /// Called when an activity has begun.
    std::function<void()> onRaised = [] {};

private:
    struct Raised {
        Activity activity;
        TimePoint until;
        Activities::Ongoing ongoing;
        Activities::Ongoing object;
    };
    struct Followed {
        Activity activity;
        TimePoint handedOverTo; ///< The time up to which `takeTriggers` has reported the activity.
        bool hasTask = false;
    };

    void noteBegun(const Activity& activity);
    void noteEnded(const Activity& activity);
    Async<> accompany(qint64 id);
    void endThoseDue();
    [[nodiscard]] TimePoint nextEnd() const;
    [[nodiscard]] Raised* raisedLike(const Activity& activity);

    CameraRef camera_;
    Snapshots& snapshots_;
    EventBus& events_;
    std::map<qint64, Followed> followed_; ///< The key is the activity's id.
    std::vector<Trigger> ended_;
    Condition changed_;
    std::list<Raised> raised_; ///< This member comes last, since ending an activity uses the other members.
};

} // namespace watchpost
