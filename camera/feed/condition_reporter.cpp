#include "camera/feed/condition_reporter.h"

#include "core/runtime.h"

namespace watchpost {

event::ConditionChanged ConditionReporter::conditionOf(const Facts& facts) const {
    const bool records = facts.mode != Recording::Off && !facts.paused;
    const auto condition = [&](Coverage state, OutageKind trouble, const QString& reason) {
        return event::ConditionChanged{
            camera_, {.state = state, .trouble = trouble, .missed = records, .reason = reason}, now()};
    };
    const auto loss = [&](const FeedStatus& feed, OutageKind trouble, const QString& reason) {
        event::ConditionChanged lost =
            condition(trouble == OutageKind::Computer ? Coverage::Fault : Coverage::Lost, trouble, reason);
        // An outage begins at the last frame. A new reason within it begins when it was found.
        const bool goesOn = told_ && (told_->state == Coverage::Lost || told_->trouble == OutageKind::Computer) &&
                            (told_->trouble == OutageKind::MainStream) == (trouble == OutageKind::MainStream);
        lost.since = goesOn ? feed.lostAt : feed.lastFrame;
        lost.cancellation = feed.cancellation;
        return lost;
    };
    if (!facts.paused && !facts.watched.reason.isEmpty())
        return loss(facts.watched, facts.watched.trouble, facts.watched.reason);
    if (!records)
        return condition(Coverage::Off, OutageKind::None, {});
    const bool awaitsMain = facts.main.state == FeedStatus::State::Connecting && facts.main.reason.isEmpty();
    if (!facts.watched.live() || awaitsMain)
        return condition(Coverage::NotRunning, OutageKind::Starting, "Watchpost was connecting to the camera");
    if (!facts.writingProblem.isEmpty())
        return condition(Coverage::Fault, facts.writingTrouble, facts.writingProblem);
    // A main stream may fail a little before its sub-stream, or come back a little later, with no trouble of its own.
    const bool isMainDown = !facts.main.reason.isEmpty() && facts.main.state != FeedStatus::State::Stopped;
    if (isMainDown || !facts.mainProblem.isEmpty()) {
        const QString& reason = isMainDown ? facts.main.reason : facts.mainProblem;
        event::ConditionChanged lost = loss(facts.main, OutageKind::MainStream, "main stream: " + reason);
        if (!told_ || (told_->state != Coverage::Idle && told_->trouble != OutageKind::MainStream))
            lost.since = now(); // The time until now has its own reason.
        return lost;
    }
    return condition(Coverage::Idle, OutageKind::None, {});
}

void ConditionReporter::review(const Facts& facts) {
    const event::ConditionChanged change = conditionOf(facts);
    if (told_ != change.condition) {
        told_ = change.condition;
        events_.publish(change);
    }
}

} // namespace watchpost
