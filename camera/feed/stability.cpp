#include "camera/feed/stability.h"

#include "camera/base/fault.h"

namespace watchpost {

void Stability::noteLost(TimePoint lastFrame, TimePoint now) {
    if (!live_)
        return;
    live_ = false;
    outages_.push_back({std::min(lastFrame, now)});
    while (outages_.size() > 1 && outages_.front().from < now - window)
        outages_.pop_front();
    judge(now);
}

void Stability::noteLive(TimePoint now) {
    if (!live_ && !outages_.empty())
        outages_.back().to = now;
    live_ = true;
}

void Stability::judge(TimePoint now) {
    if (unstable_ || outages_.size() < fewestOutages)
        return;
    Duration lost{};
    for (const Outage& outage : outages_)
        lost += outage.to.value_or(now) - outage.from;
    const Duration period = now - outages_.front().from;
    const double share = toSeconds(lost) / std::max(toSeconds(period), 0.001);
    if (share >= smallestShare)
        unstable_ = {outages_.front().from,
                     QString("it was lost %1 times in %2, and gave no video for %3% of that time")
                         .arg(outages_.size())
                         .arg(formatDuration(period))
                         .arg(qRound(100 * share))};
}

void Stability::notePassed(TimePoint now) {
    if (!unstable_ || !live_)
        return;
    Duration needed = shortestSteadyTime;
    for (std::size_t next = 1; next < outages_.size(); ++next)
        needed = std::max(needed, 3 * (outages_[next].from - outages_[next - 1].to.value_or(now)));
    if (now - outages_.back().to.value_or(now) >= needed) {
        unstable_.reset();
        outages_.clear();
    }
}

} // namespace watchpost
