#include "camera/trigger/own_events.h"

#include <QScopeGuard>

namespace watchpost {

OwnEvents::OwnEvents(Parts parts) : parts_(std::move(parts)), subscription_(parts_.camera, parts_.budgets) {
    subscription_.onReports = std::bind_front(&OwnEvents::take, this);
    subscription_.onDown = std::bind_front(&OwnEvents::noteDown, this);
    subscription_.onEnded = [this] { state_ = state_ == State::Up ? State::Starting : state_; };
}

Async<> OwnEvents::run() {
    const auto forget = qScopeGuard([this] {
        state_ = State::Starting;
        problem_.clear();
        states_ = {};
    });
    co_await subscription_.run();
}

void OwnEvents::configure() {
    const auto deviceOf = [](const CameraSettings& one) { return std::tie(one.onvifUrl, one.onvifProfile); };
    if (deviceOf(parts_.camera) != deviceOf(subscribed_)) {
        subscription_.hasMotors.reset();
        subscription_.restart();
    }
    subscribed_ = parts_.camera;
}

void OwnEvents::take(const std::vector<CameraReport>& reports, Interval heard) {
    for (const CameraReport& report : reports) {
        if (!isSteered_ || report.state == CameraReport::State::Off)
            states_.take(report, now());
    }
    heard_.add(heard);
    if (state_ != State::Up)
        parts_.events.publish(event::SubscriptionUp{camera()});
    state_ = State::Up;
    problem_.clear();
    update(isSteered_);
    parts_.onChange();
}

void OwnEvents::noteDown(const QString& reason) {
    if (problem_ != reason)
        parts_.events.publish(event::SubscriptionDown{camera(), reason});
    state_ = State::Down;
    problem_ = reason;
    parts_.onChange();
}

OutsideEvents::Raised OwnEvents::eventOf(const ReportedStates::Activity& activity) const {
    return {false, activity.text, parts_.camera.objects.contains(activity.label) ? activity.label : QString()};
}

void OwnEvents::update(bool isSteered) {
    isSteered_ = isSteered;
    std::vector<OutsideEvents::Raised> raised;
    std::ranges::transform(states_.activities(now()), std::back_inserter(raised),
                           std::bind_front(&OwnEvents::eventOf, this));
    for (const OutsideEvents::Raised& earlier : raised_) {
        if (std::ranges::count(raised, earlier) == 0)
            parts_.outside.lower(earlier);
    }
    raised_ = raised;
    for (const OutsideEvents::Raised& one : raised)
        parts_.outside.raise(one, ReportedStates::activityLapses);
}

} // namespace watchpost
