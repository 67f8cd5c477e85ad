#include "camera/onvif/subscription.h"

#include "camera/base/backoff.h"
#include "camera/onvif/pull_point.h"
#include "camera/source/login_retries.h"
#include "camera/source/source.h"
#include "core/finally.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread.h"

#include <QScopeGuard>

namespace watchpost {

namespace {

/// This pace is for a camera that answers at once, though it has nothing to say.
constexpr Duration shortestEmptyPull = 500ms;
constexpr Duration shortestPull = 50ms;
constexpr Duration betweenAsksForStates = 5s;

/// A camera has room for only a few subscriptions. A subscription that is not given back lapses by itself.
Async<> unsubscribe(std::shared_ptr<const PullPoint> point, Duration limit) {
    static_cast<void>(
        co_await attempt(waitFor(infoOf(Limit::Unsubscribe).scope, limit,
                                 onThread("the camera's events", std::bind_front(&PullPoint::unsubscribe, point)))));
}

} // namespace

Async<> Subscription::run() {
    Backoff backoff(1s, 30s);
    LoginRetries logins;
    const auto tryAndWait = [&]() -> Async<> {
        const Result<> ending = co_await attempt(subscribeAndPull());
        if (hasPulled_) {
            backoff.reset();
            logins.noteAccepted(now());
        }
        onDown(explainRequest(ending.error()));
        co_await sleep(isRejectedLogin(ending) ? logins.waitAfterRejection() : backoff.next(), "the next try");
    };
    while (true) {
        co_await taskGroup("events", [&](TaskGroup& group) -> Async<> {
            try_ = group.spawn("subscription", tryAndWait());
            co_return;
        });
    }
}

void Subscription::restart() { try_.cancel({Cause::User, "a new subscription"}); }

Async<> Subscription::subscribeAndPull() {
    hasPulled_ = false;
    const auto subscribe = [camera = camera_,
                            lifetime = budgets_[Limit::Subscription].limit()](const std::stop_token& stop) {
        return std::make_shared<const PullPoint>(loggedInAddress(camera, Address::ofWeb(camera.onvifUrl)),
                                                 camera.access.certificatePin, camera.onvifProfile, lifetime, stop);
    };
    const Point point = co_await timeout(budgets_[Limit::Onvif], onThread("the camera's events", subscribe));
    hasMotors = point->hasMotors();

    Timeout lease(budgets_[Limit::Subscription]);
    co_await finally(
        [&]() -> Async<> { co_await lease.run(keepPulling(point, lease)); },
        [&] { return shield(spawnShielded("unsubscribe", unsubscribe(point, budgets_[Limit::Unsubscribe].limit()))); });
}

Async<> Subscription::keepPulling(Point point, Timeout& lease) {
    const auto tellOfEnd = qScopeGuard([this] { onEnded(); });
    bool reportsActivity = point->listsActivity();
    Duration lifetime = point->firstLifetime();
    TimePoint renewedAt = now();
    TimePoint nextAskForStates = now();
    for (TimePoint heardTo = now(); true;) {
        if (now() >= nextAskForStates && wantsStates()) {
            nextAskForStates = now() + betweenAsksForStates;
            co_await askForStates(point);
        }
        const TimePoint askedAt = now();
        const std::vector<CameraReport> reports = co_await timeout(
            budgets_[Limit::Pull], onThread("the camera's events", std::bind_front(&PullPoint::pull, point, pullWait)));
        hasPulled_ = true;
        reportsActivity |= std::ranges::count(reports, CameraReport::Kind::Activity, &CameraReport::kind) > 0;
        onReports(reports);
        if (reportsActivity)
            onHeard({heardTo, now()});
        else
            onDown("it offers no event of motion; switch on its detector");
        heardTo = now();

        // By the standard a pull keeps the subscription alive, but many cameras count only a renewal.
        lease.reschedule(now() + budgets_[Limit::Subscription].limit());
        if (now() + pullWait - renewedAt > lifetime / 2) {
            renewedAt = now();
            lifetime = co_await renew(point, lifetime);
        }
        co_await sleepUntil(askedAt + (reports.empty() ? shortestEmptyPull : shortestPull), "the next pull");
    }
}

/// Many cameras refuse this request. Their states then lapse, and our own detector looks.
Async<> Subscription::askForStates(Point point) {
    static_cast<void>(co_await attempt(waitFor(
        budgets_[Limit::Renew], onThread("the camera's events", std::bind_front(&PullPoint::synchronize, point)))));
}

/// If the camera refuses a renewal, the next pull shows whether that matters.
Async<Duration> Subscription::renew(Point point, Duration lifetime) {
    const Result<Duration> granted = co_await attempt(
        waitFor(budgets_[Limit::Renew],
                onThread("the camera's events",
                         std::bind_front(&PullPoint::renew, point, budgets_[Limit::Subscription].limit()))));
    co_return granted.ok() ? granted.value() : lifetime;
}

} // namespace watchpost
