#include "camera/storage/store.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/ledger.h"
#include "camera/storage/outbox.h"

#include <QFileInfo>
#include <QScopeGuard>

namespace watchpost {

StoredFile fileOf(const QVariantList& row) {
    return {row[0].toLongLong(), row[1].toString(),   row[2].toString(),   static_cast<FileKind>(row[3].toInt()),
            row[4].toLongLong(), row[5].toLongLong(), row[6].toLongLong(), row[7].toLongLong()};
}

void Store::setRoutes(std::vector<Route> routes) {
    const std::scoped_lock lock(mutex_);
    routes_ = std::move(routes);
}

std::vector<Route> Store::routes() const {
    const std::scoped_lock lock(mutex_);
    return routes_;
}

StoredFile Store::claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension) {
    index.check(); // Nothing is written without the lock.
    for (;; ++start) {
        StoredFile file = StoredFile::named(camera, kind, start, extension);
        {
            const std::scoped_lock lock(mutex_);
            if (!claimed_.emplace(file.path, file).second)
                continue;
        }
        if (!QFileInfo::exists(pathOf(file)))
            return file;
        release(file);
    }
}

void Store::release(const StoredFile& file) {
    const std::scoped_lock lock(mutex_);
    claimed_.erase(file.path);
}

void Store::noteProgress(const StoredFile& file) {
    const std::scoped_lock lock(mutex_);
    claimed_[file.path] = file;
}

std::vector<StoredFile> Store::claimed() const {
    const std::scoped_lock lock(mutex_);
    std::vector<StoredFile> files;
    files.reserve(claimed_.size());
    for (const auto& [path, file] : claimed_)
        files.push_back(file);
    return files;
}

StoredFile Store::add(StoredFile file) {
    const auto releaseName = qScopeGuard([this, claim = file] { release(claim); });
    return enter(std::move(file), false);
}

StoredFile Store::addFound(StoredFile file) { return enter(std::move(file), true); }

StoredFile Store::enter(StoredFile file, bool found) {
    index.useWithClock([&](const ArchiveClock& clock, Database& database) {
        const QFileInfo onDisk(pathOf(file));
        if (!onDisk.exists())
            throw Fault(Fault::Step::Disk, pathOf(file) + " went away while it was being written");
        file.bytes = onDisk.size();
        file.made = found ? clock.timeOfFound(file.end) : clock.now();
        database.transaction([&] {
            file.id =
                database.number("INSERT OR IGNORE INTO files (path, camera, kind, start_ms, end_ms, bytes, skew_ms)"
                                " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                                {file.path, file.camera, static_cast<int>(file.kind), file.start, file.end, file.bytes,
                                 file.made - file.end});
            if (file.id == 0)
                return;
            outbox::enqueue(database, file, routes());
            if (file.kind == FileKind::Clip && found)
                ledger::noteFoundClip(database, file);
            else if (file.kind == FileKind::Clip)
                ledger::noteClip(database, file, ledger::Fate::Kept);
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
