#include "camera/retention/housekeeping.h"

#include "camera/retention/last_resort.h"
#include "camera/storage/reconcile.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr Duration roundEvery = 5s;
constexpr Duration reconcileInTroubleEvery = 5min;
constexpr const char* howToAnswer =
    ". To stop that, put the cause right, or press “Keep these” in the window. To agree, "
    "press “Delete now”, or run watchpost --delete-now";

} // namespace

Async<> Housekeeping::run() {
    co_await taskGroup("storage", [this](TaskGroup& group) { return doRounds(group); });
}

Async<> Housekeeping::doRounds(TaskGroup& group) {
    DiskHealth& health = archive_.health;
    const std::shared_ptr<Store> store = archive_.store();
    Task<> reconciling;
    for (TimePoint reconciledAt = now(); true;) {
        const bool usable = co_await tryStep(archive_.use([](Store& own) { own.index.checkDisks(); }));
        health.noteCheck(usable);
        if (const QString missing = store->index.missingDisk(); !missing.isEmpty())
            health.raiseAlarm(missing);
        // Trouble leaves files that the index does not know, and that retention would never see.
        if (health.lowerAlarmIfCalm() || (!health.alarm().isEmpty() && now() - reconciledAt > reconcileInTroubleEvery))
            store->index.needsReconciling = true;
        if (usable && reconciling.done() && store->index.needsReconciling) {
            store->index.needsReconciling = false;
            reconciledAt = now();
            reconciling = group.spawn("reconciling", reconcileThenMakeRoom());
        }
        if (usable) {
            co_await tryStep(makeRoom());
            co_await tryStep(checkFiles());
        } else if (settings_.storage.freeGigabytes > 0) {
            co_await tryStep(archive_.use(&makeRoomForIndex));
        }
        co_await sleep(roundEvery, "its next check");
    }
}

/// Returns whether the step worked. Trouble raises the alarm, but a folder that can never be used throws.
Async<bool> Housekeeping::tryStep(Async<> step) {
    const TimePoint since = now();
    const Result<> ending = co_await attempt(std::move(step));
    if (ending.errorAs<StoreRefused>())
        ending.value();
    if (!ending.ok())
        archive_.health.noteTrouble(ending.error(), since);
    co_return ending.ok();
}

Async<> Housekeeping::reconcileThenMakeRoom() {
    const int opening = archive_.store()->index.openings();
    // Retention goes on even if reconciling fails, since reconciling is tried again and a full disk cannot wait.
    if (!co_await tryStep(reconcileFiles()))
        archive_.store()->index.needsReconciling = true;
    reconciledOpening_ = opening;
    reconciled_.notifyAll();
    co_await tryStep(makeRoom());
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

Async<> Housekeeping::checkFiles() {
    const qint64 lost = co_await archive_.use([check = fileCheck_](Store& store) { return check->nextRound(store); });
    if (lost > 0)
        events_.publish(event::FilesVanished{lost});
}

Async<> Housekeeping::untilIndexIsComplete() {
    while (!indexIsComplete())
        co_await reconciled_.wait("the list of files");
}

Async<Deletion> Housekeeping::answer(Answer given) {
    co_await timeout(budgets_[Limit::Disk], untilIndexIsComplete());
    const Semaphore::Permit permit = co_await takeTurnForOwner();
    const Deletion answered = (co_await sweep(given)).answered;
    if (given == Answer::Keep)
        events_.publish(event::ProtectionChanged{});
    co_return answered;
}

Async<Deletion> Housekeeping::preview(RetentionRules rules) {
    co_await timeout(budgets_[Limit::Disk], untilIndexIsComplete());
    const Semaphore::Permit permit = co_await takeTurnForOwner();
    co_return co_await archive_.useAtLength(
        [sweeper = sweeper_, rules](Store& store) { return sweeper->preview(store, rules); });
}

Async<> Housekeeping::makeRoom() {
    for (bool more = true; more;) {
        const Semaphore::Permit permit = co_await sweeping_.acquire();
        more = (co_await sweep(Answer::None)).more;
    }
}

Async<Semaphore::Permit> Housekeeping::takeTurnForOwner() {
    ++callersWaiting_;
    const auto stopWaiting = qScopeGuard([this] { --callersWaiting_; });
    cutting_.request_stop();
    co_return co_await sweeping_.acquire();
}

Async<Swept> Housekeeping::sweep(Answer given) {
    cutting_ = {};
    if (given != Answer::None || callersWaiting_ > 0)
        cutting_.request_stop();
    const Milliseconds ran(toMilliseconds(now() - sweptAt_));
    sweptAt_ += ran;
    const Retention::Input input{.rules = RetentionRules::of(settings_),
                                 .ran = ran,
                                 .indexIsComplete = indexIsComplete(),
                                 .answer = given,
                                 .rolls = {settings_.storage.preRoll, settings_.storage.postRoll}};
    const Sweeper::Outcome outcome = co_await archive_.useAtLength(
        [sweeper = sweeper_, input, cutting = cutting_](Store& store, const std::stop_token& stop) mutable {
            const std::stop_callback stopCutting(stop, [&] { cutting.request_stop(); });
            return sweeper->sweep(store, input, cutting.get_token());
        });
    use_ = outcome.use;
    tellOf(outcome.swept);
    co_return outcome.swept;
}

void Housekeeping::tellOf(const Swept& swept) {
    tellOfNotice(swept);
    for (const StoredFile& file : swept.unsent)
        events_.publish(event::FileDropped{cameraOf(file), archive_.store()->pathOf(file),
                                           "deleted for lack of space before it was uploaded"});
    if (!swept.alarm.isEmpty())
        raiseAlarmOf(swept);
    if (!swept.more)
        archive_.health.setWarning(swept.warning);
}

void Housekeeping::raiseAlarmOf(const Swept& swept) {
    DiskHealth& health = archive_.health;
    const bool wasFailing = health.isFailing();
    if (swept.isDiskWritable)
        health.raiseAlarmWithRoomLeft(swept.alarm);
    else
        health.raiseAlarm(swept.alarm);
    if (wasFailing && !health.isFailing()) // The failure may have left a clip that the index does not know.
        archive_.store()->index.needsReconciling = true;
}

void Housekeeping::tellOfNotice(const Swept& swept) {
    notice_ = swept.noticeInWords();
    // A notice that follows another at once is published in the next round, so that alerts see the first notice end.
    if (toldOf_ && (!swept.notice || swept.noticeEnded)) {
        toldOf_.reset();
        events_.publish(event::RetentionResumed{});
    } else if (swept.notice != toldOf_) {
        toldOf_ = swept.notice;
        events_.publish(event::RetentionPaused{notice_ + howToAnswer});
    }
}

} // namespace watchpost
