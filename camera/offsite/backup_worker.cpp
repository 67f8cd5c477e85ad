#include "camera/offsite/backup_worker.h"

#include "camera/base/backoff.h"
#include "camera/storage/copies.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QCryptographicHash>
#include <QScopeGuard>

namespace watchpost {
namespace {

using Kind = BackupPiece::Kind;

constexpr Duration passEvery = 45s;
constexpr Duration shortestPauseOfPasses = 4s;
/// While no file comes or goes, the hour that is running is sent only this often, and the recent pieces hold the rest.
constexpr qint64 idleHourEvery = toMilliseconds(15min);
/// A recent piece must reach back to the start of a live part that was sent late.
constexpr qint64 recentMs = toMilliseconds(3min);
constexpr qint64 rehearseEvery = toMilliseconds(24h);

/// A rehearsal holds for one server, login and writer. The hash is kept, so it has no password in it.
QString rehearsalKeyOf(const UplinkSettings& uplink, const WriterIdentity& writer) {
    const QStringList parts{Address::ofUplink(uplink.url).url(), uplink.access.username, uplink.region, writer.id};
    return QCryptographicHash::hash(parts.join('\n').toUtf8(), QCryptographicHash::Sha256).toHex();
}

} // namespace

void BackupWorker::noteLiveParts() {
    hasNewParts_ = true;
    hasNewCopies_ = true;
    changed_.notifyAll();
}

void BackupWorker::noteNewCopies() {
    hasNewCopies_ = true;
    passWithin(setup_.uplink.live ? shortestPauseOfPasses : passEvery / 3);
}

void BackupWorker::passSoon() {
    notBefore_ = {};
    passWithin(1s);
}

void BackupWorker::forgetSuccess() {
    if (problem_ == QString())
        problem_.reset();
}

void BackupWorker::rehearseSoon() {
    wantsRehearsal_ = true;
    passWithin(shortestPauseOfPasses);
}

void BackupWorker::passWithin(Duration pause) {
    nextPass_ = std::min(nextPass_, std::max<TimePoint>(lastPass_ + pause, notBefore_));
    changed_.notifyAll();
}

Async<> BackupWorker::run() {
    co_await taskGroup("backup", [this](TaskGroup& group) {
        group.spawn("last minutes", keepRecentFresh());
        return keepPassing();
    });
}

Async<> BackupWorker::keepPassing() {
    Backoff backoff(15s, 1h);
    nextPass_ = now() + (setup_.uplink.live ? 0s : shortestPauseOfPasses);
    while (true) {
        while (now() < nextPass_)
            co_await changed_.waitUntil(nextPass_, "the next backup");
        lastPass_ = now();
        nextPass_ = lastPass_ + passEvery;
        if (!setup_.archive.health.outage().isEmpty())
            continue;
        const Result<> passed = co_await attempt(pass());
        if (const auto refusal = passed.errorAs<Refusal>(); refusal && refusal->permanent) {
            nextPass_ = notBefore_ = now() + backoff.next();
        } else if (!passed.ok()) {
            notBefore_ = now() + 10s;
        } else {
            backoff.reset();
        }
        problem_ = rehearsalProblem_.isEmpty() ? plainProblem_ : rehearsalProblem_;
        if (!passed.ok())
            problem_ = "the backup: " + explainRequest(passed.error());
        setup_.onChange();
    }
}

/// A restore finds only the live parts that a piece names.
Async<> BackupWorker::keepRecentFresh() {
    while (true) {
        while (!hasNewParts_ || !writer_)
            co_await changed_.wait("a live part");
        hasNewParts_ = false;
        const bool isPut = (co_await attempt(putRecent())).ok();
        hasNewParts_ |= !isPut && problem_.value_or("").isEmpty();
        co_await sleep(isPut ? 250ms : 2s, "the next piece");
    }
}

Async<> BackupWorker::pass() {
    co_await openWriter();
    co_await forPasses_.run([writer = *writer_, station = setup_.station](RemoteFolder& server) {
        return writer.refreshSettings(server, station);
    });
    const qint64 begun = co_await setup_.archive.use([](Store& store) { return store.archiveTime(); });
    const WallTime hoursPutBefore = hoursPutAt_;
    const bool isComplete = co_await putHours();
    co_await putRecent();
    if (hoursPutAt_ != hoursPutBefore)
        coversUpTo_ = begun;
    co_await removeObsolete();
    if (co_await isRehearsalDue() && (isComplete || !hasReadBack_))
        co_await rehearseNow(isComplete);
    co_await removePlain();
}

Async<> BackupWorker::openWriter() {
    const std::shared_ptr<Store> store = setup_.archive.store();
    if (writer_ && opening_ == store->index.openings())
        co_return;
    writer_.reset();
    const int opening = store->index.openings();
    auto open = [store, id = setup_.uplink.id(), name = setup_.station.stationName(), keys = setup_.keys] {
        return BackupWriter(store, id, name, *keys);
    };
    writer_ = co_await timeout(setup_.budgets[Limit::Backup], onThread("the backup's key", std::move(open)));
    opening_ = opening;
    cleanUpTo_ = 0;
    hasNewCopies_ = true;
    changed_.notifyAll();
}

Async<bool> BackupWorker::putHours() {
    constexpr std::size_t mostInAPass = 150;
    const WallTime present = wallTimeNow();
    const bool putsRunningHour = hasNewCopies_ || std::abs(present - hoursPutAt_) > idleHourEvery;
    const qint64 runningHour = present / backupNames::hourMs;
    auto keepNews = qScopeGuard([this, hadNews = std::exchange(hasNewCopies_, false)] { hasNewCopies_ |= hadNews; });
    const std::vector<backupState::ChangedHour> changes = co_await setup_.archive.use(
        [pieces = writer_->pieces(), after = cleanUpTo_](Store&) { return pieces.changedHours(after); });
    qint64 cleanUpTo = cleanUpTo_;
    qint64 firstLeft = ArchiveClock::endOfTime;
    std::size_t count = 0;
    bool isComplete = true;
    for (const backupState::ChangedHour& changed : changes) {
        const bool mayWait = changed.hour == runningHour && !putsRunningHour;
        const bool hasTime = count < mostInAPass && now() < lastPass_ + (passEvery / 2);
        isComplete &= mayWait || hasTime;
        if (mayWait || !hasTime) {
            firstLeft = std::min(firstLeft, changed.serial);
            continue;
        }
        co_await forPasses_.run(
            [writer = *writer_, changed](RemoteFolder& server) { writer.putHour(server, changed); });
        cleanUpTo = std::max(cleanUpTo, changed.serial);
        ++count;
    }
    cleanUpTo_ = std::min(cleanUpTo, firstLeft - 1);
    if (!isComplete)
        passWithin(0s);
    if (isComplete && putsRunningHour)
        hoursPutAt_ = present;
    if (isComplete)
        keepNews.dismiss();
    co_return isComplete;
}

Async<> BackupWorker::putRecent() {
    const Semaphore::Permit permit = co_await writingRecent_.acquire();
    if (!writer_ || opening_ != setup_.archive.store()->index.openings())
        throw Fault(Fault::Step::Disk, "the index has been made anew");
    const WallTime present = wallTimeNow();
    const WallTime from =
        std::clamp(hoursPutAt_ - toMilliseconds(1min), present - (2 * idleHourEvery), present - recentMs);
    co_await forRecent_.run([writer = *writer_, from](RemoteFolder& server) { writer.putRecent(server, from); });
}

Async<> BackupWorker::removeObsolete() {
    hasDeleted_ = false;
    for (bool more = true; more && now() < lastPass_ + passEvery;) {
        more = co_await forPasses_.run(
                   [writer = *writer_](RemoteFolder& server) { return writer.removeObsolete(server); }) > 0;
        hasDeleted_ |= more;
    }
}

/// Between two rehearsals, a pass that has had little to do makes sure that the settings are still there.
Async<bool> BackupWorker::isRehearsalDue() {
    constexpr int looksEveryPasses = 4;
    const auto [last, settings] = co_await setup_.archive.use([writer = *writer_](Store& store) {
        Rehearsal rehearsal;
        store.index.use([&](Database& index) { rehearsal = backupState::rehearsalOf(index, writer.uplink()); });
        return std::pair(rehearsal, writer.pieces().current(Kind::Settings, 1));
    });
    if (wantsRehearsal_ || last.settingsHash != rehearsalKeyOf(setup_.uplink, writer_->identity()) ||
        std::abs(wallTimeNow() - last.triedAt) >= rehearseEvery)
        co_return true;
    const bool isReadable = last.workedAt == last.triedAt;
    const bool looks = !hasReadBack_ || !hasDeleted_ || ++passesSinceLook_ >= looksEveryPasses;
    if (!isReadable || !looks || settings.empty())
        co_return false;
    passesSinceLook_ = 0;
    const RemoteFolder::Answer answer =
        co_await forPasses_.run([path = settings.front().path](RemoteFolder& server) { return server.ask(path); });
    hasReadBack_ |= answer.presence == Presence::There;
    co_return answer.presence == Presence::Absent || answer.presence == Presence::Denied || answer.bytes == 0;
}

Async<> BackupWorker::rehearseNow(bool isComplete) {
    wantsRehearsal_ = true; // The wish stays until a rehearsal has worked.
    auto work = [writer = *writer_, keys = setup_.keys, isComplete,
                 limit = setup_.budgets[Limit::Backup].limit()](RemoteFolder& server) {
        server.readLimit = {infoOf(Limit::Backup).scope, std::chrono::duration_cast<Milliseconds>(limit)};
        return rehearse(writer, server, keys, isComplete);
    };
    const Rehearsed result = co_await forPasses_.run(std::move(work), Limit::Rehearsal);
    const bool isOver = result.verdict == RehearsalVerdict::Worked || result.verdict == RehearsalVerdict::Unreadable;
    hasReadBack_ |= result.verdict == RehearsalVerdict::Worked;
    wantsRehearsal_ = !isOver || !isComplete;
    failedRehearsals_ = result.verdict == RehearsalVerdict::LostNew ? failedRehearsals_ + 1 : 0;
    rehearsalProblem_ = failedRehearsals_ < 2
                            ? QString()
                            : "the backup: the server takes it, but does not keep it (" + result.loss + ')';
    plainTriedAt_ = TimePoint::min();
    co_await setup_.archive.use([writer = *writer_, result, isDone = !wantsRehearsal_,
                                 key = rehearsalKeyOf(setup_.uplink, writer_->identity())](Store& store) {
        Rehearsal rehearsal;
        store.index.use([&](Database& index) { rehearsal = backupState::rehearsalOf(index, writer.uplink()); });
        rehearsal = {isDone ? key : QString(""), wallTimeNow(), rehearsal.workedAt, result.remarks};
        if (isDone && result.verdict == RehearsalVerdict::Worked)
            rehearsal.workedAt = rehearsal.triedAt;
        backupState::saveRehearsal(store, writer.uplink(), rehearsal);
        if (result.verdict == RehearsalVerdict::LostNew)
            copies::doubtNewest(store, writer.uplink());
    });
    if (isOver)
        co_return;
    cleanUpTo_ = 0;
    hasNewCopies_ = true;
    if (failedRehearsals_ < 2)
        passWithin(1s);
    else // Sending the whole backup again and again would help nobody.
        nextPass_ = notBefore_ = now() + std::min<Duration>(15s * (1 << std::min(failedRehearsals_ - 2, 8)), 15min);
}

Async<> BackupWorker::removePlain() {
    if (!writer_->encrypts() || wantsRehearsal_ || now() - 1h < plainTriedAt_)
        co_return;
    const QString why = co_await forPasses_.run(
        [writer = *writer_](RemoteFolder& server) { return writer.removePlain(server); }, Limit::Rehearsal);
    plainTriedAt_ = now();
    plainProblem_ = why.isEmpty() ? why : "the backup: " + why;
}

} // namespace watchpost
