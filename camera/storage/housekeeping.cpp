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
constexpr Duration longestReconcile = 1h;
constexpr Duration reconcileInTroubleEvery = 5min;
constexpr qint64 asGoodAsFull = 1'000'000;

Async<> reconcileFiles(Archive& archive, const Settings& settings, const Events& events) {
    const Reconciled result =
        co_await timeout("reconcile", longestReconcile,
                         onThread("the files", [store = archive.store(), names = settings.cameraNames()](
                                                   std::stop_token stop) { return reconcile(*store, names, stop); }));
    for (const StoredFile& file : result.recovered)
        events("file.recovered", {{"camera", file.camera}, {"path", archive.store()->pathOf(file)}});
    if (result.vanished > 0)
        events("files.vanished", {{"count", result.vanished}});
    archive.onOutboxChanged();
}

void tellOfAgeRule(Archive& archive, Milliseconds waits, const Events& events) {
    const bool waited = !archive.retentionNote.isEmpty();
    archive.retentionNote =
        waits == 0ms
            ? QString()
            : "the clock has jumped, or Watchpost was off for long, so keep_days spares earlier files for another " +
                  spoken(waits) + " of running";
    if (!waited && waits > 0ms)
        events("retention.paused", {{"reason", archive.retentionNote}});
    else if (waited && waits == 0ms)
        events("retention.resumed", {});
}

/// Returns whether there is more to delete.
Async<bool> makeRoom(Archive& archive, const Settings& settings, const Events& events) {
    const StorageSettings limits = settings.storage;
    const Swept swept = co_await archive.use([limits](Store& store) {
        struct statvfs disk{};
        if (statvfs(store.folder().toUtf8().constData(), &disk) != 0)
            throwDiskFault("cannot measure " + store.folder());
        return sweep(store, limits, static_cast<qint64>(disk.f_bavail) * static_cast<qint64>(disk.f_frsize));
    });
    archive.diskUse = swept.use;
    tellOfAgeRule(archive, swept.ageRuleWaits, events);
    if (!swept.unsent.empty())
        archive.onOutboxChanged();
    for (const StoredFile& file : swept.unsent)
        events("file.dropped", {{"camera", file.camera},
                                {"path", archive.store()->pathOf(file)},
                                {"reason", "deleted for lack of space before it was uploaded"}});
    if (!swept.trouble.isEmpty())
        archive.raiseAlarm(swept.trouble);
    if (!swept.unsent.empty())
        archive.raiseAlarm("for lack of space, files were deleted before they were uploaded");
    else if (!swept.more &&
             static_cast<double>(swept.use.free) < std::max<double>(limits.freeGigabytes * 1e9, asGoodAsFull))
        archive.raiseAlarm("the disk is full, or nearly: " +
                           QLocale::c().formattedDataSize(swept.use.free, 1, QLocale::DataSizeSIFormat) + " free");
    co_return swept.more;
}

/// Returns whether the step worked. Trouble is an alarm, unless the folder can never be used.
Async<bool> tryStep(Archive& archive, Async<> step) {
    const Result<> ending = co_await attempt(std::move(step));
    if (ending.errorAs<StoreRefused>())
        ending.value();
    if (!ending.ok())
        archive.noteTrouble(ending.error());
    co_return ending.ok();
}

Async<> makeAllRoom(Archive& archive, const Settings& settings, const Events& events) {
    for (bool more = true; more;)
        more = co_await makeRoom(archive, settings, events);
}

Async<> reconcileOrRetry(Archive& archive, const Settings& settings, const Events& events) {
    if (!co_await tryStep(archive, reconcileFiles(archive, settings, events)))
        archive.store()->needsReconciling = true;
}

Async<> doRounds(TaskGroup& group, Archive& archive, const Settings& settings, const Events& events) {
    std::atomic<bool>& needsReconciling = archive.store()->needsReconciling;
    Task<> reconciling;
    for (TimePoint reconciledAt = now(); true;) {
        const bool usable =
            co_await tryStep(archive, archive.use([](Store& store) { store.withIndex([](Database&) {}); }));
        archive.noteCheck(usable);
        // Trouble leaves files that the index does not know, and that retention would never see.
        if (archive.lowerAlarmIfCalm() ||
            (!archive.alarm().isEmpty() && now() - reconciledAt > reconcileInTroubleEvery))
            needsReconciling = true;
        if (usable && reconciling.done() && needsReconciling.exchange(false)) {
            reconciledAt = now();
            reconciling = group.spawn("reconciling", reconcileOrRetry(archive, settings, events));
        }
        if (usable)
            co_await tryStep(archive, makeAllRoom(archive, settings, events));
        co_await sleep(roundEvery, "its next round");
    }
}

} // namespace

Async<> keepHouse(Archive& archive, const Settings& settings, const Events& events) {
    co_await taskGroup("storage", [&](TaskGroup& group) { return doRounds(group, archive, settings, events); });
}

} // namespace watchpost
