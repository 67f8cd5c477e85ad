#include "camera/history/outage_ends.h"

#include "core/finally.h"

namespace watchpost {
namespace {

/// A stalled connection may still deliver its backlog, so a loss is counted again after each of these pauses.
constexpr std::array pausesBeforeCounts{3s, 5s, 10s, 20s};
constexpr std::size_t mostDueCounts = 1000;

} // namespace

OutageEnds::OutageEnds(EventBus& events, CountMissed countMissed)
    : events_(events), countMissed_(std::move(countMissed)) {
    events.on<event::CameraLost>(this,
                                 [this](const auto& loss) { lostSince_.try_emplace(loss.camera.id, loss.since); });
    events.on<event::CameraStopped>(this, [this](const auto& stop) { lostSince_.erase(stop.camera.id); });
    events.on<event::CameraLive>(this, [this](const auto& live) { noteBack(live.camera); });
}

void OutageEnds::noteBack(const CameraRef& camera) {
    const auto lost = lostSince_.extract(camera.id);
    if (!lost)
        return;
    const event::OutageEnded outage{camera, ++lastOutage_, now() - lost.mapped()};
    if (due_.size() < mostDueCounts)
        due_.emplace(now() + pausesBeforeCounts.front(), Count{outage, {wallTimeOf(lost.mapped()), wallTimeNow()}});
    changed_.notifyAll();
    events_.publish(outage);
}

Async<> OutageEnds::run() {
    while (true) {
        if (due_.empty() || due_.begin()->first > now()) {
            co_await changed_.waitUntil(due_.empty() ? TimePoint::max() : due_.begin()->first, "an outage to end");
            continue;
        }
        Count count = due_.extract(due_.begin()).mapped();
        const Result<Milliseconds> missed = co_await attempt(countMissed_(count.outage.camera.id, count.range));
        if (missed.ok() && count.outage.lost != missed.value()) {
            count.outage.lost = missed.value();
            events_.publish(count.outage);
        }
        ++count.countsMade;
        if (count.outage.lost != 0s && count.countsMade < pausesBeforeCounts.size())
            due_.emplace(now() + pausesBeforeCounts.at(count.countsMade), count);
    }
}

} // namespace watchpost
