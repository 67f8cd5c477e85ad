#include "camera/storage/housekeeping.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/reconcile.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QLocale>

#include <sys/statvfs.h>

namespace watchpost {
namespace {

constexpr Duration roundEvery = 5s;
constexpr Duration reconcileInTroubleEvery = 5min;
constexpr qint64 asGoodAsFull = 1'000'000;

} // namespace

Async<> Housekeeping::run() {
    co_await taskGroup("storage", [this](TaskGroup& group) { return doRounds(group); });
}

Async<> Housekeeping::doRounds(TaskGroup& group) {
    DiskHealth& health = archive_.health;
    std::atomic<bool>& needsReconciling = archive_.store()->index.needsReconciling;
    Task<> reconciling;
    for (TimePoint reconciledAt = now(); true;) {
        const bool usable = co_await tryStep(archive_.use([](Store& store) { store.index.check(); }));
        health.noteCheck(usable);
        // Trouble leaves files that the index does not know, and that retention would never see.
        if (health.lowerAlarmIfCalm() || (!health.alarm().isEmpty() && now() - reconciledAt > reconcileInTroubleEvery))
            needsReconciling = true;
        if (usable && reconciling.done() && needsReconciling.exchange(false)) {
            reconciledAt = now();
            reconciling = group.spawn("reconciling", reconcileOrRetry());
        }
        if (usable)
            co_await tryStep(makeRoom());
        co_await sleep(roundEvery, "its next round");
    }
}

/// Returns whether the step worked. Trouble is an alarm, unless the folder can never be used.
Async<bool> Housekeeping::tryStep(Async<> step) {
    const Result<> ending = co_await attempt(std::move(step));
    if (ending.errorAs<StoreRefused>())
        ending.value();
    if (!ending.ok())
        archive_.health.noteTrouble(ending.error());
    co_return ending.ok();
}

Async<> Housekeeping::reconcileOrRetry() {
    if (!co_await tryStep(reconcileFiles()))
        archive_.store()->index.needsReconciling = true;
}

Async<> Housekeeping::reconcileFiles() {
    auto work = [store = archive_.store(), ids = settings_.cameraIds()](std::stop_token stop) {
        return reconcile(*store, ids, stop);
    };
    const Reconciled result = co_await timeout(budgets_[Limit::Reconcile], onThread("the files", std::move(work)));
    for (const StoredFile& file : result.recovered)
        events_.publish(event::FileRecovered{cameraOf(file), archive_.store()->pathOf(file)});
    if (result.vanished > 0)
        events_.publish(event::FilesVanished{result.vanished});
}

Async<> Housekeeping::makeRoom() {
    for (bool more = true; more;) {
        const Swept swept =
            co_await archive_.use([limits = settings_.storage, cameras = settings_.cameras](Store& store) {
                struct statvfs disk{};
                if (statvfs(store.folder().toUtf8().constData(), &disk) != 0)
                    throwDiskFault("cannot measure " + store.folder());
                return sweep(store, limits, static_cast<qint64>(disk.f_bavail) * static_cast<qint64>(disk.f_frsize),
                             cameras);
            });
        tellOf(swept);
        more = swept.more;
    }
}

void Housekeeping::tellOf(const Swept& swept) {
    DiskHealth& health = archive_.health;
    health.use = swept.use;
    tellOfAgeRule(swept.ageRuleWaits);
    for (const StoredFile& file : swept.unsent)
        events_.publish(event::FileDropped{cameraOf(file), archive_.store()->pathOf(file),
                                           "deleted for lack of space before it was uploaded"});
    if (!swept.trouble.isEmpty())
        health.raiseAlarm(swept.trouble);
    if (!swept.unsent.empty())
        health.raiseAlarm("for lack of space, files were deleted before they were uploaded");
    else if (!swept.more && static_cast<double>(swept.use.free + archive_.store()->borrowedBytes) <
                                std::max<double>(settings_.storage.freeGigabytes * 1e9, asGoodAsFull))
        health.raiseAlarm("the disk is full, or nearly: " +
                          QLocale::c().formattedDataSize(swept.use.free, 1, QLocale::DataSizeSIFormat) + " free");
}

void Housekeeping::tellOfAgeRule(Milliseconds waits) {
    QString& note = archive_.health.retentionNote;
    const bool waited = !std::exchange(note, {}).isEmpty();
    if (waits > 0ms)
        note = "the clock has jumped, or Watchpost was off for long, so keep_days spares earlier files for another " +
               spoken(waits) + " of running";
    if (!waited && waits > 0ms)
        events_.publish(event::RetentionPaused{note});
    else if (waited && waits == 0ms)
        events_.publish(event::RetentionResumed{});
}

} // namespace watchpost
