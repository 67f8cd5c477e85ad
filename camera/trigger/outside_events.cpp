#include "camera/trigger/outside_events.h"

#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {

namespace {

/// The camera's plain motion is no reason to record where only objects are kept.
Trigger::Source sourceOf(const OutsideEvents::Raised& what) {
    return what.byCommand || !what.label.isEmpty() || what.text == "tampering" ? Trigger::Source::Outside
                                                                               : Trigger::Source::Motion;
}

} // namespace

Async<> OutsideEvents::run() {
    const auto forgetUntold = qScopeGuard([this] { open_.clear(); });
    co_await taskGroup("triggers", [this](TaskGroup& group) -> Async<> {
        while (group.open()) {
            for (const auto& open : open_) {
                if (!open->hasTask)
                    group.spawn(open->what.byCommand ? "commanded event" : "the camera's event", tellOf(open));
                open->hasTask = true;
            }
            co_await changed_.wait("a trigger");
        }
    });
}

bool OutsideEvents::raise(const Raised& what, Duration length) {
    if (const auto same = std::ranges::find(open_, what, &Open::what); same != open_.end()) {
        (*same)->until = std::max((*same)->until, now() + length);
        return true;
    }
    if (open_.size() >= mostAtOnce)
        return false;
    open_.push_back(std::make_shared<Open>(Open{what, now(), now() + length}));
    changed_.notifyAll();
    onRaised();
    return true;
}

void OutsideEvents::lower(const Raised& what) {
    if (const auto same = std::ranges::find(open_, what, &Open::what); same != open_.end())
        (*same)->until = now();
}

Async<> OutsideEvents::tellOf(std::shared_ptr<Open> open) {
    constexpr Duration longestNap = 250ms;
    const Raised& what = open->what;
    events_.publish(event::TriggerStarted{camera_, what.byCommand, what.text, what.label});
    const bool tellsOfObject = tellsOfObjects && !what.label.isEmpty();
    if (tellsOfObject)
        events_.publish(event::ObjectStarted{camera_, what.label});
    const auto tellOfEnd = qScopeGuard([&] {
        if (tellsOfObject)
            events_.publish(event::ObjectEnded{camera_, what.label});
        ended_.push_back({sourceOf(what), {open->handedOverTo, now()}});
        std::erase(open_, open);
        events_.publish(event::TriggerEnded{camera_, what.byCommand, what.text});
    });
    co_await snapshots_.takeOfMotion(now());
    while (now() < open->until)
        co_await sleepUntil(std::min(open->until, now() + longestNap), "the event to end");
}

std::vector<Trigger> OutsideEvents::takeTriggers() {
    std::vector<Trigger> triggers = std::exchange(ended_, {});
    for (const auto& open : open_) {
        triggers.push_back({sourceOf(open->what), {open->handedOverTo, now()}});
        open->handedOverTo = now();
    }
    return triggers;
}

} // namespace watchpost
