#include "camera/history/cancellation_log.h"

#include "camera/base/fault.h"
#include "camera/settings/limits.h"
#include "core/finally.h"

#include <QJsonDocument>

namespace watchpost {
namespace {

constexpr WallTime foldWithinMs = 120'000;
constexpr WallTime aftermathMs = 2000;
constexpr std::size_t mostInMemory = 2000;
constexpr qsizetype mostReached = 1000;

template <class Map>
void dropOldest(Map& map) {
    if (map.size() > mostInMemory)
        map.erase(map.begin());
}

auto kindOf(const LogEntry& entry) {
    return std::tie(entry.task, entry.camera, entry.scope, entry.cause, entry.outcome, entry.budgetMs);
}

} // namespace

CancellationLog::CancellationLog(Archive& archive, Events& events) : archive_(archive) {
    events.add(this, [this](const QString& event, const QJsonObject& fields) {
        if (event == "recording.stopped") {
            LogEntry stopped = LogEntry::of({.reason = {Cause::Failure, "recording"},
                                             .task = "recorder",
                                             .tag = fields["camera"].toString(),
                                             .requestedAt = now(),
                                             .outcome = Outcome::Failed});
            stopped.reason = fields["reason"].toString();
            add(std::move(stopped));
        }
        LogEntry* entry = event == "camera.lost" ? justLogged(fields["camera"].toString()) : nullptr;
        if (entry) {
            entry->retryMs = fields["retry_ms"].toInteger();
            publish(*entry);
        }
    });
}

void CancellationLog::cancellationEnded(const Cancellation& request) {
    LogEntry entry = LogEntry::of(request);
    if (request.originId == request.id) {
        entry.reached = std::exchange(reachedByOrigin_[request.id], {});
        reachedByOrigin_.erase(request.id);
        add(std::move(entry));
    } else if (QStringList& reached = reachedByOrigin_[request.originId]; reached.size() < mostReached) {
        reached << QString("%1: %2 in %3").arg(entry.task, outcomeInWords(entry.outcome), spoken(request.cleanup));
        dropOldest(reachedByOrigin_);
    }
}

void CancellationLog::scopeLeft(const Timeout& scope) {
    if (scope.name() != infoOf(Limit::Cleanup).scope)
        return;
    if (LogEntry* entry = justLogged(scope.task()->tag()); entry && entry->task.toStdString() == scope.task()->name()) {
        entry->cleanupMs += toMilliseconds(now() - scope.enteredAt());
        publish(*entry);
    }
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

LogEntry* CancellationLog::justLogged(const QString& camera) {
    LogEntry* newest = nullptr;
    WallTime since = wallTimeNow() - aftermathMs;
    for (auto& [id, entry] : recent_) {
        if (!camera.isEmpty() && entry.camera == camera && entry.time >= since) {
            since = entry.time;
            newest = &entry;
        }
    }
    return newest;
}

void CancellationLog::add(LogEntry entry) {
    std::erase_if(recent_, [&](const auto& old) { return std::abs(entry.time - old.second.time) > foldWithinMs; });
    const auto same =
        std::ranges::find_if(recent_, [&](const auto& old) { return kindOf(old.second) == kindOf(entry); });
    if (same != recent_.end() && (entry.cause == nameOf(Cause::Deadline) || entry.scope == stallRace)) {
        entry.id = same->first;
        entry.firstTime = same->second.firstTime;
        entry.repeats = same->second.repeats + 1;
    } else {
        // From the clock, so that ids go on rising after a restart without asking the disk.
        entry.id = lastId_ = std::max(lastId_ + 1, wallTimeNow() * 1000);
    }
    recent_[entry.id] = entry;
    dropOldest(recent_);
    publish(entry);
}

void CancellationLog::publish(const LogEntry& entry) {
    unsaved_[entry.id] = entry;
    dropOldest(unsaved_);

    onEntry(entry);
}

Async<> CancellationLog::save() {
    const auto entries = unsaved_;
    if (entries.empty())
        co_return;
    co_await archive_.use([entries](Store& store) {
        store.withIndex([&](Database& index) {
            index.transaction([&] {
                for (const auto& [id, entry] : entries)
                    index.run("INSERT OR REPLACE INTO cancellations VALUES (?, ?)",
                              {id, QString(QJsonDocument(entry.toJson()).toJson(QJsonDocument::Compact))});
                index.run("DELETE FROM cancellations WHERE id <="
                          " (SELECT id FROM cancellations ORDER BY id DESC LIMIT 1 OFFSET ?)",
                          {mostEntries});
            });
        });
    });
    std::erase_if(unsaved_, [&](const auto& held) {
        return entries.contains(held.first) && entries.at(held.first).toJson() == held.second.toJson();
    });
}

Async<std::map<qint64, LogEntry>> CancellationLog::load() {
    static_cast<void>(co_await attempt(save()));
    co_return co_await archive_.use([](Store& store) {
        std::map<qint64, LogEntry> entries;
        for (const auto& row : store.query("SELECT id, entry FROM cancellations"))
            entries[row[0].toLongLong()] =
                LogEntry::fromJson(QJsonDocument::fromJson(row[1].toString().toUtf8()).object());
        return entries;
    });
}

} // namespace watchpost
