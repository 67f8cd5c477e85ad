// Names the data folder's files, and enters them in the index. Any thread may call; calls block, and throw a `Fault`.
#pragma once

#include "camera/storage/index.h"
#include "camera/storage/stored_file.h"

#include <map>
#include <mutex>
#include <set>

namespace watchpost {

/// An uplink, as the outbox knows it.
struct Route {
    QString uplink; ///< The uplink's id.
    bool demo = false;
    bool takesClips = true;
};

/// The columns that `fileOf` reads.
#define WATCHPOST_FILE_COLUMNS "files.id, path, camera, kind, start_ms, end_ms, bytes, end_ms + skew_ms, found_ms, tier"
[[nodiscard]] StoredFile fileOf(const QVariantList& row);

class Store {
public:
    /// How a file comes into the index. While the index is rebuilt, finding a file does not mean that it is new here.
    enum class Source : std::uint8_t { Recorded, Found, Rebuilding, Cut };

    explicit Store(const QString& folder) : index(folder), path_(folder) {}

    /// `folder`, `pathOf`, `setRoutes` and `routes` never block.
    [[nodiscard]] const QString& folder() const { return path_; }
    [[nodiscard]] QString pathOf(const StoredFile& file) const { return path_ + '/' + file.path; }
    void setRoutes(std::vector<Route> routes);
    [[nodiscard]] std::vector<Route> routes() const;

    Index index;
    /// Hold this mutex from deleting a file until deleting its row.
    ThreadMutex deleting;
    /// The paths of files that went for lack of room while the index could not be told. `deleting` guards the set.
    std::set<QString> erasedForRoom;
    /// Hold this mutex while a clip is cut down, which may take minutes. Take it before `deleting`, or alone.
    ThreadMutex cutting;
    /// Long work counts its steps here, to show that the disk has not hung.
    std::atomic<qint64> steps = 0;
    /// The size of the exports that wait in the data folder to be downloaded.
    std::atomic<qint64> stagedBytes = 0;
    /// The size of the files that have been fetched from uplinks.
    std::atomic<qint64> cachedBytes = 0;
    /// The present, by the archive's clock.
    [[nodiscard]] qint64 archiveTime();
    /// The room that this run's clips and snapshots have taken, including files being written. Deleting
    /// does not lower the sum.
    [[nodiscard]] qint64 recordedBytes() const;
    /// The part of `recordedBytes` that belongs to files which are still being written.
    [[nodiscard]] qint64 openBytes() const;

    /// Notes that a reader has found fault with the file at this absolute path, so that the file is checked soon.
    /// `suspect` and `takeSuspects` never block.
    void suspect(const QString& path);
    /// Returns the suspects as paths within the data folder.
    QStringList takeSuspects(qsizetype most);

    /// Reserves a name that no file has. The name is held until `add` or `release`, so that reconciling
    /// leaves the file alone.
    StoredFile claim(const CameraId& camera, FileKind kind, WallTime start, const QString& extension);
    void release(const StoredFile& file);
    /// Notes how far a claimed clip has come. This call never blocks.
    void noteProgress(const StoredFile& file);
    /// Returns the files that are being written. This call never blocks.
    [[nodiscard]] std::vector<StoredFile> claimed() const;
    /// Indexes a file that has just been finished and queues it for every uplink, in one transaction.
    StoredFile add(StoredFile file);
    /// Indexes and queues a file that was found on the disk.
    StoredFile addFound(StoredFile file, Source source = Source::Found);
    /// Indexes a claimed piece of a clip that is being cut down. The piece keeps the age that it is given, and is
    /// not queued for upload.
    StoredFile addCut(StoredFile file);
    StoredFile saveSnapshot(const CameraId& camera, FileKind kind, WallTime taken, const QByteArray& jpeg);

private:
    StoredFile enter(StoredFile file, Source source);

    QString path_;
    mutable std::mutex mutex_; // This mutex is never held across a disk call.
    std::vector<Route> routes_;
    std::map<QString, StoredFile> claimed_;
    QStringList suspects_;
    std::atomic<qint64> finishedBytes_ = 0;
};

} // namespace watchpost
