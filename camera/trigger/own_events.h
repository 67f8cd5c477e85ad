// Turns what a camera reports of itself into events, and says for which times its silence is evidence. Use it from the
// runtime's thread.
#pragma once

#include "camera/onvif/subscription.h"
#include "camera/trigger/cross_check.h"
#include "camera/trigger/outside_events.h"
#include "camera/trigger/reported_states.h"

namespace watchpost {

class OwnEvents {
public:
    struct Parts {
        const CameraSettings& camera;
        OutsideEvents& outside;
        Budgets& budgets;
        EventBus& events;
        std::function<void()> onChange;
    };

    explicit OwnEvents(Parts parts);

    /// Runs until cancelled.
    Async<> run();
    /// Call after the camera's settings have changed.
    void configure();
    /// Call when the camera's video is live again. The camera may have restarted, and forgotten the subscription.
    void noteReconnected() { subscription_.restart(); }
    /// Call at least once a second. Nothing that the camera sees of its own move counts.
    void update(bool isSteered);

    /// Whether the camera's word is enough at the moment, without our own detector.
    [[nodiscard]] bool suffices() const {
        return state_ == State::Up && !states_.needsSecondLook(now()) && !crossCheck_.needsOurDetector(now());
    }
    [[nodiscard]] bool active() const { return !raised_.empty(); }
    /// Compares what the camera has said with its picture. Returns the times for which its word has become evidence.
    [[nodiscard]] Intervals check(const CrossCheck::Picture& picture);
    /// The topics that the camera has reported, and that we do not know.
    [[nodiscard]] const QStringList& unknownTopics() const { return unknownTopics_; }
    [[nodiscard]] std::optional<Blindness> blindness() const { return states_.blindness(now()); }
    /// Why the camera's events have stopped coming. The text is empty unless they have stopped.
    [[nodiscard]] QString problem() const;
    [[nodiscard]] bool lacksMotors() const { return subscription_.hasMotors == false; }

private:
    enum class State : std::uint8_t { Starting, Up, Down };

    void take(const std::vector<CameraReport>& reports);
    void noteUnknown(const CameraReport& report);
    void noteHeard(Interval time);
    void noteDown(const QString& reason);
    [[nodiscard]] Activity activityOf(const CameraReport& report) const;
    [[nodiscard]] CameraRef camera() const { return {parts_.camera.id(), parts_.camera.name}; }

    Parts parts_;
    Subscription subscription_;
    CameraSettings subscribed_;
    ReportedStates states_;
    CrossCheck crossCheck_;
    std::vector<Activity> raised_;
    QStringList unknownTopics_;
    TimePoint nextFreshSubscription_;
    State state_ = State::Starting;
    QString problem_;
    bool isSteered_ = false;
};

} // namespace watchpost
