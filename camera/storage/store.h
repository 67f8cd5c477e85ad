// The data folder: its lock, its files and their index. Any thread; calls block, and throw a `Fault`.
#pragma once

#include "camera/net/descriptor.h"
#include "camera/storage/database.h"
#include "camera/storage/stored_file.h"

#include <atomic>
#include <map>
#include <mutex>

namespace watchpost {

/// The folder cannot be used at all, and waiting will not help.
class StoreRefused final : public std::runtime_error {
public:
    explicit StoreRefused(const QString& why) : std::runtime_error(why.toStdString()) {}
};

/// An uplink, as the outbox knows it.
struct Route {
    QString uplink;
    bool demo = false;
    bool takesClips = true;
};

/// The columns that `fileOf` reads.
#define WATCHPOST_FILE_COLUMNS "files.id, path, camera, kind, start_ms, end_ms, bytes"
[[nodiscard]] StoredFile fileOf(const QVariantList& row);

class Store {
public:
    static constexpr int schemaVersion = 1;

    explicit Store(QString folder) : folder_(std::move(folder)) {}

    /// These four never block.
    [[nodiscard]] const QString& folder() const { return folder_; }
    [[nodiscard]] QString pathOf(const StoredFile& file) const { return folder_ + '/' + file.path; }
    void setRoutes(std::vector<Route> routes);
    [[nodiscard]] std::vector<Route> routes() const;

    /// Set while the index may not know every file: at the start, and after it was found damaged.
    std::atomic<bool> needsReconciling = true;

    /// Runs the work on the index, one caller at a time. The first call takes the folder's lock.
    void withIndex(const std::function<void(Database&)>& work);
    Database::Rows query(const char* sql, const QVariantList& values = {});

    /// A name that no file has, held until `add` or `release` so that reconciling leaves the file alone.
    StoredFile claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension);
    void release(const StoredFile& file);
    /// Those being written. Never blocks.
    [[nodiscard]] std::vector<StoredFile> claimed() const;
    /// Indexes a finished file and queues it for every uplink, in one transaction.
    StoredFile add(StoredFile file);
    StoredFile saveSnapshot(const CameraId& camera, FileKind kind, WallTime taken, const QByteArray& jpeg);

private:
    void lockFolder();
    void openIndex();
    void setIndexAside();

    QString folder_;
    std::mutex indexMutex_;
    Descriptor lock_;
    std::optional<Database> index_;
    mutable std::mutex memoryMutex_; // Never held across a disk call.
    std::vector<Route> routes_;
    std::map<QString, StoredFile> claimed_;
};

} // namespace watchpost
