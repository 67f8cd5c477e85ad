#include "camera/storage/index.h"

#include "camera/base/fault.h"
#include "camera/storage/schema.h"

#include <QFile>

namespace watchpost {

void Index::requireFolder() {
    if (folder_.locked() && (!folder_.stillThere() || (database_ && database_->moved()))) {
        database_.reset();
        folder_.unlock();
        throw Fault(Fault::Step::Disk, folder_.whatBecameOfIt());
    }
    if (!folder_.locked())
        folder_.lock();
}

void Index::open() {
    Database index(path_ + "/index.sqlite");
    const qint64 version = index.number("PRAGMA user_version");
    if (version > schemaVersion)
        throw StoreRefused(
            QString("the data folder %1 was written by a newer Watchpost (format %2)").arg(path_).arg(version));
    index.run("PRAGMA journal_mode = WAL");
    index.run("PRAGMA synchronous = NORMAL"); // What a power cut takes from the index, reconciling puts back.
    index.run("PRAGMA foreign_keys = ON");
    migrate(index, version);
    clock_.start(index);
    database_ = std::move(index);
    needsReconciling = true;
    ++openings_;
}

/// The files are the truth, and a new index is rebuilt from them.
void Index::setAside() {
    database_.reset();
    needsReconciling = true;
    const QString name = path_ + "/index.sqlite";
    for (const char* suffix : {"", "-wal", "-shm"})
        QFile::rename(name + suffix, name + ".damaged-" + QString::number(wallTimeNow()) + suffix);
}

void Index::use(const std::function<void(Database&)>& work) {
    const std::scoped_lock lock(mutex_);
    requireFolder();
    try {
        if (!database_)
            open();
        work(*database_);
    } catch (const DatabaseDamaged& damage) {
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
