#include "camera/storage/store.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/ledger.h"
#include "camera/storage/outbox.h"

#include <QFileInfo>
#include <QScopeGuard>

namespace watchpost {
namespace {

qint64 inWholeBlocks(qint64 bytes) {
    constexpr qint64 usualBlock = 4096;
    return (bytes + usualBlock - 1) / usualBlock * usualBlock;
}

} // namespace

StoredFile fileOf(const QVariantList& row) {
    return {row[0].toLongLong(),
            row[1].toString(),
            row[2].toString(),
            static_cast<FileKind>(row[3].toInt()),
            row[4].toLongLong(),
            row[5].toLongLong(),
            row[6].toLongLong(),
            row[7].toLongLong(),
            row[8].toLongLong(),
            {},
            static_cast<Tier>(row[9].toInt())};
}

void Store::setRoutes(std::vector<Route> routes) {
    const std::scoped_lock lock(mutex_);
    routes_ = std::move(routes);
}

std::vector<Route> Store::routes() const {
    const std::scoped_lock lock(mutex_);
    return routes_;
}

void Store::suspect(const QString& path) {
    constexpr qsizetype mostSuspects = 1000;
    const QString inFolder = path.mid(path_.size() + 1);
    const std::scoped_lock lock(mutex_);
    if (suspects_.size() < mostSuspects && !suspects_.contains(inFolder))
        suspects_ << inFolder;
}

QStringList Store::takeSuspects(qsizetype most) {
    const std::scoped_lock lock(mutex_);
    QStringList taken = suspects_.mid(0, most);
    suspects_.remove(0, taken.size());
    return taken;
}

StoredFile Store::claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension) {
    index.requireLock(); // Nothing is written without the lock.
    index.requireDiskOf(StoredFile::named(camera, kind, start, extension).path);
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
    StoredFile entered = enter(std::move(file), Source::Recorded);
    finishedBytes_ += inWholeBlocks(entered.bytes);
    return entered;
}

StoredFile Store::addFound(StoredFile file, Source source) { return enter(std::move(file), source); }

StoredFile Store::addCut(StoredFile file) { return enter(std::move(file), Source::Cut); }

qint64 Store::archiveTime() {
    qint64 time = 0;
    index.useWithClock([&](ArchiveClock& clock, Database&) { time = clock.now(); });
    return time;
}

qint64 Store::recordedBytes() const { return finishedBytes_ + openBytes(); }

qint64 Store::openBytes() const {
    qint64 bytes = 0;
    for (const StoredFile& file : claimed())
        bytes += inWholeBlocks(QFileInfo(pathOf(file)).size());
    return bytes;
}

StoredFile Store::enter(StoredFile file, Source source) {
    const bool found = source != Source::Recorded;
    index.useWithClock([&](ArchiveClock& clock, Database& database) {
        const QFileInfo onDisk(pathOf(file));
        if (!onDisk.exists())
            throw Fault(Fault::Step::Disk, pathOf(file) + " went away while it was being written");
        file.bytes = onDisk.size();
        if (source != Source::Cut) {
            file.made = found ? clock.timeOfFound(file.end) : clock.now();
            // While rebuilding, the end of the last run is only a guess, so a file may be overdue by a day of its own.
            file.found = found ? clock.now() - (source == Source::Rebuilding ? toMilliseconds(24h) + 1 : 0) : 0;
        }
        database.transaction([&] {
            file.id =
                database.number("INSERT OR IGNORE INTO files (path, camera, kind, start_ms, end_ms, bytes, skew_ms,"
                                " found_ms, tier) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                                {file.path, file.camera, static_cast<int>(file.kind), file.start, file.end, file.bytes,
                                 file.made - file.end, file.found, static_cast<int>(file.tier)});
            if (file.id == 0)
                return;
            if (source != Source::Cut)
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
