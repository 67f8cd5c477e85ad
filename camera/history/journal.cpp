#include "camera/history/journal.h"

#include "camera/contract/wire_forms.h"
#include "camera/storage/clip_cut.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsaved = 10'000;
/// Motion that goes on for longer than this before or after a visitor is not the visitor's.
constexpr Duration longestAroundVisit = 10s;
constexpr Duration timeToFindVisitor = 2s;

} // namespace

Journal::Journal(Archive& archive, const EventBus& events) : archive_(archive) {
    events.on<event::MotionStarted>(this, [this](const auto& motion) { begin(motion.camera.id, motion.ago); });
    events.on<event::MotionEnded>(this, [this](const auto& motion) { end(motion.camera.id, motion.ago); });
    events.on<event::TriggerStarted>(this, [this](const auto& trigger) {
        begin(trigger.camera.id, 0s);
        amend(trigger.camera.id, [&](StoredMotion& motion) {
            if (!trigger.label.isEmpty() && !motion.labels.contains(trigger.label))
                motion.labels << trigger.label;
            if (trigger.byCommand)
                motion.raisedBy = trigger.text;
        });
    });
    events.on<event::TriggerEnded>(this, [this](const auto& trigger) { end(trigger.camera.id, 0s); });
    events.on<event::AlertDecided>(this, [this](const auto& decided) {
        if (unsavedOutcomes_.size() < mostUnsaved)
            unsavedOutcomes_.push_back({decided.cameraId, decided.time, decided.alert, decided.outcome});
    });
    events.on<event::ObjectStarted>(this,
                                    [this](const auto& object) { noteObjectStart(object.camera.id, object.label); });
    events.on<event::ObjectEnded>(this, [this](const auto& object) { noteObjectEnd(object.camera.id, object.label); });
    events.on<event::NearlyFound>(this, [this](const auto& miss) {
        amend(miss.camera.id, [&](StoredMotion& motion) {
            if (!motion.nearMiss.startsWith(notLookedAt))
                motion.nearMiss = miss.text;
        });
    });
    events.on<event::DetectionFailed>(this, [this](const auto& failure) {
        amend(failure.camera.id,
              [&](StoredMotion& motion) { motion.nearMiss = notLookedAt + (", since " + failure.reason); });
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

void Journal::begin(const QString& cameraId, Duration ago) {
    const std::set<QString>& present = presentLabels_[cameraId]; // Someone who stood still has moved on.
    const StoredMotion stored{
        .camera = cameraId, .start = wallTimeNow() - toMilliseconds(ago), .labels = {present.begin(), present.end()}};
    ++open_.try_emplace(cameraId, Open{stored, now() - ago}).first->second.reasons;
}

void Journal::end(const QString& cameraId, Duration ago) {
    const auto open = open_.find(cameraId);
    if (open == open_.end())
        return;
    --open->second.reasons;
    if (open->second.reasons == 0) {
        close(open->second, std::max(now() - ago, open->second.since));
        open_.erase(open);
    }
}

void Journal::close(const Open& open, TimePoint end) {
    latest_[open.stored.camera] = open.until(end);
    if (closed_.size() < mostUnsaved)
        closed_.push_back(open.until(end));
}

void Journal::split(Open& open, TimePoint time) {
    close(open, time);
    open = {{open.stored.camera, open.until(time).end}, time, {}, open.reasons};
}

void Journal::noteObjectStart(const QString& cameraId, const QString& label) {
    if (const auto found = open_.find(cameraId); found != open_.end()) {
        Open& open = found->second;
        if (open.emptySince)
            split(open, std::max(*open.emptySince, now() - timeToFindVisitor));
        else if (open.stored.labels.isEmpty() && now() - open.since > longestAroundVisit)
            split(open, now() - timeToFindVisitor);
    }
    presentLabels_[cameraId].insert(label);
    amend(cameraId, [&](StoredMotion& motion) {
        if (!motion.labels.contains(label))
            motion.labels << label;
    });
}

void Journal::noteObjectEnd(const QString& cameraId, const QString& label) {
    presentLabels_[cameraId].erase(label);
    if (open_.contains(cameraId) && presentLabels_[cameraId].empty())
        open_[cameraId].emptySince = now();
}

void Journal::amend(const QString& cameraId, const std::function<void(StoredMotion&)>& change) {
    if (open_.contains(cameraId)) {
        change(open_[cameraId].stored);
    } else if (latest_.contains(cameraId) && closed_.size() < mostUnsaved) {
        change(latest_[cameraId]);
        closed_.push_back(latest_[cameraId]);
    }
}

StoredMotion Journal::Open::until(TimePoint end) const {
    StoredMotion whole = stored;
    whole.end = stored.start + toMilliseconds(end - since);
    return whole;
}

Async<> Journal::save() {
    const Semaphore::Permit permit = co_await saving_.acquire();
    co_await saveMotions();
    co_await saveVisits();
    co_await saveOutcomes();
}

Async<> Journal::saveMotions() {
    for (auto& [cameraId, open] : open_) {
        if (open.emptySince && now() - *open.emptySince > longestAroundVisit)
            split(open, *open.emptySince);
    }
    std::vector<StoredMotion> all = std::exchange(closed_, {});
    auto keepUnsaved =
        qScopeGuard([this, unsaved = all] { closed_.insert(closed_.begin(), unsaved.begin(), unsaved.end()); });
    for (const auto& [key, going] : open_)
        all.push_back(going.until(now()));
    if (all.empty())
        co_return;
    co_await archive_.use([all](Store& store) { records::saveMotions(store.index, all); });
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
