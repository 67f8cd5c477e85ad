// The data folder's files and their index. Any thread; calls block, and throw a `Fault`.
#pragma once

#include "camera/storage/archive_clock.h"
#include "camera/storage/data_folder.h"
#include "camera/storage/stored_file.h"

#include <atomic>
#include <map>
#include <mutex>

namespace watchpost {

/// An uplink, as the outbox knows it.
struct Route {
    QString uplink;
    bool demo = false;
    bool takesClips = true;
};

/// The columns that `fileOf` reads.
#define WATCHPOST_FILE_COLUMNS "files.id, path, camera, kind, start_ms, end_ms, bytes, end_ms + skew_ms"
[[nodiscard]] StoredFile fileOf(const QVariantList& row);

class Store {
public:
    explicit Store(const QString& folder) : path_(folder), folder_(folder) {}

    /// These five never block.
    [[nodiscard]] const QString& folder() const { return path_; }
    [[nodiscard]] QString pathOf(const StoredFile& file) const { return path_ + '/' + file.path; }
    void setRoutes(std::vector<Route> routes);
    [[nodiscard]] std::vector<Route> routes() const;
    /// Counts the times that an index has been opened.
    [[nodiscard]] int openings() const { return openings_; }

    /// Set while the index may not know every file: at the start, and after it was damaged or went away.
    std::atomic<bool> needsReconciling = true;
    /// Held from deleting a file until deleting its row.
    std::mutex deleting;

    /// Runs the work on the index, one caller at a time. The first call takes the folder's lock. The call that finds
    /// the folder gone throws, and later ones take it up again.
    void withIndex(const std::function<void(Database&)>& work);
    void withClock(const std::function<void(ArchiveClock&, Database&)>& work);
    Database::Rows query(const char* sql, const QVariantList& values = {});

    /// A name that no file has, held until `add` or `release` so that reconciling leaves the file alone.
    StoredFile claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension);
    void release(const StoredFile& file);
    /// Those being written, each ending now. Never blocks.
    [[nodiscard]] std::vector<StoredFile> claimed() const;
    /// Indexes a file that has just been finished and queues it for every uplink, in one transaction.
    StoredFile add(StoredFile file);
    /// The same for one that was found on the disk.
    StoredFile addFound(StoredFile file);
    StoredFile saveSnapshot(const CameraId& camera, FileKind kind, WallTime taken, const QByteArray& jpeg);

private:
    struct Claim {
        StoredFile file;
        Milliseconds startUptime;
    };

    StoredFile index(StoredFile file, bool found);
    void requireFolder();
    void openIndex();
    void setIndexAside();

    QString path_;
    std::mutex indexMutex_;
    DataFolder folder_;
    std::optional<Database> index_;
    ArchiveClock clock_;
    std::atomic<int> openings_ = 0;
    mutable std::mutex memoryMutex_; // Never held across a disk call.
    std::vector<Route> routes_;
    std::map<QString, Claim> claimed_;
};

} // namespace watchpost
