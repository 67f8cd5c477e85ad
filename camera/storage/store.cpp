#include "camera/storage/store.h"

#include "camera/fault.h"
#include "camera/storage/files.h"
#include "camera/storage/outbox.h"

#include <QDir>
#include <QFileInfo>
#include <QScopeGuard>

#include <array>

#include <fcntl.h>
#include <sys/file.h>

namespace watchpost {
namespace {

constexpr std::array schema{
    "CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, camera TEXT NOT NULL,"
    " kind INTEGER NOT NULL, start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, bytes INTEGER NOT NULL)",
    "CREATE INDEX files_by_time ON files (start_ms)",
    "CREATE TABLE uplinks (name TEXT PRIMARY KEY, url_hash TEXT NOT NULL)",
    "CREATE TABLE outbox (file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, uplink TEXT NOT NULL,"
    " rank INTEGER NOT NULL, parked TEXT NOT NULL DEFAULT '', PRIMARY KEY (file, uplink))",
    "CREATE INDEX outbox_in_order ON outbox (uplink, parked, rank, file)",
    "CREATE TABLE events (id INTEGER PRIMARY KEY, camera TEXT NOT NULL, kind INTEGER NOT NULL,"
    " start_ms INTEGER NOT NULL, end_ms INTEGER NOT NULL, detail TEXT NOT NULL, UNIQUE (camera, kind, start_ms))",
    "CREATE TABLE cancellations (id INTEGER PRIMARY KEY, entry TEXT NOT NULL)",
};

} // namespace

StoredFile fileOf(const QVariantList& row) {
    return {row[0].toLongLong(), row[1].toString(),   row[2].toString(),  static_cast<FileKind>(row[3].toInt()),
            row[4].toLongLong(), row[5].toLongLong(), row[6].toLongLong()};
}

void Store::setRoutes(std::vector<Route> routes) {
    const std::scoped_lock lock(memoryMutex_);
    routes_ = std::move(routes);
}

std::vector<Route> Store::routes() const {
    const std::scoped_lock lock(memoryMutex_);
    return routes_;
}

void Store::lockFolder() {
    Descriptor folder;
    if (QDir().mkpath(folder_))
        folder = Descriptor(open(QFile::encodeName(folder_).constData(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder.valid() || access(QFile::encodeName(folder_).constData(), W_OK) != 0) {
        if (errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EROFS)
            throwDiskFault("cannot use the data folder " + folder_);
        throw StoreRefused("cannot use the data folder " + folder_ + ": " + qt_error_string());
    }
    if (flock(folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        throw StoreRefused("another Watchpost is already using the data folder " + folder_ +
                           "; close it, or choose another with --data-dir");
    lock_ = std::move(folder);
}

void Store::openIndex() {
    Database index(folder_ + "/index.sqlite");
    const qint64 version = index.number("PRAGMA user_version");
    if (version > schemaVersion)
        throw StoreRefused(
            QString("the data folder %1 was written by a newer Watchpost (format %2)").arg(folder_).arg(version));
    index.run("PRAGMA journal_mode = WAL");
    index.run("PRAGMA synchronous = NORMAL"); // What a power cut takes from the index, reconciling puts back.
    index.run("PRAGMA foreign_keys = ON");
    if (version == 0) {
        index.transaction([&] {
            for (const char* statement : schema)
                index.run(statement);
            index.run("PRAGMA user_version = 1");
        });
    }
    index_ = std::move(index);
}

/// The files are the truth, and a new index is rebuilt from them.
void Store::setIndexAside() {
    index_.reset();
    needsReconciling = true;
    const QString name = folder_ + "/index.sqlite";
    for (const char* suffix : {"", "-wal", "-shm"})
        QFile::rename(name + suffix, name + ".damaged-" + QString::number(wallTimeNow()) + suffix);
}

void Store::withIndex(const std::function<void(Database&)>& work) {
    const std::scoped_lock lock(indexMutex_);
    if (!lock_.valid())
        lockFolder();
    try {
        if (!index_)
            openIndex();
        work(*index_);
    } catch (const DatabaseDamaged& damage) {
        setIndexAside();
        throw Fault(Fault::Step::Disk, damage.what() + QString("; it is being rebuilt from the files"));
    }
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
            if (!claimed_.emplace(file.path, file).second)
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
    for (const auto& [path, file] : claimed_)
        files.push_back(file);
    return files;
}

StoredFile Store::add(StoredFile file) {
    const auto releaseName = qScopeGuard([this, claim = file] { release(claim); });
    file.bytes = QFileInfo(pathOf(file)).size();
    withIndex([&](Database& index) {
        index.transaction([&] {
            file.id =
                index.number("INSERT OR IGNORE INTO files (path, camera, kind, start_ms, end_ms, bytes)"
                             " VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                             {file.path, file.camera, static_cast<int>(file.kind), file.start, file.end, file.bytes});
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
