#include "camera/storage/ledger.h"

#include "camera/base/descriptor.h"
#include "camera/media/frame_rhythm.h"
#include "camera/storage/index_place.h"
#include "camera/storage/stored_values.h"

#include <QFile>

#include <fcntl.h>

namespace watchpost::ledger {
namespace {

template <class Enum>
QVariant stored(Enum value) {
    return static_cast<int>(value);
}

void addFootage(Database& index, const StoredFile& clip, TimeRange range, Fate fate) {
    index.run("INSERT OR REPLACE INTO footage VALUES (?, ?, ?, ?, ?)",
              {clip.camera, clip.start, range.from, range.to, stored(fate)});
}

} // namespace

void save(Store& store, const CoverageSpans& runs, const std::vector<CameraState>& states,
          const std::vector<CameraFinding>& findings) {
    store.index.transaction([&](Database& index) {
        for (const CoverageSpan& run : runs)
            index.run("INSERT INTO runs (start_ms, end_ms, ending) VALUES (?, ?, ?)"
                      " ON CONFLICT DO UPDATE SET end_ms = excluded.end_ms, ending = excluded.ending",
                      {run.from, run.to, stored(run.trouble)});
        for (const auto& [camera, span] : states)
            index.run("INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                      {camera, span.from, span.to, stored(span.state), stored(span.trouble), span.missed, span.reason,
                       span.logEntry});
        for (const auto& [camera, finding] : findings) {
            // An index that was made anew has lost what the detector found, so earlier time must not pass for quiet.
            const WallTime madeAt = store.index.madeAt();
            const bool isFromBefore =
                finding.vouchesForQuiet() && finding.during.from < madeAt && madeAt <= wallTimeNow();
            if (isFromBefore && finding.during.to <= madeAt)
                continue;
            index.run("INSERT INTO findings VALUES (?, ?, ?, ?, ?)"
                      " ON CONFLICT DO UPDATE SET end_ms = max(end_ms, excluded.end_ms)",
                      {camera, isFromBefore ? madeAt : finding.during.from, stored(finding.kind), finding.during.to,
                       finding.reason});
        }
        for (const StoredFile& file : store.claimed()) {
            if (file.end > file.start && index.number("SELECT 1 FROM files WHERE path = ?", {file.path}) == 0)
                noteClip(index, file, Fate::Growing);
        }
    });
}

void sync(const Store& store) {
    // SQLite holds no lock on the write-ahead log, so closing the file here takes no lock away.
    const QByteArray name = QFile::encodeName(indexPathOf(store.folder()) + "-wal");
    if (const Descriptor log(open(name.constData(), O_WRONLY | O_CLOEXEC)); log.valid())
        fdatasync(log.get());
}

std::optional<CoverageSpan> runBefore(Index& index, WallTime start) {
    const auto rows =
        index.query("SELECT start_ms, end_ms, ending FROM runs WHERE start_ms != ? ORDER BY id DESC LIMIT 1", {start});
    if (rows.empty())
        return std::nullopt;
    return CoverageSpan{.from = rows[0][0].toLongLong(),
                        .to = rows[0][1].toLongLong(),
                        .trouble = static_cast<OutageKind>(rows[0][2].toInt())};
}

void noteClip(Database& index, const StoredFile& clip, Fate fate) {
    // A frame between two holes needs a length, or a clip of such frames could not be found.
    constexpr qint64 lengthOfLoneFrame = 100;
    WallTime from = clip.start;
    for (const Hole& hole : clip.holes) {
        addFootage(index, clip, {from, std::max(clip.start + hole.from, from + lengthOfLoneFrame)}, fate);
        from = clip.start + hole.to;
    }
    addFootage(index, clip, {from, clip.end}, fate);
}

void noteFoundClip(Database& index, const StoredFile& clip) {
    forgetFootageOf(index, clip);
    noteClip(index, clip, Fate::Kept);
}

void forgetFootageOf(Database& index, const StoredFile& clip) {
    index.run("DELETE FROM footage WHERE camera = ? AND clip_ms = ?", {clip.camera, clip.start});
}

bool noteChangedFile(Database& index, const StoredFile& file) {
    const auto known = index.run("SELECT bytes FROM files WHERE path = ?", {file.path});
    if (known.empty())
        return false;
    index.run("UPDATE camera_totals SET bytes = bytes + ? WHERE camera = ?",
              {file.bytes - known[0][0].toLongLong(), file.camera});
    index.run("UPDATE files SET bytes = ? WHERE path = ?", {file.bytes, file.path});
    if (file.kind != FileKind::Clip)
        return false;
    RangeSet<TimeRange> claimed;
    for (const auto& row :
         index.run("SELECT start_ms, end_ms FROM footage WHERE camera = ? AND clip_ms = ? AND fate = ?",
                   {file.camera, file.start, stored(Fate::Kept)}))
        claimed.add({row[0].toLongLong(), row[1].toLongLong()});
    RangeSet<TimeRange> holes;
    for (const Hole& hole : file.holes)
        holes.add({file.start + hole.from, file.start + hole.to});
    const RangeSet<TimeRange> held = RangeSet<TimeRange>{{file.start, file.end}}.without(holes);
    RangeSet<TimeRange> lost;
    for (const TimeRange& range : claimed.without(held)) {
        // The last frame's own length is not measured.
        if (held.empty() || Milliseconds(range.length()) >= FrameRhythm::shortestHole)
            lost.add(range);
    }
    if (lost.empty())
        return false;
    index.run("DELETE FROM footage WHERE camera = ? AND clip_ms = ? AND fate = ?",
              {file.camera, file.start, stored(Fate::Kept)});
    for (const auto& [ranges, fate] : {std::pair{claimed.without(lost), Fate::Kept}, {lost, Fate::Damaged}}) {
        for (const TimeRange& range : ranges)
            addFootage(index, file, range, fate);
    }
    return true;
}

void noteDeletion(Database& index, const QString& path, Fate fate) {
    index.run("INSERT OR REPLACE INTO deletions VALUES (?, ?)", {path, stored(fate)});
}

bool forgetFile(Database& index, const QString& path, Fate fate) {
    for (const auto& noted : index.run("DELETE FROM deletions WHERE path = ? RETURNING fate", {path}))
        fate = static_cast<Fate>(noted[0].toInt());
    const auto rows = index.run("DELETE FROM files WHERE path = ? RETURNING camera, start_ms, kind", {path});
    if (!rows.empty() && rows[0][2].toInt() == stored(FileKind::Clip))
        index.run("UPDATE footage SET fate = ? WHERE camera = ? AND clip_ms = ?",
                  {stored(fate), rows[0][0], rows[0][1]});
    return !rows.empty() && fate == Fate::Vanished;
}

Fate fateOfMissingFile(const Store& store, const QString& path) {
    return store.erasedForRoom.contains(path) ? Fate::NoRoom : Fate::Vanished;
}

bool forgetMissingFile(Store& store, Database& index, const QString& path) {
    return forgetFile(index, path, fateOfMissingFile(store, path));
}

void settleUnfinished(Store& store) {
    store.index.transaction([&](Database& index) {
        index.run("DELETE FROM deletions"); // A crash has kept these deletions from happening.
        index.run("UPDATE footage SET fate = ? WHERE fate > " SQL_KEPT " AND fate = ?",
                  {stored(Fate::Vanished), stored(Fate::Growing)});
        for (const StoredFile& file : store.claimed())
            index.run("UPDATE footage SET fate = ? WHERE camera = ? AND clip_ms = ? AND fate = ?",
                      {stored(Fate::Growing), file.camera, file.start, stored(Fate::Vanished)});
    });
}

void forgetBefore(Database& index, WallTime time) {
    index.run("DELETE FROM footage WHERE fate > " SQL_KEPT " AND fate IN " SQL_EACH_GONE " AND end_ms < ?", {time});
    // The audit trail outlives the ledger, and the backup keeps only the hours that are listed.
    index.run("DELETE FROM changed_hours WHERE hour < ? AND NOT EXISTS (SELECT 1 FROM audit"
              " WHERE last_ms >= hour * 3600000 AND last_ms < (hour + 1) * 3600000)",
              {time / toMilliseconds(1h)});
    index.run("DELETE FROM states WHERE end_ms < ?", {time});
    index.run("DELETE FROM findings WHERE end_ms < ?", {time});
    // The last run before `time` stays, since it says why the station was off afterwards.
    index.run("DELETE FROM runs WHERE end_ms < ?1 AND start_ms < (SELECT max(start_ms) FROM runs WHERE start_ms < ?1)",
              {time});
}

void forgetRunsBeforeRestore(Store& store) {
    // Restored runs have ids below zero.
    store.index.query("DELETE FROM runs WHERE id > 0 AND end_ms > (SELECT min(start_ms) FROM runs WHERE id < 0)");
}

} // namespace watchpost::ledger
