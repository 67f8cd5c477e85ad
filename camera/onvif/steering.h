// Pans, tilts and zooms one camera, one command at a time. See Camera::move. A Stop may outlive the camera, so own this
// object through a shared pointer. Use it from the runtime's thread.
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
    /// This callback gets the time until which the picture may move because of our commands.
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
    /// Throws the error that the result holds, if it holds an error.
    void check(const Result<>& result);
    Async<Head> findHead();
    void warnOfEndlessMoves(const PtzHead& head);
    /// Sends a command to the camera, under the deadline of one command.
    Async<> tell(std::shared_ptr<Steering> self, std::function<void(const std::stop_token&)> command);
    Async<> stop(std::shared_ptr<Steering> self, Head head, PtzVelocity velocity, Task<> lastMove,
                 Semaphore::Permit permit);

    OnMoving onMoving_;
    Budgets& budgets_;
    EventBus& events_;
    CameraSettings camera_;
    Head head_;
    /// A rejected login is not sent again until `rejectedUntil_`, since each key press would count against the account.
    Result<> rejection_;
    TimePoint rejectedUntil_;
    /// Once the login has worked, one rejection may only mean that the camera's clock has changed.
    bool hasWorked_ = false;
    bool warnedOfEndlessMoves_ = false;
    Timeout* newest_ = nullptr;
    /// The permit is held until a move's Stop has ended, so that this Stop cannot end the next move.
    Semaphore motors_{"the end of the last move", 1};
};

} // namespace watchpost
