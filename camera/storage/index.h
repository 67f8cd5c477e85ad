// The one connection to the index, behind the data folder's lock. Any thread may call; calls block,
// and throw a `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/storage/archive_clock.h"
#include "camera/storage/data_folder.h"
#include "camera/storage/database.h"
#include "camera/storage/known_disks.h"
#include "core/thread_mutex.h"

#include <atomic>
#include <mutex>

namespace watchpost {

class Index {
public:
    explicit Index(const QString& folder) : path_(folder), folder_(folder) {}

    /// Runs the work, one caller at a time. The first call takes the folder's lock. The call that finds the folder gone
    /// throws, and later calls take the folder up again.
    void use(const std::function<void(Database&)>& work);
    void useWithClock(const std::function<void(ArchiveClock&, Database&)>& work);
    void transaction(const std::function<void(Database&)>& work);
    Database::Rows query(const char* sql, const QVariantList& values = {});
    void check() {
        use([](Database&) {});
    }
    /// Works like `check`, for a caller that only writes a file and so need not wait for a migration.
    void requireLock() {
        if (!isMigrating_)
            check();
    }
    /// Works like `check`, and also looks again at which disks are mounted.
    void checkDisks();
    /// Whether this object has the folder's lock, even if the index cannot be opened.
    [[nodiscard]] bool holdsFolder();

    /// `requireDiskOf`, `diskIsMissing` and `missingDisk` go by the last look at the disks, and never block. Paths are
    /// within the data folder.
    void requireDiskOf(const QString& path) const;
    [[nodiscard]] bool diskIsMissing(const QString& path) const;
    /// Says why a part of the data folder waits for its disk. The text is empty if no part waits.
    [[nodiscard]] QString missingDisk() const;

    /// Returns how often the index has been opened. This call never blocks.
    [[nodiscard]] int openings() const { return openings_; }
    /// Returns when the index was last made anew in the middle of this run, and so lost the earlier events, or else 0.
    /// This call never blocks.
    [[nodiscard]] WallTime madeAt() const { return madeAt_; }

    /// The flag is set while the index may not know every file: at the start, and after the index was
    /// damaged or went away.
    std::atomic<bool> needsReconciling = true;

private:
    void requireFolder();
    void reviewDisks();
    void open();
    void tickClock();
    /// Returns whether reads have failed for so long that the index counts as damaged.
    bool noteFailedRead();
    void setAside();

    QString path_;
    ThreadMutex mutex_;
    DataFolder folder_;
    KnownDisks disks_{path_};
    mutable std::mutex disksMutex_; // This mutex is never held across a disk call.
    KnownDisks reviewedDisks_{path_};
    std::optional<Database> database_;
    std::optional<Interval> failedReads_;
    ArchiveClock clock_;
    std::atomic<int> openings_ = 0;
    std::atomic<bool> isMigrating_ = false;
    std::atomic<WallTime> madeAt_ = 0;
    bool wasSetAside_ = false;
};

} // namespace watchpost
