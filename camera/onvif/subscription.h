// The worker that keeps a subscription to one camera's own events alive. Use it from the runtime's thread.
#pragma once

#include "camera/base/range_set.h"
#include "camera/onvif/topics.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"
#include "core/task.h"

namespace watchpost {

class PullPoint;

class Subscription {
public:
    /// How long the camera may hold a pull. Each answer shows that the subscription lives.
    static constexpr std::chrono::seconds pullWait = 2s;

    /// `camera` and `budgets` must outlive the subscription.
    Subscription(const CameraSettings& camera, Budgets& budgets) : camera_(camera), budgets_(budgets) {}

    /// Runs until cancelled, and subscribes again by itself.
    Async<> run();
    /// Makes a new subscription now, since the settings have changed or the camera may have restarted.
    void restart();

    std::function<void(const std::vector<CameraReport>&)> onReports;
    /// This callback follows `onReports` for a camera that reports activity. The camera has said all that it had to say
    /// of the interval.
    std::function<void(Interval)> onHeard;
    /// This callback is asked before each pull. ONVIF reports only changes, so a state that is held for long must be
    /// asked for.
    std::function<bool()> wantsStates;
    std::function<void(const QString& reason)> onDown;
    /// This callback is called as soon as a subscription ends, for whatever reason, and before it is given back.
    std::function<void()> onEnded;
    /// Whether the camera has motors. The value is empty until the camera has been asked.
    std::optional<bool> hasMotors;

private:
    using Point = std::shared_ptr<const PullPoint>;

    Async<> subscribeAndPull();
    Async<> keepPulling(Point point, Timeout& lease);
    Async<> askForStates(Point point);
    Async<Duration> renew(Point point, Duration lifetime);

    const CameraSettings& camera_;
    Budgets& budgets_;
    Task<> try_; ///< This task runs one subscription, and the wait after it.
    bool hasPulled_ = false;
};

} // namespace watchpost
