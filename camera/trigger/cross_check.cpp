#include "camera/trigger/cross_check.h"

namespace watchpost {

void CrossCheck::noteReporting(TimePoint now) {
    reportedAt_ = now;
    missedMotion_.reset();
    isDeaf_ = false;
}

Intervals CrossCheck::check(const Picture& picture, TimePoint now) {
    unexplained_.add(picture.changed);
    for (const Intervals* compared : {&picture.alike, &picture.changed})
        comparedTo_ = compared->empty() ? comparedTo_ : std::max(comparedTo_, compared->back().to);

    if (!unexplained_.empty() && isReported(unexplained_.back())) {
        unexplained_ = {};
    } else if (!unexplained_.empty() && now >= unexplained_.front().to + timeToReport) {
        doubted_.add({unexplained_.front().from, now});
        unexplained_ = {};
        suspiciousUntil_ = lookUntil_ = now + secondLook;
    }

    if (now < suspiciousUntil_ && !missedMotion_ && !picture.moved.empty() && !isReported(picture.moved.front()))
        missedMotion_ = picture.moved.front();
    isDeaf_ = missedMotion_ && now >= missedMotion_->from + timeToReport;

    TimePoint checkedTo = std::max(comparedTo_, now - longestWait);
    if (!unexplained_.empty())
        checkedTo = std::min(checkedTo, unexplained_.front().from);
    const Intervals checked = heard_.within({{TimePoint(), checkedTo}});
    heard_ = heard_.without(checked);
    doubted_.dropBefore(now - 1min);
    return isDeaf_ ? Intervals() : checked.without(doubted_);
}

} // namespace watchpost
