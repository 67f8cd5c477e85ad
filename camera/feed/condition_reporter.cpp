#include "camera/feed/condition_reporter.h"

#include "core/runtime.h"

namespace watchpost {

event::ConditionChanged ConditionReporter::conditionOf(const Facts& facts) const {
    const bool records = facts.mode != Recording::Off && !facts.paused;
    const auto condition = [&](Coverage state, Trouble trouble, const QString& reason) {
        return event::ConditionChanged{
            camera_, {.state = state, .trouble = trouble, .missed = records, .reason = reason}, now()};
    };
    const auto loss = [&](const FeedStatus& feed, Trouble trouble, const QString& reason) {
        event::ConditionChanged lost =
            condition(trouble == Trouble::Computer ? Coverage::Fault : Coverage::Lost, trouble, reason);
        // An outage begins at the last frame. A new reason within it begins when it was found.
        const bool goesOn = told_ && (told_->state == Coverage::Lost || told_->trouble == Trouble::Computer) &&
                            (told_->trouble == Trouble::MainStream) == (trouble == Trouble::MainStream);
        lost.since = goesOn ? feed.lostAt : feed.lastFrame;
        lost.cancellation = feed.cancellation;
        return lost;
    };
    if (!facts.paused && !facts.watched.reason.isEmpty())
        return loss(facts.watched, facts.watched.trouble, facts.watched.reason);
    if (!records)
        return condition(Coverage::Off, Trouble::None, {});
    if (!facts.watched.live())
        return condition(Coverage::NotRunning, Trouble::Starting, "Watchpost was connecting to the camera");
    if (!facts.writingProblem.isEmpty())
        return condition(Coverage::Fault, facts.writingTrouble, facts.writingProblem);
    if (!facts.mainProblem.isEmpty())
        return loss(facts.main, Trouble::MainStream, "main stream: " + facts.mainProblem);
    return condition(Coverage::Idle, Trouble::None, {});
}

void ConditionReporter::review(const Facts& facts) {
    const event::ConditionChanged change = conditionOf(facts);
    if (told_ != change.condition) {
        told_ = change.condition;
        events_.publish(change);
    }
}

} // namespace watchpost
