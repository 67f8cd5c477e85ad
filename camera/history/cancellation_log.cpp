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

auto likenessOf(const LogEntry& entry) {
    // A deadline that moves with progress differs by a few milliseconds each time, so budgets are compared as they
    // read.
    const QString budget = formatDuration(Milliseconds(entry.budgetMs));
    return std::tuple(entry.task, entry.camera, entry.scope, entry.cause, entry.outcome, budget, entry.partOf);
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
    events.on<event::CameraLost>(this, [this](const auto& loss) {
        amend(loss.cancellation, [&](LogEntry& entry) { entry.retryMs = toMilliseconds(loss.retryIn); });
        if (const qint64 entry = entryOf(loss.cancellation); entry != 0)
            outages_.try_emplace(loss.camera.id, Outage{entry, loss.since});
    });
    events.on<event::CameraLive, event::CameraStopped>(this, [this](const auto& end) { noteOutageEnded(end.camera); });
    events.on<event::ConnectionClosed>(this, [this](const auto& closed) {
        amend(closed.cancellation, [&](LogEntry& entry) { entry.cleanupMs += toMilliseconds(closed.took); });
    });
}

void CancellationLog::cancellationEnded(const Cancellation& request) {
    LogEntry entry = LogEntry::of(request);
    if (request.originId == request.id) {
        entry.reached = std::exchange(reachedByOrigin_[request.id], {});
        reachedByOrigin_.erase(request.id);
        if (const TaskNode* task = Runtime::current().runningTask();
            task && ownerOf(*task, WorkerKind::Camera) != entry.camera)
            entry.cameraId = ownerOf(*task, WorkerKind::Camera);
        entryByRequest_[request.id] = add(std::move(entry));
        pictures.plan(entryByRequest_[request.id], history_.laneKeyOf(request.id), request.requestedAt);
        dropOldest(entryByRequest_);
    } else if (QStringList& reached = reachedByOrigin_[request.originId]; reached.size() < mostReached) {
        reached
            << QString("%1: %2 in %3").arg(entry.task, outcomeInWords(entry.outcome), formatDuration(request.cleanup));
        dropOldest(reachedByOrigin_);
    }
}

void CancellationLog::noteFailure(const CameraRef& camera, const char* task, const char* scope, const QString& reason) {
    LogEntry entry = LogEntry::of({.reason = {Cause::Failure, scope},
                                   .task = task,
                                   .tag = camera.name,
                                   .requestedAt = now(),
                                   .outcome = Outcome::Failed});
    entry.reason = reason;
    entry.fellBack = entry.scope == "detection" || entry.scope == LogEntry::ownEvents;
    entry.cameraId = camera.id == camera.name ? QString() : camera.id;
    pictures.plan(add(std::move(entry)), TaskHistory::laneKeyOf(WorkerKind::Camera, camera.id), now());
}

void CancellationLog::noteCrash(Milliseconds away) {
    add(LogEntry::of({.reason = {Cause::Shutdown, LogEntry::crash},
                      .task = "station",
                      .requestedAt = now() - away,
                      .outcome = Outcome::Abandoned}));
}

qint64 CancellationLog::headOf(const LogEntry& entry) const {
    if (entry.scope == LogEntry::modeChange)
        return 0;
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

void CancellationLog::noteOutageEnded(const CameraRef& camera) {
    const auto outage = outages_.extract(camera.id);
    if (outage)
        lastOutages_[camera.id] = outage.mapped().entry;
    if (!outage || !recent_.contains(outage.mapped().entry))
        return;
    LogEntry& entry = recent_[outage.mapped().entry];
    entry.outagesMs << toMilliseconds(now() - outage.mapped().since);
    if (entry.outagesMs.size() > LogEntry::mostOutages)
        entry.outagesMs.removeFirst();
    publish(entry);
}

void CancellationLog::noteShutdown(const ShutdownReport& report) {
    if (report.unfinished.empty())
        return;
    LogEntry entry = LogEntry::of({.reason = {Cause::Shutdown, "shutdown"},
                                   .task = "every worker",
                                   .requestedAt = now() - report.elapsed,
                                   .cleanup = report.elapsed,
                                   .outcome = Outcome::Abandoned});
    for (const std::string& name : report.unfinished)
        entry.reached << QString::fromStdString(name) + ": did not stop";
    add(std::move(entry));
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
    std::erase_if(recent_, [&](const auto& old) {
        return isOld(old.second) &&
               std::ranges::none_of(outages_, [&](const auto& outage) { return outage.second.entry == old.first; });
    });
    const auto same = std::ranges::find_if(
        recent_, [&](const auto& old) { return !isOld(old.second) && likenessOf(old.second) == likenessOf(entry); });
    if (same != recent_.end() && (entry.cause == nameOf(Cause::Deadline) || entry.scope == stallRace ||
                                  entry.scope == newerSeek || entry.scope == clientLeft || entry.fellBack)) {
        entry.id = same->first;
        entry.firstTime = same->second.firstTime;
        entry.repeats = same->second.repeats + 1;
        entry.outagesMs = same->second.outagesMs;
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
