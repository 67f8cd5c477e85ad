#include "camera/retention/sweeper.h"

#include "camera/base/fault.h"
#include "camera/retention/stored_inventory.h"
#include "camera/retention/stored_state.h"
#include "camera/storage/audit_rows.h"
#include "camera/storage/copies.h"
#include "camera/storage/fetched_files.h"
#include "camera/storage/inventory_rows.h"
#include "camera/storage/outbox.h"

namespace watchpost {
namespace {

constexpr qint64 eventsKeptWithNoLimit = toMilliseconds(730 * 24h);
/// The ledger outlives the files by this much, so that it can say what became of footage that is gone.
constexpr qint64 ledgerOutlivesFiles = toMilliseconds(60 * 24h);

/// A server with no term keeps its files, but the index cannot list them for ever.
void forgetAncientCopies(Database& index, const ArchiveClock& clock, const RetentionRules& rules,
                         const protection::Cover& cover) {
    constexpr qint64 listedWithNoLimit = toMilliseconds(3653 * 24h);
    for (const Copy& copy :
         inventoryRows::copiesBefore(index, wallTimeNow() - listedWithNoLimit, clock.now() - listedWithNoLimit)) {
        const bool hasTerm = rules.uplinkDays.contains(copy.uplink) && rules.uplinkDays.at(copy.uplink) > 0;
        if (!hasTerm && !cover.holds(copy.file))
            inventoryRows::forgetCopy(index, copy.file.id);
    }
}

/// Events have only the wall clock's time, so none goes while a file of an earlier time remains, here or on an uplink.
void forgetOldEvents(Database& index, const AgreedRules& agreed) {
    Term longest = 0;
    for (const auto& [folder, term] : agreed.terms)
        longest = std::max(longest, folder.startsWith('/') ? 0 : term);
    const Term term = longest == 0 || longest == unlimited ? eventsKeptWithNoLimit : longest;
    const WallTime before = inventoryRows::forgetEventsBefore(index, wallTimeNow() - term);
    ledger::forgetBefore(index, before - ledgerOutlivesFiles);
}

} // namespace

QString Sweeper::prepare(Store& store, Retention::Input& input) {
    QString trouble;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        if (opening_ != store.index.openings()) {
            retention_ = {};
            retention_.state = readRetentionState(index);
            opening_ = store.index.openings();
            agreedRulesKnown_ = false;
        }
        clock_ = clock;
        try {
            saveClock(index, clock);
            outbox::followRoutes(index, store.routes(), clock.now());
        } catch (const Fault& fault) {
            trouble = fault.what();
            input.deletesForAge = false;
        }
    });
    try {
        if (!agreedRulesKnown_)
            retention_.agreed = readAgreedRules(store.folder());
        agreedRulesKnown_ = true;
    } catch (const Fault& fault) {
        trouble = fault.what();
        input.deletesForAge = false;
    }
    const qint64 recordedBytes = store.recordedBytes();
    input.recordedBytes = std::max<qint64>(recordedBytes - recordedBytes_, 0);
    recordedBytes_ = recordedBytes;
    return trouble;
}

QString Sweeper::save(Store& store, const AgreedRules& agreedBefore, const RetentionState& stateBefore) try {
    const bool retries = unsaved_;
    unsaved_ = true;
    if (agreedRulesKnown_ && (retries || retention_.agreed != agreedBefore))
        saveAgreedRules(store.folder(), retention_.agreed);
    if (retries || retention_.state != stateBefore)
        store.index.use([this](Database& index) { saveRetentionState(index, retention_.state); });
    unsaved_ = false;
    return {};
} catch (const Fault& fault) {
    return fault.what();
}

Sweeper::Outcome Sweeper::sweep(Store& store, Retention::Input input, const std::stop_token& stopCutting) {
    const std::scoped_lock lock(mutex_);
    const QString troubleBefore = prepare(store, input);
    const AgreedRules agreedBefore = retention_.agreed;
    const RetentionState stateBefore = retention_.state;
    if (store.cachedBytes > 0 && measure_(store.folder()).freeBytes < input.rules.freeBytes() / 2)
        fetchedFiles::trimTo(store.folder(), 0); // Fetched files can be fetched again, unlike footage.
    StoredInventory inventory(store, measure_);
    inventory.rolls = input.rolls;
    inventory.stopCutting = stopCutting;
    Outcome outcome{retention_.sweep(inventory, clock_, input)};
    inventory.forgetErased();
    const QString troubleAfter = save(store, agreedBefore, stateBefore);

    outcome.swept.isDiskWritable =
        std::ranges::none_of(inventory.disks, &Room::isFull) && inventory.trouble.isEmpty() && troubleAfter.isEmpty();
    for (const QString& trouble : {inventory.trouble, troubleBefore, troubleAfter}) {
        if (outcome.swept.alarm.isEmpty())
            outcome.swept.alarm = trouble;
    }
    const bool clockIsBelieved = clock_.lastAbsenceNotedAt() <= retention_.state.absencesBelievedTo;
    const bool hasRunADay = clock_.now() - clock_.lastAbsenceNotedAt() > Retention::noticePeriod.count();
    if (input.indexIsComplete && input.deletesForAge && !outcome.swept.notice && (clockIsBelieved || hasRunADay))
        store.index.use([&](Database& index) {
            forgetAncientCopies(index, clock_, input.rules, protection::Cover(inventory.protectedRanges));
            auditRows::forgetOld(index);
            forgetOldEvents(index, retention_.agreed);
        });
    outcome.use.free = inventory.disks.front().freeBytes;
    for (const CameraFiles& camera : inventory.cameras) {
        outcome.use.ours += camera.bytes;
        if (camera.disk != 0) // If footage lies on another disk than the index, the footage's disk is what matters.
            outcome.use.free = inventory.disks[camera.disk].freeBytes;
    }
    return outcome;
}

Deletion Sweeper::preview(Store& store, const RetentionRules& rules) {
    const std::scoped_lock lock(mutex_);
    StoredInventory inventory(store, measure_);
    ArchiveClock present = clock_;
    present.tick(ClockReading::now());
    return retention_.preview(inventory, present, rules);
}

} // namespace watchpost
