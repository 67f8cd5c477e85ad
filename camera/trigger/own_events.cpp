#include "camera/trigger/own_events.h"

#include <QScopeGuard>

namespace watchpost {

namespace {

constexpr const char* missesMovement = "the camera has said nothing of movement that its picture shows";
constexpr qsizetype mostUnknownTopics = 20;
/// A camera whose detector is only stricter than ours should not be subscribed to afresh at each movement.
constexpr Duration betweenFreshSubscriptions = 5min;

} // namespace

OwnEvents::OwnEvents(Parts parts) : parts_(std::move(parts)), subscription_(parts_.camera, parts_.budgets) {
    subscription_.onReports = std::bind_front(&OwnEvents::take, this);
    subscription_.onHeard = std::bind_front(&OwnEvents::noteHeard, this);
    subscription_.onDown = std::bind_front(&OwnEvents::noteDown, this);
    subscription_.wantsStates = [this] { return states_.needsConfirming(now()); };
    subscription_.onEnded = [this] {
        state_ = state_ == State::Up ? State::Starting : state_;
        states_.noteInterrupted();
    };
}

Async<> OwnEvents::run() {
    const auto forget = qScopeGuard([this] {
        state_ = State::Starting;
        problem_.clear();
        states_ = {};
        crossCheck_ = {};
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

void OwnEvents::take(const std::vector<CameraReport>& reports) {
    for (const CameraReport& report : reports) {
        if (report.kind == CameraReport::Kind::Unknown) {
            noteUnknown(report);
        } else if (!isSteered_ || report.state == CameraReport::State::Off) {
            if (states_.isNewBesideHeld(report, now())) // The update below then begins a new activity.
                parts_.outside.lower(activityOf(report));
            states_.take(report, now());
        }
    }
    update(isSteered_);
}

void OwnEvents::noteUnknown(const CameraReport& report) {
    if (report.isInitial) // A new subscription is told the state of every topic, and most are not about the picture.
        return;
    crossCheck_.askForSecondLook(now());
    if (unknownTopics_.contains(report.text) || unknownTopics_.size() >= mostUnknownTopics)
        return;
    unknownTopics_ << report.text;
    parts_.events.publish(event::CameraNote{
        camera(), "the camera reports " + report.text +
                      ", which Watchpost does not know, so our own detector looks each time that it does"});
}

void OwnEvents::noteHeard(Interval time) {
    crossCheck_.noteHeard(time);
    if (state_ != State::Up) {
        state_ = State::Up;
        problem_.clear();
        parts_.events.publish(event::SubscriptionUp{camera()});
    }
    parts_.onChange();
}

Intervals OwnEvents::check(const CrossCheck::Picture& picture) {
    const bool wasDeaf = crossCheck_.isDeaf();
    Intervals vouched = crossCheck_.check(picture, now());
    const bool missesMotion = crossCheck_.isDeaf() && (!wasDeaf || !picture.moved.empty());
    if (missesMotion && now() >= nextFreshSubscription_) {
        nextFreshSubscription_ = now() + betweenFreshSubscriptions;
        subscription_.restart();
    }
    if (crossCheck_.isDeaf() && !wasDeaf)
        parts_.events.publish(event::CameraNote{camera(), missesMovement + QString(", so our own detector stands in")});
    return vouched;
}

QString OwnEvents::problem() const { return problem_.isEmpty() && crossCheck_.isDeaf() ? missesMovement : problem_; }

void OwnEvents::noteDown(const QString& reason) {
    if (problem_ != reason)
        parts_.events.publish(event::SubscriptionDown{camera(), reason});
    state_ = State::Down;
    problem_ = reason;
    parts_.onChange();
}

Activity OwnEvents::activityOf(const CameraReport& report) const {
    const bool isWanted = parts_.camera.objects.contains(report.label);
    return {.source = Activity::Source::Camera,
            .label = isWanted ? report.label : QString(),
            .text = report.text,
            .isPlainMotion = report.kind == CameraReport::Kind::Activity && !isWanted};
}

void OwnEvents::update(bool isSteered) {
    isSteered_ = isSteered;
    const std::vector<CameraReport> reports = states_.activities(now());
    if (std::ranges::count(reports, CameraReport::Kind::Activity, &CameraReport::kind) > 0)
        crossCheck_.noteReporting(now());
    for (const Activity& earlier : std::exchange(raised_, {})) {
        if (std::ranges::count(reports, earlier.text, &CameraReport::text) == 0)
            parts_.outside.lower(earlier);
    }
    std::ranges::transform(reports, std::back_inserter(raised_), std::bind_front(&OwnEvents::activityOf, this));
    for (const Activity& one : raised_)
        parts_.outside.raise(one, ReportedStates::activityLapses);
}

} // namespace watchpost
