#include "camera/storage/index.h"

#include "camera/base/fault.h"
#include "camera/storage/audit_rows.h"
#include "camera/storage/index_place.h"
#include "camera/storage/schema.h"

#include <QFile>
#include <QScopeGuard>

namespace watchpost {
namespace {

/// A disk that fails to read for this long has lost that part of the index for good.
constexpr Duration unreadableForGoodAfter = 2min;
constexpr Duration failedReadsAreRelatedWithin = 10min;

} // namespace

void Index::requireFolder() {
    if (folder_.locked() && (!folder_.stillThere() || (database_ && database_->moved()))) {
        database_.reset();
        folder_.unlock();
        reviewDisks();
        requireDiskOf({});
        throw Fault(Fault::Step::Disk, "the data folder " + path_ + " or its index was deleted or replaced");
    }
    if (folder_.locked())
        return;
    reviewDisks();
    requireDiskOf({});
    folder_.lock();
    reviewDisks(); // The folder may have been made just now.
}

void Index::reviewDisks() {
    disks_.review();
    const std::scoped_lock lock(disksMutex_);
    reviewedDisks_ = disks_;
}

void Index::checkDisks() {
    use([this](Database&) { reviewDisks(); });
}

bool Index::holdsFolder() {
    const std::scoped_lock lock(mutex_);
    return folder_.locked() && folder_.stillThere();
}

void Index::requireDiskOf(const QString& path) const {
    const std::scoped_lock lock(disksMutex_);
    if (const QString why = reviewedDisks_.whyMissing(path); !why.isEmpty())
        throw Fault(Fault::Step::Disk, why);
}

bool Index::diskIsMissing(const QString& path) const {
    const std::scoped_lock lock(disksMutex_);
    return !reviewedDisks_.whyMissing(path).isEmpty();
}

QString Index::missingDisk() const {
    const std::scoped_lock lock(disksMutex_);
    return reviewedDisks_.anyMissing();
}

void Index::open() {
    if (isOnNetworkShare(path_) || indexPathOf(path_) != path_ + "/index.sqlite")
        keepIndexApart(path_);
    Database index(indexPathOf(path_));
    const qint64 version = index.number("PRAGMA user_version");
    if (version > schemaVersion)
        throw StoreRefused(
            QString("the data folder %1 was written by a newer Watchpost (format %2)").arg(path_).arg(version));
    index.run("PRAGMA journal_mode = WAL");
    index.run("PRAGMA synchronous = NORMAL"); // What a power cut takes from the index, reconciling puts back.
    index.run("PRAGMA foreign_keys = ON");
    if (version == 0 && openings_ > 0)
        madeAt_ = wallTimeNow();
    isMigrating_ = true;
    const auto endMigration = qScopeGuard([this] { isMigrating_ = false; });
    migrate(index, version, path_);
    if (version == 0 && (openings_ > 0 || wasSetAside_))
        auditRows::noteLossOfTrail(index);
    clock_ = startClock(index);
    database_ = std::move(index);
    needsReconciling = true;
    ++openings_;
}

bool Index::noteFailedRead() {
    if (!failedReads_ || now() - failedReads_->to > failedReadsAreRelatedWithin)
        failedReads_ = {now(), now()};
    failedReads_->to = now();
    return failedReads_->length() >= unreadableForGoodAfter;
}

/// The files are the truth, and a new index is rebuilt from them.
void Index::setAside() {
    failedReads_.reset();
    needsReconciling = true;
    wasSetAside_ = true;
    const QString name = indexPathOf(path_);
    for (const char* suffix : {"", "-wal", "-shm"})
        QFile::rename(name + suffix, name + ".damaged-" + QString::number(wallTimeNow()) + suffix);
}

/// A step is saved at once, because the next start would take an unsaved one for time that has passed.
void Index::tickClock() {
    const bool hasStepped = clock_.tick(ClockReading::now());
    try {
        if (hasStepped)
            saveClock(*database_, clock_);
    } catch (const Fault&) { // NOLINT(bugprone-empty-catch): the next sweep saves it too, and reports trouble.
    }
}

void Index::use(const std::function<void(Database&)>& work) {
    const std::scoped_lock lock(mutex_);
    requireFolder();
    try {
        if (!database_)
            open();
        tickClock();
        work(*database_);
    } catch (const DatabaseDamaged& damage) {
        database_.reset();
        if (damage.followsFailedRead && !noteFailedRead())
            throw Fault(Fault::Step::Disk, "cannot read " + indexPathOf(path_) + ": input/output error");
        setAside();
        throw Fault(Fault::Step::Disk, damage.what() + QString("; it is being rebuilt from the files"));
    }
}

void Index::useWithClock(const std::function<void(ArchiveClock&, Database&)>& work) {
    use([&](Database& index) { work(clock_, index); });
}

Database::Rows Index::query(const char* sql, const QVariantList& values) {
    Database::Rows rows;
    use([&](Database& index) { rows = index.run(sql, values); });
    return rows;
}

void Index::transaction(const std::function<void(Database&)>& work) {
    use([&](Database& index) { index.transaction([&] { work(index); }); });
}

} // namespace watchpost
