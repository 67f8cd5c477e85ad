#include "camera/history/journal.h"

#include "camera/contract/wire_forms.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsaved = 10'000;
/// Motion that goes on for longer than this before or after a visitor is not the visitor's.
constexpr Duration longestAroundVisit = 10s;
constexpr Duration timeToFindVisitor = 2s;

bool mayHideObject(const Activity& activity) {
    return activity.source == Activity::Source::Unidentified || activity.source == Activity::Source::Doubt;
}

/// Whether an activity adds to an event's description. Tracks and places are stored with their visit instead.
bool describes(const Activity& activity) {
    return activity.isFromOutside() || activity.source == Activity::Source::Object || mayHideObject(activity);
}

void describe(StoredEvent& event, const Activity& activity) {
    if (!describes(activity))
        return;
    if (!activity.label.isEmpty() && !event.labels.contains(activity.label))
        event.labels << activity.label;
    if (activity.source == Activity::Source::Command)
        event.raisedBy = activity.text;
    if (activity.source == Activity::Source::Unidentified)
        event.nearMiss = "objects could not be looked for, since " + activity.text;
    if (activity.source == Activity::Source::Doubt)
        event.nearMiss = "something moved like a visitor, and the model could not name it";
    event.isUnidentified |= mayHideObject(activity);
}

} // namespace

Journal::Journal(Archive& archive, const EventBus& events) : archive_(archive), activities_(events.activities) {
    events.on<event::ActivityBegan>(this, std::bind_front(&Journal::noteBegun, this));
    events.on<event::ActivityEnded>(this, std::bind_front(&Journal::noteEnded, this));
    events.on<event::AlertDecided>(this, [this](const auto& decided) {
        if (unsavedOutcomes_.size() < mostUnsaved)
            unsavedOutcomes_.push_back({decided.cameraId, decided.time, decided.alert, decided.outcome});
    });
    events.on<event::NearlyFound>(this, [this](const auto& miss) {
        amend(miss.camera.id, [&](StoredEvent& motion) {
            if (!motion.isUnidentified)
                motion.nearMiss = miss.text;
        });
    });
    events.on<event::MotionSpread>(this, [this](const auto& spread) {
        if (open_.contains(spread.camera.id))
            open_[spread.camera.id].stored.grid.add(spread.grid);
    });
    events.on<event::VisitChanged>(this, [this](const auto& changed) {
        if (unsavedVisits_.size() < mostUnsaved)
            unsavedVisits_[{changed.camera.id, changed.visit.start, changed.visit.track}] = changed.visit;
    });
}

void Journal::noteBegun(const Activity& activity) {
    const QString& cameraId = activity.camera.id;
    if (activity.makesEvent() && !open_.contains(cameraId)) {
        Open& open = open_[cameraId] = {{.camera = cameraId, .start = wallTimeOf(activity.from)}, activity.from};
        for (const Activity& present : activities_.goingOnAt(cameraId)) // Someone who stood still has moved on.
            describe(open.stored, present);
    }
    if (activity.source == Activity::Source::Object)
        beginPartForVisitor(cameraId);
    if (describes(activity))
        amend(cameraId, [&](StoredEvent& motion) { describe(motion, activity); });
}

void Journal::noteEnded(const Activity& activity) {
    const auto open = open_.find(activity.camera.id);
    if (open == open_.end())
        return;
    const std::vector<Activity> remaining = activities_.goingOnAt(activity.camera.id);
    if (std::ranges::none_of(remaining, &Activity::makesEvent)) {
        close(open->second, std::max(*activity.to, open->second.since));
        open_.erase(open);
    } else if (activity.source == Activity::Source::Object &&
               std::ranges::count(remaining, Activity::Source::Object, &Activity::source) == 0) {
        open->second.emptySince = activity.to;
    }
}

void Journal::close(const Open& open, TimePoint end) {
    latest_[open.stored.camera] = open.until(end);
    if (closed_.size() < mostUnsaved)
        closed_.push_back(open.until(end));
}

void Journal::split(Open& open, TimePoint time) {
    close(open, time);
    open = {{open.stored.camera, open.until(time).end}, time};
    for (const Activity& present : activities_.goingOnAt(open.stored.camera)) {
        if (mayHideObject(present))
            describe(open.stored, present);
    }
}

void Journal::beginPartForVisitor(const QString& cameraId) {
    const auto found = open_.find(cameraId);
    if (found == open_.end())
        return;
    Open& open = found->second;
    if (open.emptySince)
        split(open, std::max(*open.emptySince, now() - timeToFindVisitor));
    else if (open.stored.labels.isEmpty() && now() - open.since > longestAroundVisit)
        split(open, now() - timeToFindVisitor);
}

void Journal::amend(const QString& cameraId, const std::function<void(StoredEvent&)>& change) {
    if (open_.contains(cameraId)) {
        change(open_[cameraId].stored);
    } else if (latest_.contains(cameraId) && closed_.size() < mostUnsaved) {
        change(latest_[cameraId]);
        closed_.push_back(latest_[cameraId]);
    }
}

StoredEvent Journal::Open::until(TimePoint end) const {
    StoredEvent whole = stored;
    whole.end = stored.start + toMilliseconds(end - since);
    return whole;
}

Async<> Journal::save() {
    const Semaphore::Permit permit = co_await saving_.acquire();
    co_await saveEvents();
    co_await saveVisits();
    co_await saveOutcomes();
}

Async<> Journal::saveEvents() {
    for (auto& [cameraId, open] : open_) {
        if (open.emptySince && now() - *open.emptySince > longestAroundVisit)
            split(open, *open.emptySince);
    }
    std::vector<StoredEvent> all = std::exchange(closed_, {});
    auto keepUnsaved =
        qScopeGuard([this, unsaved = all] { closed_.insert(closed_.begin(), unsaved.begin(), unsaved.end()); });
    for (const auto& [key, going] : open_)
        all.push_back(going.until(now()));
    if (all.empty())
        co_return;
    co_await archive_.use([all](Store& store) { records::saveEvents(store.index, all); });
    keepUnsaved.dismiss();
}

Async<> Journal::saveVisits() {
    if (unsavedVisits_.empty())
        co_return;
    auto visits = std::exchange(unsavedVisits_, {});
    auto keepUnsaved = qScopeGuard([&] { unsavedVisits_.merge(visits); });
    co_await archive_.use([visits](Store& store) {
        std::vector<StoredVisit> rows;
        rows.reserve(visits.size());
        for (const auto& [key, visit] : visits)
            rows.push_back(
                {std::get<0>(key), visit.track, {visit.start, visit.end}, wire::toText(wire::encode(visit))});
        records::saveVisits(store.index, rows);
    });
    keepUnsaved.dismiss();
}

Async<> Journal::saveOutcomes() {
    const std::vector<StoredOutcome> outcomes = unsavedOutcomes_;
    if (outcomes.empty())
        co_return;
    co_await archive_.use([outcomes](Store& store) { records::saveOutcomes(store.index, outcomes); });
    unsavedOutcomes_.erase(unsavedOutcomes_.begin(), unsavedOutcomes_.begin() + std::ssize(outcomes));
}

} // namespace watchpost
