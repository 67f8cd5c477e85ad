#include "camera/alert/heartbeat.h"

#include "camera/alert/webhook.h"
#include "core/finally.h"
#include "core/thread.h"

namespace watchpost {

Heartbeat::Heartbeat(const Settings& settings, EventBus& events, Budgets& budgets)
    : settings_(settings), events_(events), budgets_(budgets) {
    events.on<event::ConditionChanged>(this, [this](const auto& change) {
        if (change.condition.isOutage())
            recording_.erase(change.camera.id);
        else
            recording_.insert(change.camera.id);
        changed_.notifyAll();
    });
    events.on<event::CameraBlind>(this, [this](const auto& blind) { blind_[blind.camera.id] = blind.camera.name; });
    events.on<event::CameraClear>(this, [this](const auto& clear) {
        blind_.erase(clear.camera.id);
        changed_.notifyAll();
    });
}

std::optional<QString> Heartbeat::cameraInTrouble() const {
    for (const CameraSettings& camera : settings_.cameras) {
        const auto blind = blind_.find(camera.id());
        if (camera.isRecorded() && !recording_.contains(camera.id()))
            return camera.name + " is not being recorded";
        // A renamed camera has new workers, which tell of any blindness afresh.
        if (camera.isRecorded() && blind != blind_.end() && blind->second == camera.name)
            return camera.name + " cannot see";
    }
    return std::nullopt;
}

QString Heartbeat::problem() const {
    if (settings_.heartbeat.url.isEmpty())
        return {};
    const auto camera = cameraInTrouble();
    return camera ? "held back, because " + *camera : failure_;
}

Async<Receipt> Heartbeat::call(QString url) {
    return waitFor(budgets_[Limit::Heartbeat], onThread("the monitor", std::bind_front(&callHeartbeat, url)));
}

Async<> Heartbeat::run() {
    constexpr Duration retryAfter = 15s; // healthchecks.io counts five calls a minute at most.
    for (std::optional<TimePoint> last; true;) {
        while (settings_.heartbeat.url.isEmpty() || cameraInTrouble())
            co_await changed_.wait("every camera to record");
        const Duration every = settings_.heartbeat.every;
        if (const TimePoint due = last ? *last + (failure_.isEmpty() ? every : std::min(every, retryAfter)) : now();
            due > now()) {
            co_await changed_.waitUntil(due, "its next call");
            continue;
        }
        last = now();
        const Result<Receipt> called = co_await attempt(call(settings_.heartbeat.url));
        const QString failure = called.ok() ? QString() : explain(called.error());
        if (failure_ != failure && !called.ok())
            events_.publish(event::AlertFailed{"heartbeat", failure});
        failure_ = failure;
    }
}

} // namespace watchpost
