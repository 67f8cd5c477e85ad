#include "camera/onvif/steering.h"

#include "camera/onvif/ptz_head.h"
#include "camera/source/login_retries.h"
#include "camera/source/source.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/thread.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// Each move carries this timeout, so that the camera stops by itself if this program dies.
constexpr std::chrono::seconds timeoutInCamera = 2s;
constexpr Duration renewMoveEvery = 800ms;
/// The picture needs time to settle, since the video lags, and the focus and exposure hunt.
constexpr Duration timeToSettleAfterMove = 2s;
constexpr Duration timeToReachPreset = 6s;
constexpr Duration pauseBeforeSecondStop = 200ms;

} // namespace

void Steering::configure(const CameraSettings& camera) {
    const auto deviceOf = [](const CameraSettings& one) {
        return std::tie(one.onvifUrl, one.onvifProfile, one.access, one.url);
    };
    if (deviceOf(camera) != deviceOf(camera_)) {
        head_.reset();
        rejectedUntil_ = {};
    }
    camera_ = camera;
}

Async<Steering::Head> Steering::findHead() {
    if (camera_.onvifUrl.isEmpty())
        throw BadRequest("this camera has no ONVIF address to steer it by");
    if (now() < rejectedUntil_)
        rejection_.value();
    if (head_)
        co_return head_;
    const CameraSettings camera = camera_;
    const Result<Head> found = co_await attempt(
        waitFor(budgets_[Limit::Onvif], onThread("the camera's motors", [camera](const std::stop_token& stop) {
                    return std::make_shared<const PtzHead>(loggedInAddress(camera, Address::ofWeb(camera.onvifUrl)),
                                                           camera.access.certificatePin, camera.onvifProfile, stop);
                })));
    if (camera == camera_) {
        check(Result<>::failure(found.error()));
        head_ = found.value();
    }
    co_return found.value();
}

void Steering::check(const Result<>& result) {
    if (result.ok())
        return;
    head_.reset(); // The camera may have restarted, with another clock.
    if (isRejectedLogin(result) && hasWorked_) {
        hasWorked_ = false;
    } else if (isRejectedLogin(result)) {
        rejection_ = result;
        rejectedUntil_ = now() + LoginRetries::longWait;
    }
    result.value();
}

Async<> Steering::tell(std::shared_ptr<Steering> /*self*/, std::function<void(const std::stop_token&)> command) {
    check(co_await attempt(waitFor(budgets_[Limit::Ptz], onThread("the camera's motors", std::move(command)))));
    hasWorked_ = true;
}

Async<> Steering::asNewestCommand(Async<> command) {
    Timeout scope(budgets_[Limit::Move]);
    if (newest_)
        newest_->expireNow(Cause::User);
    newest_ = &scope;
    const auto forget = qScopeGuard([&] { newest_ = newest_ == &scope ? nullptr : newest_; });
    try {
        co_await scope.run(std::move(command));
    } catch (const TimeoutError& error) {
        if (error.cause() != Cause::User)
            throw;
    }
}

Async<> Steering::turn(PtzVelocity velocity) {
    Semaphore::Permit permit = co_await motors_.acquire();
    const Head head = co_await findHead();
    Task<> lastMove;
    co_await finally(
        [&]() -> Async<> {
            while (true) {
                const TimePoint due = now() + renewMoveEvery;
                onMoving_(now() + budgets_[Limit::Ptz].limit() + timeoutInCamera + timeToSettleAfterMove);
                // A move that was dropped half-way could still be obeyed after the Stop, so each move is seen to its
                // end.
                lastMove = spawnShielded(
                    "move", tell(shared_from_this(), std::bind_front(&PtzHead::move, head, velocity, timeoutInCamera)));
                co_await shield(lastMove);
                warnOfEndlessMoves(*head);
                co_await sleepUntil(due, "the end of the move");
            }
        },
        [&] {
            return shield(spawnShielded("stop", stop(shared_from_this(), head, velocity, lastMove, std::move(permit))));
        });
}

void Steering::warnOfEndlessMoves(const PtzHead& head) {
    if (!head.refusesTimeouts() || warnedOfEndlessMoves_)
        return;
    warnedOfEndlessMoves_ = true;
    events_.publish(event::CameraNote{{camera_.id(), camera_.name},
                                      "the camera takes no timeout for a move, so it will go on turning if Watchpost "
                                      "or the network fails during one"});
}

Async<> Steering::stop(std::shared_ptr<Steering> /*self*/, Head head, PtzVelocity velocity, Task<> lastMove,
                       Semaphore::Permit permit) {
    const Semaphore::Permit held = std::move(permit); // A parameter might be let go only after `self`.
    const auto halt = [&] { return onThread("the camera's motors", std::bind_front(&PtzHead::halt, head, velocity)); };
    const Result<> stopped = co_await attempt(waitFor(budgets_[Limit::Ptz], [&]() -> Async<> {
        const bool mayOvertake = !lastMove.done();
        const Result<> first = co_await attempt(halt());
        const Result<> moved = (co_await gatherResults(std::vector{lastMove})).front();
        if (isRejectedLogin(first))
            first.value();
        if (!first.ok())
            co_await sleep(pauseBeforeSecondStop, "the next try");
        if (mayOvertake || !first.ok())
            co_await halt();
        if (moved.errorAs<TimeoutError>())
            throw Fault(Fault::Step::Connection, "it never answered the move, and may yet obey it for a moment");
    }));
    if (stopped.ok())
        onMoving_(now() + timeToSettleAfterMove);
    else
        events_.publish(
            event::CameraNote{{camera_.id(), camera_.name},
                              "the camera did not confirm that it has stopped moving: " + explain(stopped.error())});
}

Async<> Steering::recall(QString token) {
    const Semaphore::Permit permit = co_await motors_.acquire();
    const Head head = co_await findHead();
    onMoving_(now() + timeToReachPreset + timeToSettleAfterMove);
    co_await tell(shared_from_this(), std::bind_front(&PtzHead::goTo, head, token));
}

Async<std::vector<PtzPreset>> Steering::presets() {
    const Head head = co_await findHead();
    co_return co_await timeout(
        budgets_[Limit::Onvif],
        onThread("the camera's presets", [head](const std::stop_token& stop) { return head->presets(stop); }));
}

} // namespace watchpost
