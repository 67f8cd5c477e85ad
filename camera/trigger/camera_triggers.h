// Gathers one camera's reasons to record, and asks the policy what to make of them. Use it from the runtime's thread.
#pragma once

#include "camera/trigger/motion_events.h"
#include "camera/trigger/object_events.h"
#include "camera/trigger/own_events.h"
#include "camera/trigger/policy.h"

namespace watchpost {

class CameraTriggers final : public QObject {
public:
    struct Parts {
        const CameraSettings& camera;
        const Feed& feed;
        CameraOutlet& watched;
        CameraOutlet& main;
        Snapshots& snapshots;
        ModelPool& models;
        Budgets& budgets;
        EventBus& events;
        std::function<void(const RecordingPlan&)> followPlan;
    };

    explicit CameraTriggers(Parts parts);

    /// Call after the camera's settings have changed.
    void configure(const StorageSettings& storage);
    /// Call at least once a second, since a stalled connection's backlog may bring no live frame.
    void update();
    /// Call this when the camera is dialled anew. The time until then was no silence of the camera's.
    void noteStart() { policy_.noteStart(now()); }
    void noteStoodStill(Interval during);
    /// Takes the findings that the ledger has yet to hear of.
    [[nodiscard]] std::vector<Finding> takeFindings() { return std::exchange(findings_, {}); }

    /// What the camera records on at this moment.
    [[nodiscard]] Recording mode() const;
    /// The plan, as it would be if the camera recorded only its events.
    [[nodiscard]] const RecordingPlan& eventPlan() const { return eventPlan_; }
    /// When the newest frame that has arrived was captured.
    [[nodiscard]] TimePoint newestFrame() const { return newestFrame_; }

private:
    void noteFrame();
    void noteObject();
    void updateFromSchedule();
    void chooseDetector();
    void decide();
    void vouchFor(const Intervals& judged);
    /// The start of motion in which the model may yet find an object.
    [[nodiscard]] std::optional<TimePoint> awaitedLabel(const Intervals& moved) const;
    [[nodiscard]] bool keepsOnlyObjects() const;

    Parts parts_;
    RecordingPolicy policy_;
    RecordingPlan eventPlan_;
    Intervals arrived_; ///< The watched stream's video of the last minutes.
    Duration postRoll_{};
    bool scheduled_ = true;
    TimePoint decidedAt_;
    TimePoint lastMotionAtDecision_;
    TimePoint newestFrame_;
    TimePoint leftToCameraAt_; ///< The last time at which only the camera judged.
    std::vector<Trigger> triggersSinceDecision_;
    std::vector<Finding> findings_;

public:
    /// The camera runs a task for each of these members. They come last, since they use the parts.
    MotionEvents motion;
    ObjectEvents objects;
    OutsideEvents outside;
    OwnEvents own;
};

} // namespace watchpost
