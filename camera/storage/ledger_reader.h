// Reads the ledger through a connection of its own, so that it holds up no recorder and works from another process.
// A reader sees the index as it was at one moment. Calls block and throw a `Fault`; use each object on one thread.
#pragma once

#include "camera/model/coverage.h"
#include "camera/storage/backup_state.h"
#include "camera/storage/copies.h"
#include "camera/storage/database.h"
#include "camera/storage/records.h"
#include "camera/storage/stored_file.h"

#include <optional>

namespace watchpost {

class LedgerReader {
public:
    struct DiskShare {
        qint64 bytes = 0;
        std::optional<WallTime> oldestClip;
    };
    struct Backlog {
        qint64 files = 0;
        std::optional<WallTime> oldest;
    };

    /// Footage with no hole in it, and the clip that holds it.
    struct ClipPart {
        QString path; ///< Absolute.
        WallTime clipStart = 0;
        TimeRange range;
        qint64 bytes = 0; ///< Of the file when it was finished; 0 until then.
        /// If only an uplink has it. The path is then where it will be once it has been fetched.
        std::optional<Copy> copy;
    };

    /// A folder with no index has an empty ledger.
    explicit LedgerReader(const QString& folder);

    /// The ids of all that it has a record of.
    [[nodiscard]] QStringList cameras();
    [[nodiscard]] LedgerRows rows(const QString& camera, WallTime from, WallTime to);
    [[nodiscard]] CoverageSpans coverage(const QString& camera, WallTime from, WallTime to) {
        return coverageOf(rows(camera, from, to), from, to, present_);
    }
    /// The first whole spans of the range, about a month of them. Go on from the end of the last.
    [[nodiscard]] CoverageSpans coveragePage(const QString& camera, TimeRange range);
    /// When it was opened.
    [[nodiscard]] WallTime present() const { return present_; }

    /// Those that reach into the range, by their starts. Clips that are being written are among them, and so are
    /// those on uplinks that add to what is here.
    [[nodiscard]] std::vector<ClipPart> clipParts(const QString& camera, TimeRange range);
    [[nodiscard]] std::optional<WallTime> nextFootage(const QString& camera, WallTime after);

    /// Hands over those that begin in the range, until `take` returns false.
    void forEachMotion(const QString& camera, TimeRange range, bool newestFirst,
                       const std::function<bool(const StoredMotion&)>& take);
    /// Those of all cameras that reach into the range, the last to end first.
    [[nodiscard]] std::vector<StoredVisit> visits(TimeRange range, qint64 most);
    /// The newest in the range, in order of time.
    [[nodiscard]] std::vector<StoredOutcome> outcomes(const QString& camera, TimeRange range, qint64 most);
    /// Hands over the snapshots of all cameras, oldest first.
    void forEachMotionSnapshot(TimeRange range, const std::function<void(const StoredFile&)>& take);

    /// Those that the configured uplinks are taken to have.
    [[nodiscard]] std::vector<Copy> copiesOfFile(const QString& path);
    [[nodiscard]] QString nameOfUplink(const QString& id) const { return uplinkNames_.value(id, id); }
    /// The bytes of the clips that began in the range.
    [[nodiscard]] qint64 bytesRecorded(const QString& camera, TimeRange range);
    [[nodiscard]] DiskShare diskShare(const QString& camera);
    [[nodiscard]] Backlog backlog(const QString& uplink);
    [[nodiscard]] qint64 missingCopies(const QString& uplink);
    [[nodiscard]] Rehearsal rehearsal(const QString& uplink);

private:
    void readRuns(bool stationRuns);
    void extendToPresent(LedgerRows& rows) const;
    void readFootage(LedgerRows& rows, const QString& camera, WallTime from, WallTime to);

    /// By their starts: of each, the best that any configured uplink has.
    [[nodiscard]] std::map<WallTime, Copy> copiesOf(const QString& camera, FileKind kind, TimeRange starts);
    [[nodiscard]] std::vector<ClipPart> offSiteParts(const QString& camera, TimeRange range);

    QString folder_;
    std::optional<Database> index_;
    WallTime present_ = 0;
    CoverageSpans runs_;
    QHash<QString, QString> uplinkNames_; ///< By id.
    /// While the station runs: the time of its last save, since when nothing is taken to have changed.
    std::optional<WallTime> savedAt_;
};

} // namespace watchpost
