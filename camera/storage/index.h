// The one connection to the index, behind the data folder's lock. Any thread; calls block, and throw a `Fault`.
#pragma once

#include "camera/storage/archive_clock.h"
#include "camera/storage/data_folder.h"
#include "camera/storage/database.h"
#include "camera/storage/known_disks.h"

#include <atomic>
#include <mutex>

namespace watchpost {

class Index {
public:
    explicit Index(const QString& folder) : path_(folder), folder_(folder) {}

    /// Runs the work, one caller at a time. The first call takes the folder's lock. The call that finds the folder
    /// gone throws, and later ones take it up again.
    void use(const std::function<void(Database&)>& work);
    void useWithClock(const std::function<void(ArchiveClock&, Database&)>& work);
    void transaction(const std::function<void(Database&)>& work);
    Database::Rows query(const char* sql, const QVariantList& values = {});
    void check() {
        use([](Database&) {});
    }
    /// The same for one who only writes a file, and so need not wait for a migration.
    void requireLock() {
        if (!isMigrating_)
            check();
    }
    /// The same, and it looks again at which disks are mounted.
    void checkDisks();
    /// Whether it has the folder's lock, even if the index cannot be opened.
    [[nodiscard]] bool holdsFolder();

    /// These three tell of the last look at the disks, and never block. Paths are within the data folder.
    void requireDiskOf(const QString& path) const;
    [[nodiscard]] bool diskIsMissing(const QString& path) const;
    /// Why a part of the data folder waits for its disk; empty if none does.
    [[nodiscard]] QString missingDisk() const;

    /// Counts the times that it has been opened. Never blocks.
    [[nodiscard]] int openings() const { return openings_; }
    /// When it was last made anew in the middle of this run, and so lost the events before; else 0. Never blocks.
    [[nodiscard]] WallTime madeAt() const { return madeAt_; }

    /// Set while it may not know every file: at the start, and after it was damaged or went away.
    std::atomic<bool> needsReconciling = true;

private:
    void requireFolder();
    void reviewDisks();
    void open();
    void setAside();

    QString path_;
    std::mutex mutex_;
    DataFolder folder_;
    KnownDisks disks_{path_};
    mutable std::mutex disksMutex_; // Never held across a disk call.
    KnownDisks reviewedDisks_{path_};
    std::optional<Database> database_;
    ArchiveClock clock_;
    std::atomic<int> openings_ = 0;
    std::atomic<bool> isMigrating_ = false;
    std::atomic<WallTime> madeAt_ = 0;
};

} // namespace watchpost
