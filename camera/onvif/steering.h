// Pans, tilts and zooms one camera, one command at a time. See Camera::move. A Stop may outlive the camera, so own this
// through a shared pointer. Use it from the runtime's thread.
#pragma once

#include "camera/model/events.h"
#include "camera/model/ptz.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"
#include "core/semaphore.h"
#include "core/task.h"

namespace watchpost {

class PtzHead;

class Steering : public std::enable_shared_from_this<Steering> {
public:
    /// Gets the time until which the picture may move because of us.
    using OnMoving = std::function<void(TimePoint until)>;

    Steering(OnMoving onMoving, Budgets& budgets, EventBus& events)
        : onMoving_(std::move(onMoving)), budgets_(budgets), events_(events) {}

    void configure(const CameraSettings& camera);

    Async<> move(PtzVelocity velocity) { return asNewestCommand(turn(velocity)); }
    Async<std::vector<PtzPreset>> presets();
    Async<> goToPreset(QString token) { return asNewestCommand(recall(std::move(token))); }

private:
    using Head = std::shared_ptr<const PtzHead>;

    Async<> asNewestCommand(Async<> command);
    Async<> turn(PtzVelocity velocity);
    Async<> recall(QString token);
    /// Throws what the result holds.
    void check(const Result<>& result);
    Async<Head> findHead();
    void warnOfEndlessMoves(const PtzHead& head);
    /// With the deadline of one command.
    Async<> tell(std::shared_ptr<Steering> self, std::function<void(const std::stop_token&)> command);
    Async<> stop(std::shared_ptr<Steering> self, Head head, PtzVelocity velocity, Task<> lastMove,
                 Semaphore::Permit permit);

    OnMoving onMoving_;
    Budgets& budgets_;
    EventBus& events_;
    CameraSettings camera_;
    Head head_;
    /// A rejected login is not sent again until then, since each key press would count against the account.
    Result<> rejection_;
    TimePoint rejectedUntil_;
    bool hasWorked_ = false; ///< Then one rejection may only mean that its clock has changed.
    bool warnedOfEndlessMoves_ = false;
    Timeout* newest_ = nullptr;
    /// Held until a move's Stop has ended, so that it cannot stop the next move.
    Semaphore motors_{"the end of the last move", 1};
};

} // namespace watchpost
