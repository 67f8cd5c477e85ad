#include "camera/history/cancellation_log.h"

#include "camera/base/fault.h"
#include "camera/model/roles.h"
#include "camera/storage/records.h"
#include "core/finally.h"

#include <QJsonDocument>
#include <QSet>

namespace watchpost {
namespace {

constexpr WallTime foldWithinMs = 120'000;
constexpr std::size_t mostInMemory = 2000;
constexpr qsizetype mostReached = 1000;

template <class Map>
void dropOldest(Map& map) {
    if (map.size() > mostInMemory)
        map.erase(map.begin());
}

const TaskNode* uplinkAbove(const TaskNode* task) {
    while (task && kindOf(*task) != WorkerKind::Uplink)
        task = task->parent();
    return task;
}

auto likenessOf(const LogEntry& entry) {
    // A deadline that moves with progress differs by a few milliseconds each time, so budgets are compared as they
    // read.
    const QString budget = formatDuration(Milliseconds(entry.budgetMs));
    return std::tuple(entry.task, entry.camera, entry.scope, entry.cause, entry.outcome, budget, entry.partOf,
                      entry.uplinkWorker);
}

} // namespace

CancellationLog::CancellationLog(Archive& archive, const EventBus& events, TaskHistory& history)
    : pictures(archive, history), archive_(archive), history_(history) {
    events.on<event::StationInterrupted>(this, [this](const auto& interruption) {
        if (!interruption.slept)
            noteCrash(interruption.away);
    });
    events.on<event::ModeChanged>(this, [this](const auto& change) {
        LogEntry entry = LogEntry::of({.reason = {Cause::User, LogEntry::modeChange},
                                       .task = "alerts",
                                       .tag = change.quietCamera,
                                       .requestedAt = now(),
                                       .outcome = Outcome::Cancelled});
        entry.reason = change.sentence;
        add(std::move(entry));
    });
    events.on<event::RecordingStopped>(
        this, [this](const auto& stop) { noteFailure(stop.camera, "recorder", "recording", stop.reason); });
    events.on<event::SubscriptionDown>(this, [this](const auto& down) {
        noteFailure(down.camera, "camera events", LogEntry::ownEvents, down.reason);
    });
    events.on<event::ActivityBegan>(this, [this](const Activity& failure) {
        if (failure.source != Activity::Source::Unidentified)
            return;
        amend(failure.cancellation, [](LogEntry& entry) { entry.fellBack = true; });
        if (failure.cancellation == 0)
            noteFailure(failure.camera, "objects", "detection", failure.text);
    });
    events.on<event::CameraLost>(this, std::bind_front(&CancellationLog::noteLoss, this));
    events.on<event::OutageEnded>(this, std::bind_front(&CancellationLog::noteOutcome, this));
    events.on<event::CameraStopped>(this, [this](const auto& stop) { noteStop(stop.camera); });
    events.on<event::UplinkDown>(this, [this](const auto& down) { uplinkTroubles_[down.id].isDown = true; });
    events.on<event::UplinkUp>(this, [this](const auto& up) { noteUplinkUp(up.id); });
    events.on<event::ConnectionClosed>(this, [this](const auto& closed) {
        amend(closed.cancellation, [&](LogEntry& entry) { entry.cleanupMs += toMilliseconds(closed.took); });
    });
}

void CancellationLog::cancellationEnded(const Cancellation& request) {
    LogEntry entry = LogEntry::of(request);
    if (request.originId == request.id) {
        entry.reached = std::exchange(reachedByOrigin_[request.id], {});
        reachedByOrigin_.erase(request.id);
        const TaskNode* task = Runtime::current().runningTask();
        if (task && ownerOf(*task, WorkerKind::Camera) != entry.camera)
            entry.cameraId = ownerOf(*task, WorkerKind::Camera);
        const TaskNode* uplink = request.reason.cause == Cause::Deadline ? uplinkAbove(task) : nullptr;
        entryByRequest_[request.id] = uplink ? addOfUplink(std::move(entry), *uplink) : add(std::move(entry));
        pictures.plan(entryByRequest_[request.id], history_.laneKeyOf(request.id), request.requestedAt);
        dropOldest(entryByRequest_);
    } else if (QStringList& reached = reachedByOrigin_[request.originId]; reached.size() < mostReached) {
        reached
            << QString("%1: %2 in %3").arg(entry.task, outcomeInWords(entry.outcome), formatDuration(request.cleanup));
        dropOldest(reachedByOrigin_);
    }
}

qint64 CancellationLog::noteFailure(const CameraRef& camera, const char* task, const char* scope,
                                    const QString& reason) {
    LogEntry entry = LogEntry::of({.reason = {Cause::Failure, scope},
                                   .task = task,
                                   .tag = camera.name,
                                   .requestedAt = now(),
                                   .outcome = Outcome::Failed});
    entry.reason = reason;
    entry.fellBack = entry.scope == "detection" || entry.scope == LogEntry::ownEvents;
    entry.cameraId = camera.id == camera.name ? QString() : camera.id;
    const qint64 id = add(std::move(entry));
    pictures.plan(id, TaskHistory::laneKeyOf(WorkerKind::Camera, camera.id), now());
    return id;
}

void CancellationLog::noteLoss(const event::CameraLost& loss) {
    amend(loss.cancellation, [&](LogEntry& entry) { entry.retryMs = toMilliseconds(loss.retryIn); });
    if (outages_.contains(loss.camera.id))
        return;
    const qint64 entry = entryOf(loss.cancellation);
    outages_[loss.camera.id] = {
        entry != 0 ? entry : noteFailure(loss.camera, "camera", LogEntry::connection, loss.reason), loss.since};
}

qint64 CancellationLog::addOfUplink(LogEntry entry, const TaskNode& worker) {
    UplinkTrouble& trouble = uplinkTroubles_[worker.role().id];
    const bool goesOn = trouble.entry != 0 && (trouble.isDown || now() - trouble.lastStep < Milliseconds(foldWithinMs));
    const Milliseconds waited(std::max<qint64>(entry.budgetMs, 0));
    entry.uplinkWorker = QString::fromStdString(worker.name());
    entry.partOf = goesOn ? trouble.entry : 0;
    const qint64 id = add(std::move(entry));
    if (!goesOn) {
        trouble.entry = id;
        trouble.since = now() - waited;
    }
    trouble.lastStep = now();
    return id;
}

void CancellationLog::noteUplinkUp(const QString& id) {
    const auto trouble = uplinkTroubles_.extract(id);
    if (const LogEntry* entry = trouble ? addOutage(trouble.mapped().entry, now() - trouble.mapped().since) : nullptr)
        publish(*entry);
}

void CancellationLog::noteCrash(Milliseconds away) {
    add(LogEntry::of({.reason = {Cause::Shutdown, LogEntry::crash},
                      .task = "station",
                      .requestedAt = now() - away,
                      .outcome = Outcome::Abandoned}));
}

qint64 CancellationLog::headOf(const LogEntry& entry) const {
    if (entry.scope == LogEntry::modeChange || !entry.uplinkWorker.isEmpty())
        return entry.partOf;
    if (entry.cause == nameOf(Cause::Shutdown))
        return quit_;
    const QString camera = entry.cameraId.isEmpty() ? entry.camera : entry.cameraId;
    if (const auto outage = outages_.find(camera); outage != outages_.end()) {
        // While a camera fails in the way that it first did, the failures are repeats of the first entry.
        const auto first = recent_.find(outage->second.entry);
        const bool repeatsFirst = first != recent_.end() && likenessOf(first->second) == likenessOf(entry);
        return repeatsFirst ? 0 : outage->second.entry;
    }
    // The loser of a race is cancelled, and an old connection drained, after the camera is back.
    const bool isAftermath = entry.scope == stallRace || entry.scope == infoOf(Limit::Resume).scope;
    return isAftermath && lastOutages_.contains(camera) ? lastOutages_.at(camera) : 0;
}

qint64 CancellationLog::entryOf(std::uint64_t request) const {
    return entryByRequest_.contains(request) ? entryByRequest_.at(request) : 0;
}

LogEntry* CancellationLog::addOutage(qint64 entry, Duration length) {
    if (!recent_.contains(entry))
        return nullptr;
    LogEntry& changed = recent_[entry];
    changed.outagesMs << toMilliseconds(length);
    changed.lostMs << LogEntry::notCounted;
    changed.isGoneAgain = changed.wasStoppedWhileGone = false;
    if (changed.outagesMs.size() > LogEntry::mostOutages) {
        changed.outagesMs.removeFirst();
        changed.lostMs.removeFirst();
    }
    for (auto& [outage, earlier] : uncounted_)
        earlier.laterOutages += earlier.entry == entry ? 1 : 0;
    return &changed;
}

void CancellationLog::noteOutcome(const event::OutageEnded& outcome) {
    if (!outcome.lost) {
        const auto outage = outages_.extract(outcome.camera.id);
        if (const LogEntry* entry = outage ? addOutage(outage.mapped().entry, outcome.length) : nullptr) {
            lastOutages_[outcome.camera.id] = entry->id;
            uncounted_[outcome.outage] = {entry->id};
            dropOldest(uncounted_);
            publish(*entry);
        }
        return;
    }
    const auto counted = uncounted_.find(outcome.outage);
    if (counted == uncounted_.end() || !recent_.contains(counted->second.entry))
        return;
    LogEntry& entry = recent_[counted->second.entry];
    if (const qsizetype place = entry.lostMs.size() - 1 - counted->second.laterOutages; place >= 0) {
        entry.lostMs[place] = toMilliseconds(*outcome.lost);
        publish(entry);
    }
}

void CancellationLog::noteStop(const CameraRef& camera) {
    const auto outage = outages_.extract(camera.id);
    if (LogEntry* entry = outage ? addOutage(outage.mapped().entry, now() - outage.mapped().since) : nullptr) {
        lastOutages_[camera.id] = entry->id;
        entry->wasStoppedWhileGone = true;
        publish(*entry);
    }
}

bool CancellationLog::isInUse(qint64 entry) const {
    const auto isIt = [entry](const auto& keyed) { return keyed.second.entry == entry; };
    const auto isLastOutage = [entry](const auto& keyed) { return keyed.second == entry; };
    return entry == quit_ || std::ranges::any_of(outages_, isIt) || std::ranges::any_of(uplinkTroubles_, isIt) ||
           std::ranges::any_of(lastOutages_, isLastOutage);
}

void CancellationLog::noteShutdown(const ShutdownReport& report, Duration budget) {
    if (!report.unfinished.empty()) {
        LogEntry entry = LogEntry::of({.reason = {Cause::Shutdown, "shutdown"},
                                       .task = "every worker",
                                       .requestedAt = now() - report.elapsed,
                                       .cleanup = report.elapsed,
                                       .outcome = Outcome::Abandoned});
        for (const std::string& name : report.unfinished)
            entry.reached << QString::fromStdString(name) + ": did not stop";
        add(std::move(entry));
    }
    if (const auto first = recent_.find(quit_); first != recent_.end()) {
        first->second.shutdown = {budget, report.elapsed, shutdown_.workers()};
        publish(first->second);
    }
}

void CancellationLog::amend(std::uint64_t request, const std::function<void(LogEntry&)>& change) {
    if (!entryByRequest_.contains(request) || !recent_.contains(entryByRequest_[request]))
        return;
    LogEntry& entry = recent_[entryByRequest_[request]];
    change(entry);
    publish(entry);
}

qint64 CancellationLog::add(LogEntry entry) {
    entry.partOf = headOf(entry);
    const auto isOld = [&](const LogEntry& old) { return std::abs(entry.time - old.time) > foldWithinMs; };
    std::erase_if(recent_, [&](const auto& old) { return isOld(old.second) && !isInUse(old.first); });
    const auto same = std::ranges::find_if(
        recent_, [&](const auto& old) { return !isOld(old.second) && likenessOf(old.second) == likenessOf(entry); });
    if (same != recent_.end() &&
        (entry.cause == nameOf(Cause::Deadline) || entry.scope == stallRace || entry.scope == newerSeek ||
         entry.scope == clientLeft || entry.scope == LogEntry::connection || entry.fellBack)) {
        entry.id = same->first;
        entry.firstTime = same->second.firstTime;
        entry.repeats = same->second.repeats + 1;
        entry.outagesMs = same->second.outagesMs;
        entry.lostMs = same->second.lostMs;
        entry.isGoneAgain = !entry.outagesMs.isEmpty();
    } else {
        // The id comes from the clock, so that ids go on rising after a restart without asking the disk.
        entry.id = lastId_ = std::max(lastId_ + 1, wallTimeNow() * 1000);
    }
    if (entry.cause == nameOf(Cause::Shutdown) && entry.scope != LogEntry::crash && quit_ == 0)
        quit_ = entry.id;
    recent_[entry.id] = entry;
    dropOldest(recent_);
    publish(entry);
    return entry.id;
}

void CancellationLog::publish(const LogEntry& entry) {
    unsaved_[entry.id] = entry;
    dropOldest(unsaved_);
    emit logged(entry);
}

Async<> CancellationLog::save() {
    const auto entries = unsaved_;
    if (entries.empty())
        co_return;
    co_await archive_.use([entries](Store& store) {
        std::map<qint64, QString> texts;
        for (const auto& [id, entry] : entries)
            texts[id] = QJsonDocument(entry.toJson()).toJson(QJsonDocument::Compact);
        records::saveLog(store.index, texts, LogEntry::mostKept);
    });
    std::erase_if(unsaved_, [&](const auto& held) {
        return entries.contains(held.first) && entries.at(held.first).toJson() == held.second.toJson();
    });
}

Async<LogEntries> CancellationLog::load(Settings settings, std::optional<qint64> before) {
    static_cast<void>(co_await attempt(save()));
    co_return co_await archive_.use([settings,
                                     below = before.value_or(std::numeric_limits<qint64>::max())](Store& store) {
        std::map<qint64, LogEntry> entries;
        QSet<QString> words; // Few words differ, and a search reads all entries, so each word is in memory once.
        for (const auto& [id, text] : records::log(store.index, below, LogEntry::perPage)) {
            LogEntry& entry = entries[id] = LogEntry::fromJson(QJsonDocument::fromJson(text.toUtf8()).object());
            if (const CameraSettings* camera =
                    settings.cameraWithId(entry.cameraId.isEmpty() ? entry.camera : entry.cameraId))
                entry.camera = camera->name;
            for (QString* word : {&entry.task, &entry.camera, &entry.scope, &entry.cause, &entry.outcome, &entry.wait})
                *word = *words.insert(*word);
        }
        return entries;
    });
}

} // namespace watchpost
