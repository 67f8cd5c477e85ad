#include "camera/storage/store.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/outbox.h"
#include "camera/storage/schema.h"

#include <QFileInfo>
#include <QScopeGuard>

namespace watchpost {

StoredFile fileOf(const QVariantList& row) {
    return {row[0].toLongLong(), row[1].toString(),   row[2].toString(),   static_cast<FileKind>(row[3].toInt()),
            row[4].toLongLong(), row[5].toLongLong(), row[6].toLongLong(), row[7].toLongLong()};
}

void Store::setRoutes(std::vector<Route> routes) {
    const std::scoped_lock lock(memoryMutex_);
    routes_ = std::move(routes);
}

std::vector<Route> Store::routes() const {
    const std::scoped_lock lock(memoryMutex_);
    return routes_;
}

void Store::requireFolder() {
    if (folder_.locked() && (!folder_.stillThere() || (index_ && index_->moved()))) {
        index_.reset();
        folder_.unlock();
        throw Fault(Fault::Step::Disk, folder_.whatBecameOfIt());
    }
    if (!folder_.locked())
        folder_.lock();
}

void Store::openIndex() {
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
    index_ = std::move(index);
    needsReconciling = true;
    ++openings_;
}

/// The files are the truth, and a new index is rebuilt from them.
void Store::setIndexAside() {
    index_.reset();
    needsReconciling = true;
    const QString name = path_ + "/index.sqlite";
    for (const char* suffix : {"", "-wal", "-shm"})
        QFile::rename(name + suffix, name + ".damaged-" + QString::number(wallTimeNow()) + suffix);
}

void Store::withIndex(const std::function<void(Database&)>& work) {
    const std::scoped_lock lock(indexMutex_);
    requireFolder();
    try {
        if (!index_)
            openIndex();
        work(*index_);
    } catch (const DatabaseDamaged& damage) {
        setIndexAside();
        throw Fault(Fault::Step::Disk, damage.what() + QString("; it is being rebuilt from the files"));
    }
}

void Store::withClock(const std::function<void(ArchiveClock&, Database&)>& work) {
    withIndex([&](Database& index) { work(clock_, index); });
}

Database::Rows Store::query(const char* sql, const QVariantList& values) {
    Database::Rows rows;
    withIndex([&](Database& index) { rows = index.run(sql, values); });
    return rows;
}

StoredFile Store::claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension) {
    withIndex([](Database&) {}); // Nothing is written without the lock.
    for (;; ++start) {
        StoredFile file = StoredFile::named(camera, kind, start, extension);
        {
            const std::scoped_lock lock(memoryMutex_);
            if (!claimed_.emplace(file.path, Claim{file, uptime() - Milliseconds(wallTimeNow() - start)}).second)
                continue;
        }
        if (!QFileInfo::exists(pathOf(file)))
            return file;
        release(file);
    }
}

void Store::release(const StoredFile& file) {
    const std::scoped_lock lock(memoryMutex_);
    claimed_.erase(file.path);
}

std::vector<StoredFile> Store::claimed() const {
    const std::scoped_lock lock(memoryMutex_);
    std::vector<StoredFile> files;
    files.reserve(claimed_.size());
    for (const auto& [path, claim] : claimed_)
        files.emplace_back(claim.file).end += (uptime() - claim.startUptime).count();
    return files;
}

StoredFile Store::add(StoredFile file) {
    const auto releaseName = qScopeGuard([this, claim = file] { release(claim); });
    return index(std::move(file), false);
}

StoredFile Store::addFound(StoredFile file) { return index(std::move(file), true); }

StoredFile Store::index(StoredFile file, bool found) {
    withIndex([&](Database& index) {
        const QFileInfo onDisk(pathOf(file));
        if (!onDisk.exists())
            throw Fault(Fault::Step::Disk, pathOf(file) + " went away while it was being written");
        file.bytes = onDisk.size();
        file.made = found ? clock_.timeOfFound(file.end) : clock_.now();
        index.transaction([&] {
            file.id = index.number("INSERT OR IGNORE INTO files (path, camera, kind, start_ms, end_ms, bytes, skew_ms)"
                                   " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                                   {file.path, file.camera, static_cast<int>(file.kind), file.start, file.end,
                                    file.bytes, file.made - file.end});
            if (file.id != 0)
                outbox::enqueue(index, file, routes());
        });
    });
    return file;
}

StoredFile Store::saveSnapshot(const CameraId& camera, FileKind kind, WallTime taken, const QByteArray& jpeg) {
    const StoredFile file = claim(camera, kind, taken, "jpg");
    const auto releaseName = qScopeGuard([&] { release(file); });
    writeAtomically(pathOf(file), jpeg);
    return add(file);
}

} // namespace watchpost
