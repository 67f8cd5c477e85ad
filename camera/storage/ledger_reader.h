// Reads the ledger through a connection of its own, so that it holds up no recorder and works from another process.
// A reader sees the index as it was at one moment. Calls block and throw a `Fault`; use each object on one thread.
#pragma once

#include "camera/model/audit_entry.h"
#include "camera/model/coverage.h"
#include "camera/model/protected_range.h"
#include "camera/storage/backup_state.h"
#include "camera/storage/copies.h"
#include "camera/storage/database.h"
#include "camera/storage/records.h"
#include "camera/storage/stored_file.h"
#include "camera/storage/visit_search.h"

#include <optional>

namespace watchpost {

class LedgerReader {
public:
    struct DiskShare {
        qint64 bytes = 0;
        std::optional<WallTime> oldestClip;
    };
    struct UploadBacklog {
        qint64 files = 0;
        std::optional<WallTime> oldest;
    };

    /// Footage with no hole in it, and the clip that holds it.
    struct ClipPart {
        QString path; ///< The path is absolute.
        WallTime clipStart = 0;
        TimeRange range;
        qint64 bytes = 0; ///< The size of the finished file, or 0 while the clip is being written.
        /// The copy is set if only an uplink has the clip. `path` is then where the clip will be once
        /// it has been fetched.
        std::optional<Copy> copy;
    };

    /// A folder with no index has an empty ledger.
    explicit LedgerReader(const QString& folder);

    /// Returns the ids of all cameras that the ledger has a record of.
    [[nodiscard]] QStringList cameras();
    [[nodiscard]] LedgerRows rows(const QString& camera, WallTime from, WallTime to);
    [[nodiscard]] CoverageSpans coverage(const QString& camera, WallTime from, WallTime to) {
        return coverageOf(rows(camera, from, to), from, to, present_);
    }
    /// Returns about a month of spans from the start of the range. No span is cut by the end of the page, and the next
    /// page
    /// begins where the last span ends.
    [[nodiscard]] CoverageSpans coveragePage(const QString& camera, TimeRange range);
    /// Returns the time at which the reader was opened.
    [[nodiscard]] WallTime present() const { return present_; }

    /// Returns the parts that reach into the range, in order of their starts. They include clips that are being
    /// written, and clips on uplinks that add to the local footage.
    [[nodiscard]] std::vector<ClipPart> clipParts(const QString& camera, TimeRange range);
    [[nodiscard]] std::optional<WallTime> nextFootage(const QString& camera, WallTime after);

    /// Hands over the events that begin in the range, until `take` returns false.
    void forEachEvent(const QString& camera, TimeRange range, bool newestFirst,
                      const std::function<bool(const StoredEvent&)>& take);
    /// See `visitSearch` for these three.
    [[nodiscard]] std::vector<StoredVisit> visits(TimeRange range, qint64 most, const QStringList& cameras = {}) {
        return index_ ? visitSearch::inRange(*index_, range, most, cameras) : std::vector<StoredVisit>();
    }
    [[nodiscard]] std::vector<StoredVisit> newestVisits(const visitSearch::Filter& filter, std::size_t most) {
        return index_ ? visitSearch::newest(*index_, filter, most) : std::vector<StoredVisit>();
    }
    [[nodiscard]] std::vector<StoredVisit> bestVisits(const visitSearch::Filter& filter, WallTime around,
                                                      const visitSearch::Score& score, std::size_t most) {
        return index_ ? visitSearch::best(*index_, filter, around, score, most) : std::vector<StoredVisit>();
    }
    /// See `auditRows::readPage`.
    [[nodiscard]] AuditEntries auditPage(TimeRange range, std::optional<qint64> before);
    /// Returns the newest outcomes in the range, in order of time.
    [[nodiscard]] std::vector<StoredOutcome> alertOutcomes(const QString& camera, TimeRange range, qint64 most);
    /// Hands over the snapshots of all cameras, oldest first: once for the local file, and once for each copy.
    void forEachMotionSnapshot(TimeRange range, const std::function<void(const StoredFile&)>& take);

    /// Returns the copies of the file that the configured uplinks are taken to have.
    [[nodiscard]] std::vector<Copy> copiesOfFile(const QString& path);
    [[nodiscard]] QString nameOfUplink(const QString& id) const { return uplinkNames_.value(id, id); }
    /// Returns the bytes of the clips and snapshots that began in the range.
    [[nodiscard]] qint64 bytesRecorded(const QString& camera, TimeRange range);
    [[nodiscard]] DiskShare diskShare(const QString& camera);
    [[nodiscard]] UploadBacklog backlog(const QString& uplink);
    [[nodiscard]] qint64 missingCopies(const QString& uplink);
    [[nodiscard]] Rehearsal rehearsal(const QString& uplink);
    [[nodiscard]] std::vector<ProtectedRange> protectedRanges();
    /// Whether this disk has a clip of that time which no uplink has.
    [[nodiscard]] bool hasClipOnlyHere(const QString& camera, TimeRange range);

private:
    void readRuns(bool isStationRunning);
    void extendToPresent(LedgerRows& rows) const;
    void readFootage(LedgerRows& rows, const QString& camera, WallTime from, WallTime to);

    /// Returns the best copy of each file that any configured uplink has. The key is the file's start.
    [[nodiscard]] std::map<WallTime, Copy> copiesOf(const QString& camera, FileKind kind, TimeRange starts);
    [[nodiscard]] std::vector<ClipPart> offSiteParts(const QString& camera, TimeRange range);

    QString folder_;
    std::optional<Database> index_;
    WallTime present_ = 0;
    CoverageSpans runs_;
    QHash<QString, QString> uplinkNames_; ///< The key is the uplink's id.
    /// The time of the last save, if the station is running. Nothing is taken to have changed since that save.
    std::optional<WallTime> savedAt_;
};

} // namespace watchpost
