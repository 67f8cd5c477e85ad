#include "camera/uplink/backup_worker.h"

#include "camera/base/backoff.h"
#include "camera/base/range_set.h"
#include "camera/settings/config_file.h"
#include "camera/settings/masking.h"
#include "camera/storage/backup_rows.h"
#include "camera/storage/copies.h"
#include "camera/storage/protection.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QJsonArray>

namespace watchpost {

namespace {

constexpr Duration passEvery = 45s;
constexpr Duration shortestPauseOfPasses = 4s;
constexpr qint64 hourMs = toMilliseconds(1h);
/// It must reach back to the last pass, and to the start of a live part that was sent late.
constexpr qint64 recentMs = toMilliseconds(3min);

QStringList namesWithLogins(const Settings& settings) {
    QStringList names;
    const auto note = [&](const auto& entries) {
        for (const auto& entry : entries) {
            const Address address = Address::parse(entry.url);
            const Access& access = entry.access;
            if (!(access.password + access.passwordEnv + access.keyringId + address.password).isEmpty())
                names << entry.id();
        }
    };
    note(settings.cameras);
    note(settings.uplinks);
    note(settings.alerts);
    return names;
}

QByteArray configForBackup(Settings settings, bool isEncrypted) {
    settings.station = settings.stationName();
    for (Access* login : settings.logins()) { // Another computer has neither the variables nor the keyring.
        login->passwordEnv.clear();
        login->keyringId.clear();
    }
    if (settings.api) {
        settings.api->passwordEnv.clear();
        settings.api->readOnlyPasswordEnv.clear();
    }
    settings.backup = {};
    return formatConfig(isEncrypted ? settings : withoutLogins(settings));
}

/// As pairs of the first and the last of each run.
QJsonArray runsOfHours(std::vector<qint64> hours) {
    std::ranges::sort(hours);
    RangeSet<TimeRange> ranges;
    for (const qint64 hour : hours)
        ranges.add({hour, hour + 1});
    QJsonArray runs;
    for (const TimeRange& range : ranges)
        runs << QJsonArray{range.from, range.to - 1};
    return runs;
}

} // namespace

void BackupWorker::noteLiveParts() {
    hasNewParts_ = true;
    changed_.notifyAll();
}

void BackupWorker::noteClipSent() {
    hasNewClips_ = true;
    if (uplink_.live && problem.isEmpty())
        nextPass_ = std::min(nextPass_, lastPass_ + shortestPauseOfPasses);
}

void BackupWorker::retrySoon() {
    if (!problem.isEmpty())
        nextPass_ = now();
    problem.clear();
}

Async<> BackupWorker::run() {
    co_await taskGroup("backup", [this](TaskGroup& group) {
        group.spawn("last minutes", keepRecentFresh());
        return keepPassing();
    });
}

Async<> BackupWorker::keepPassing() {
    Backoff backoff(15s, 1h);
    nextPass_ = now() + (uplink_.live ? 0s : shortestPauseOfPasses);
    while (true) {
        while (now() < nextPass_)
            co_await sleepUntil(std::min<TimePoint>(nextPass_, now() + 2s), "the next backup");
        lastPass_ = now();
        nextPass_ = lastPass_ + passEvery;
        if (!archive_.health.outage().isEmpty())
            continue;
        const Result<> passed = co_await attempt(pass());
        if (const auto refusal = passed.errorAs<Refusal>(); refusal && refusal->permanent)
            nextPass_ = now() + backoff.next();
        else
            backoff.reset();
        problem = passed.ok() ? QString() : "the backup: " + explain(passed.error());
        onProblemChanged();
    }
}

/// A restore cannot list the server, so it finds only the live parts that this piece names.
Async<> BackupWorker::keepRecentFresh() {
    while (true) {
        while (!hasNewParts_ || !place_)
            co_await changed_.wait("a live part");
        hasNewParts_ = false;
        const bool isPut = (co_await attempt(putRecent())).ok();
        hasNewParts_ |= !isPut && problem.isEmpty();
        co_await sleep(isPut ? 250ms : 2s, "the next piece");
    }
}

Async<> BackupWorker::pass() {
    std::vector<Copy> parts;
    if (hasNewClips_) {
        hasNewClips_ = false;
        parts =
            co_await archive_.use([name = uplink_.name](Store& store) { return copies::needlessParts(store, name); });
        hasNewClips_ |= !parts.empty(); // There may be more, or this pass may fail.
    }
    if (uplink_.backup)
        co_await backUp();
    for (const Copy& part : parts) {
        co_await forPasses_.run([part, store = archive_.store()](RemoteFolder& server) {
            try {
                server.remove(part.remotePath());
            } catch (const Refusal& refusal) {
                if (!refusal.permanent) // A cautious server lets nothing be deleted.
                    throw;
            }
            copies::forget(*store, part);
        });
        if (now() > lastPass_ + passEvery)
            break;
    }
}

Async<> BackupWorker::backUp() {
    const std::shared_ptr<Store> store = archive_.store();
    place_ =
        co_await forPasses_.run([store, uplink = uplink_, station = station_, earlier = place_](RemoteFolder& server) {
            return BackupPlace::open(*store, server, uplink, station, earlier);
        });
    changed_.notifyAll();
    const BackupPlace place = *place_;
    co_await putRecent();
    const Database::Rows changes = co_await archive_.use(
        [](Store& own) { return own.index.query("SELECT hour, serial FROM changed_hours ORDER BY serial"); });
    std::vector<qint64> hours;
    for (const QVariantList& change : changes) {
        const qint64 hour = hours.emplace_back(change[0].toLongLong());
        const qint64 serial = change[1].toLongLong();
        if (serial <= place.serial)
            continue;
        co_await forPasses_.run([store, place, hour, serial, uplink = uplink_.name](RemoteFolder& server) {
            QJsonObject rows = backupRows::read(store->folder(), {hour * hourMs, (hour + 1) * hourMs});
            rows["uplink"] = uplink;
            place.put(server, QString::number(hour), rows);
            place.noteSerial(*store, serial);
        });
    }
    co_await putHead(std::move(hours));
}

Async<> BackupWorker::putRecent() {
    const Semaphore::Permit permit = co_await writingRecent_.acquire();
    co_await forRecent_.run(
        [folder = archive_.store()->folder(), place = *place_, uplink = uplink_.name](RemoteFolder& server) {
            QJsonObject rows = backupRows::read(folder, {wallTimeNow() - recentMs, wallTimeNow() + recentMs});
            rows["uplink"] = uplink;
            place.put(server, "recent", rows);
        });
}

/// It comes last, so that it names no hour that the server lacks.
Async<> BackupWorker::putHead(std::vector<qint64> hours) {
    const BackupPlace place = *place_;
    QJsonArray ranges;
    for (const ProtectedRange& one :
         co_await archive_.use([](Store& store) { return protection::read(store.folder()); }))
        ranges << QJsonArray{one.camera, one.range.from, one.range.to, one.note};
    const QJsonObject head{{"generation", place.generation},
                           {"includes", QJsonArray::fromStringList(place.includes)},
                           {"uplink", uplink_.name},
                           {"config", QString::fromUtf8(configForBackup(station_, place.seal.encrypts()))},
                           {"had_logins", QJsonArray::fromStringList(namesWithLogins(station_))},
                           {"had_api", station_.api.has_value()},
                           {"protected", ranges},
                           {"hours", runsOfHours(std::move(hours))}};
    if (head != head_)
        co_await forPasses_.run([place, head](RemoteFolder& server) { place.put(server, "head", head); });
    head_ = head;
}

} // namespace watchpost
