#include "camera/trigger/outside_events.h"

#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {

namespace {

Trigger triggerOf(const Activity& activity, Interval during) {
    return {activity.isPlainMotion ? Trigger::Source::Motion : Trigger::Source::Outside, during};
}

} // namespace

OutsideEvents::OutsideEvents(CameraRef camera, Snapshots& snapshots, EventBus& events)
    : camera_(std::move(camera)), snapshots_(snapshots), events_(events) {
    events.on<event::ActivityBegan>(this, std::bind_front(&OutsideEvents::noteBegun, this));
    events.on<event::ActivityEnded>(this, std::bind_front(&OutsideEvents::noteEnded, this));
}

void OutsideEvents::noteBegun(const Activity& activity) {
    if (!activity.isFromOutside() || activity.camera.id != camera_.id)
        return;
    followed_[activity.id] = {activity, activity.from};
    changed_.notifyAll();
    onRaised();
}

void OutsideEvents::noteEnded(const Activity& activity) {
    if (const auto followed = followed_.extract(activity.id)) {
        ended_.push_back(triggerOf(activity, {followed.mapped().handedOverTo, *activity.to}));
        changed_.notifyAll();
    }
}

Async<> OutsideEvents::run() {
    const auto endAll = qScopeGuard([this] { raised_.clear(); });
    co_await taskGroup("triggers", [this](TaskGroup& group) -> Async<> {
        while (group.open()) {
            endThoseDue();
            for (auto& [id, followed] : followed_) {
                const bool isCommand = followed.activity.source == Activity::Source::Command;
                if (!followed.hasTask)
                    group.spawn(isCommand ? "commanded event" : "the camera's event", accompany(id));
                followed.hasTask = true;
            }
            co_await changed_.waitUntil(nextEnd(), "a trigger");
        }
    });
}

Async<> OutsideEvents::accompany(qint64 id) {
    co_await snapshots_.takeOfMotion(now());
    while (followed_.contains(id))
        co_await changed_.wait("the event to end");
}

void OutsideEvents::endThoseDue() {
    raised_.remove_if([](const Raised& one) { return one.until <= now(); });
}

TimePoint OutsideEvents::nextEnd() const {
    return raised_.empty() ? TimePoint::max() : std::ranges::min_element(raised_, {}, &Raised::until)->until;
}

OutsideEvents::Raised* OutsideEvents::raisedLike(const Activity& activity) {
    const auto found = std::ranges::find_if(raised_, [&](const Raised& one) {
        return one.activity.source == activity.source && one.activity.text == activity.text;
    });
    return found != raised_.end() ? &*found : nullptr;
}

bool OutsideEvents::raise(Activity activity, Duration length) {
    if (Raised* same = raisedLike(activity)) {
        same->until = std::max(same->until, now() + length);
        return true;
    }
    if (raised_.size() >= mostAtOnce)
        return false;
    activity.camera = camera_;
    Raised& raised = raised_.emplace_back(activity, now() + length);
    raised.ongoing = events_.activities.begin(activity);
    if (tellsOfObjects && !activity.label.isEmpty())
        raised.object =
            events_.activities.begin({.camera = camera_, .source = Activity::Source::Object, .label = activity.label});
    return true;
}

void OutsideEvents::lower(const Activity& activity) {
    const Raised* same = raisedLike(activity);
    raised_.remove_if([same](const Raised& one) { return &one == same; });
}

std::vector<Trigger> OutsideEvents::takeTriggers() {
    std::vector<Trigger> triggers = std::exchange(ended_, {});
    for (auto& [id, followed] : followed_)
        triggers.push_back(triggerOf(followed.activity, {std::exchange(followed.handedOverTo, now()), now()}));
    return triggers;
}

} // namespace watchpost
