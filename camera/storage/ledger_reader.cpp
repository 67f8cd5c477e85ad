#include "camera/storage/ledger_reader.h"

#include "camera/base/fault.h"
#include "camera/storage/audit_rows.h"
#include "camera/storage/fetched_files.h"
#include "camera/storage/index_place.h"
#include "camera/storage/ledger.h"
#include "camera/storage/schema.h"
#include "camera/storage/stored_values.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace watchpost {
namespace {

/// A station saves every two seconds.
constexpr qint64 longestSinceSave = 10'000;
/// The clip of a live camera lags its last frame by less than this.
constexpr qint64 writingLag = 3000;
constexpr qint64 longestLivePart = 120'000;
/// Clips, and parts in different qualities, date one moment up to this far apart.
constexpr qint64 slackBetweenCopies = 100;

QString whyDeleted(ledger::Fate fate) {
    static const std::map<ledger::Fate, QString> reasons{
        {ledger::Fate::TooOld, "deleted for its age (keep_days)"},
        {ledger::Fate::OverSize, "deleted to stay within the size limit (max_gb)"},
        {ledger::Fate::NoRoom, "deleted to keep space free on the disk (min_free_gb)"},
        {ledger::Fate::Vanished, "the file is gone, and Watchpost did not delete it"},
        {ledger::Fate::Damaged, "the file has been damaged or cut short, and Watchpost did not do that"},
        {ledger::Fate::Quiet, "deleted since nothing happened in it that is kept for longer"},
        {ledger::Fate::LeftBehind, "it had not left the computer that this station was restored from"},
        {ledger::Fate::Unrecorded, "the file is gone, and the index has lost the reason"}};
    return reasons.at(fate);
}

void sortByStart(CoverageSpans& spans) {
    if (!std::ranges::is_sorted(spans, {}, &CoverageSpan::from))
        std::ranges::sort(spans, {}, &CoverageSpan::from);
}

/// A piece that was cut from a clip lies within that clip's span, and went later and for a reason of its own. The spans
/// must be in order of their starts.
CoverageSpans withPiecesOnTop(const CoverageSpans& deleted) {
    CoverageSpans spans;
    for (const CoverageSpan& piece : deleted) {
        if (spans.empty() || piece.from >= spans.back().to) {
            spans.push_back(piece);
            continue;
        }
        CoverageSpan rest = spans.back();
        rest.from = piece.to;
        spans.back().to = std::max(piece.from, spans.back().from);
        spans.push_back(piece);
        if (rest.length() > 0)
            spans.push_back(std::move(rest));
    }
    return spans;
}

} // namespace

LedgerReader::LedgerReader(const QString& folder) : folder_(folder), present_(wallTimeNow()) {
    if (!QFileInfo::exists(indexPathOf(folder))) {
        if (QFileInfo::exists(folder) && !QFileInfo(folder).isExecutable())
            throw Fault(Fault::Step::Disk, "no permission to read the data folder " + folder);
        return;
    }
    const bool isStationRunning = DataFolder::inUse(folder);
    index_.emplace(indexPathOf(folder), Database::Mode::ReadOnly);
    index_->run("BEGIN");
    const qint64 version = index_->number("PRAGMA user_version");
    if (version > schemaVersion)
        throw Fault(Fault::Step::Disk, "the data folder " + folder + " was written by a newer Watchpost");
    if (version == 0) {
        index_.reset();
        return;
    }
    if (version < schemaVersion) { // A reader must leave the folder as it is.
        index_ = index_->temporaryCopy();
        migrate(*index_, version, std::nullopt);
    }
    readRuns(isStationRunning);
    for (const QVariantList& row : index_->run("SELECT name, label FROM uplinks WHERE label != ''"))
        uplinkNames_[row[0].toString()] = row[1].toString();
}

void LedgerReader::readRuns(bool isStationRunning) {
    index_->forEach("SELECT start_ms, end_ms, ending FROM runs ORDER BY id", {}, [this](const Database::Row& row) {
        runs_.push_back(
            {.from = row.number(0), .to = row.number(1), .trouble = static_cast<OutageKind>(row.number(2))});
    });
    present_ = wallTimeNow();
    if (isStationRunning && !runs_.empty() && runs_.back().trouble == OutageKind::UncleanStop &&
        std::abs(present_ - runs_.back().to) < longestSinceSave)
        savedAt_ = std::exchange(runs_.back().to, present_);
    sortByStart(runs_);
}

QStringList LedgerReader::cameras() {
    QStringList ids;
    // Stepping from one id to the next reads a row for each camera, where DISTINCT would read them all.
    for (QString id = ""; index_;) {
        id = index_
                 ->run(
                     "SELECT coalesce(min(camera), '') FROM (SELECT min(camera) AS camera FROM states WHERE camera > ?1"
                     " UNION SELECT min(camera) FROM footage WHERE camera > ?1)",
                     {id})[0][0]
                 .toString();
        if (id.isEmpty())
            break;
        ids << id;
    }
    return ids;
}

LedgerRows LedgerReader::rows(const QString& camera, WallTime from, WallTime to) {
    LedgerRows rows{.runs = runs_};
    if (!index_)
        return rows;
    from -= coverageMargin;
    to += coverageMargin;
    index_->forEach("SELECT start_ms, end_ms, state, trouble, missed, reason, log_entry FROM states"
                    " WHERE camera = ?1 AND start_ms < ?3 AND start_ms >="
                    " coalesce((SELECT max(start_ms) FROM states WHERE camera = ?1 AND start_ms <= ?2), ?2)"
                    " ORDER BY start_ms",
                    {camera, from, to}, [&](const Database::Row& row) {
                        rows.states.push_back({row.number(0), row.number(1) == savedAt_ ? present_ : row.number(1),
                                               static_cast<Coverage>(row.number(2)),
                                               static_cast<OutageKind>(row.number(3)), row.number(4) != 0, row.text(5),
                                               row.number(6)});
                    });
    index_->forEach("SELECT kind, start_ms, end_ms, reason FROM findings WHERE camera = ? AND start_ms BETWEEN ? AND ?"
                    " AND (kind <= ? OR kind = ?)",
                    {camera, from - StoredFinding::longest, to, static_cast<int>(Finding::Kind::Dark),
                     static_cast<int>(Finding::Kind::MaskingBehind)},
                    [&](const Database::Row& row) {
                        rows.findings.push_back(
                            {static_cast<Finding::Kind>(row.number(0)), {row.number(1), row.number(2)}, row.text(3)});
                    });
    readFootage(rows, camera, from, to);
    for (const ClipPart& part : offSiteParts(camera, {from, to}))
        rows.offSite.push_back({.from = part.range.from,
                                .to = part.range.to,
                                .state = Coverage::Recorded,
                                .where = nameOfUplink(part.copy->uplink)});
    if (savedAt_ && !rows.states.empty() && rows.states.back().state == Coverage::Idle &&
        rows.states.back().to == present_)
        extendToPresent(rows);
    return rows;
}

CoverageSpans LedgerReader::coveragePage(const QString& camera, TimeRange range) {
    constexpr qint64 month = toMilliseconds(30 * 24h);
    for (WallTime end = range.from + month; end < std::min(range.to, present_); end += month) {
        CoverageSpans spans = coverage(camera, range.from, end);
        spans.pop_back(); // The last span may go on past this end.
        if (!spans.empty())
            return spans;
    }
    return coverage(camera, range.from, range.to);
}

/// The evidence of a running camera's last moments is still on its way. Until it comes, they count
/// like the moments before.
void LedgerReader::extendToPresent(LedgerRows& rows) const {
    const auto latest = [&rows](Finding::Kind kind) {
        TimeRange range{0, 0};
        for (const StoredFinding& finding : rows.findings)
            range = finding.kind == kind && finding.during.to > range.to ? finding.during : range;
        return range;
    };
    const TimeRange judged = latest(Finding::Kind::Judged);
    const TimeRange triggered = latest(Finding::Kind::Triggered);
    const WallTime recent = *savedAt_ - writingLag;
    const WallTime written = rows.recorded.empty() ? 0 : rows.recorded.back().to;
    const bool isJudged = judged.to > rows.states.back().from;
    if (written > recent && (!isJudged || std::max(written, triggered.to) > judged.to - 1000))
        rows.recorded.push_back({.from = written, .to = present_, .state = Coverage::Recorded});
    else if (triggered.from > std::max(recent, written))
        rows.recorded.push_back({.from = triggered.from, .to = present_, .state = Coverage::Recorded});
    else if (isJudged && triggered.to <= judged.to)
        rows.findings.push_back({Finding::Kind::Judged, {judged.to, present_}});
    for (StoredFinding& finding : rows.findings) {
        const bool isBlindness = finding.kind == Finding::Kind::Blind || finding.kind == Finding::Kind::Dark;
        if (isBlindness && finding.during.to > recent)
            finding.during.to = present_;
    }
}

void LedgerReader::readFootage(LedgerRows& rows, const QString& camera, WallTime from, WallTime to) {
    std::optional<std::map<WallTime, Copy>> copies;
    index_->forEach("SELECT start_ms, end_ms, fate, clip_ms FROM footage WHERE camera = ? AND clip_ms BETWEEN ? AND ?",
                    {camera, from - longestClip, to}, [&](const Database::Row& row) {
                        const auto fate = static_cast<ledger::Fate>(row.number(2));
                        CoverageSpan span{.from = row.number(0), .to = row.number(1), .state = Coverage::Recorded};
                        if (fate > ledger::Fate::Growing) {
                            span.state = Coverage::Deleted;
                            span.reason = whyDeleted(fate);
                            if (!copies)
                                copies = copiesOf(camera, FileKind::Clip, {from - longestClip, to});
                            if (const auto copy = copies->find(row.number(3)); copy != copies->end())
                                span.reason +=
                                    ", and the uplink " + nameOfUplink(copy->second.uplink) + " no longer has it";
                        }
                        (span.state == Coverage::Deleted ? rows.deleted : rows.recorded).push_back(std::move(span));
                    });
    sortByStart(rows.recorded);
    sortByStart(rows.deleted);
    rows.deleted = withPiecesOnTop(rows.deleted);
}

std::map<WallTime, Copy> LedgerReader::copiesOf(const QString& camera, FileKind kind, TimeRange starts) {
    std::map<WallTime, Copy> best;
    for (Copy& copy :
         copies::select(*index_,
                        "INDEXED BY copies_by_camera WHERE camera = ? AND kind = ? AND start_ms BETWEEN ? AND ?"
                        " AND uplink IN routes ORDER BY start_ms, state = " SQL_MISSING ", bytes DESC",
                        {camera, static_cast<int>(kind), starts.from, starts.to}))
        best.try_emplace(copy.file.start, std::move(copy));
    return best;
}

std::vector<Copy> LedgerReader::copiesOfFile(const QString& path) {
    return index_ ? copies::select(*index_, "WHERE path = ? AND state != ? AND uplink IN routes",
                                   {path, static_cast<int>(Copy::State::Missing)})
                  : std::vector<Copy>();
}

std::vector<LedgerReader::ClipPart> LedgerReader::offSiteParts(const QString& camera, TimeRange range) {
    std::vector<ClipPart> parts;
    RangeSet<TimeRange> held;
    const auto add = [&](const Copy& copy, TimeRange part) {
        if (copy.state != Copy::State::Missing && part.to > range.from && part.from < range.to) {
            parts.push_back(
                {fetchedFiles::pathOf(folder_, copy.file.path), copy.file.start, part, copy.file.bytes, copy});
            held.add({part.from - slackBetweenCopies, part.to + slackBetweenCopies});
        }
    };
    if (index_->number("SELECT 1 FROM copies WHERE camera = ? AND kind >= " SQL_CLIP " LIMIT 1", {camera}) == 0)
        return parts;
    const std::map<WallTime, Copy> clips = copiesOf(camera, FileKind::Clip, {range.from - longestClip, range.to});
    index_->forEach("SELECT clip_ms, start_ms, end_ms FROM footage WHERE camera = ? AND clip_ms BETWEEN ? AND ? AND "
                    "fate > " SQL_GROWING,
                    {camera, range.from - longestClip, range.to}, [&](const Database::Row& row) {
                        if (const auto copy = clips.find(row.number(0)); copy != clips.end())
                            add(copy->second, {row.number(1), row.number(2)});
                    });
    // A live part counts only where it adds something, and video goes before a picture.
    const std::map<WallTime, Copy> live =
        copiesOf(camera, FileKind::LivePart, {range.from - longestLivePart, range.to});
    for (const char* ending : {"_live.mp4", ".sub.mp4", ".jpg"}) {
        for (const auto& [start, copy] : live) {
            const RangeSet<TimeRange> added = RangeSet<TimeRange>{{start, copy.file.end}}.without(held);
            if (copy.file.path.endsWith(ending) && !added.empty())
                add(copy, {std::max(start, added.front().from - slackBetweenCopies), copy.file.end});
        }
    }
    std::ranges::sort(parts, {}, [](const ClipPart& part) { return part.range.from; });
    return parts;
}

std::vector<LedgerReader::ClipPart> LedgerReader::clipParts(const QString& camera, TimeRange range) {
    std::vector<ClipPart> parts;
    if (!index_)
        return parts;
    // A clip that is being written is not yet among the files.
    const auto growing = [&](WallTime start) {
        QString path;
        for (const char* extension : {"mp4", "mkv"}) {
            for (const bool demo : {false, true}) {
                if (!QFileInfo::exists(path))
                    path = folder_ + '/' + StoredFile::named({camera, demo}, FileKind::Clip, start, extension).path;
            }
        }
        return path;
    };
    index_->forEach("SELECT clip_ms, part.start_ms, part.end_ms, path, bytes FROM footage AS part"
                    " LEFT JOIN files INDEXED BY files_by_time ON files.start_ms = clip_ms AND files.camera = ?1 AND "
                    "kind = " SQL_CLIP " WHERE part.camera = ?1 AND clip_ms BETWEEN ?2 AND ?4 AND fate <= " SQL_GROWING
                    " AND part.end_ms > ?3"
                    " AND part.start_ms < ?4 ORDER BY 2",
                    {camera, range.from - longestClip, range.from, range.to}, [&](const Database::Row& row) {
                        parts.push_back({row.text(3).isEmpty() ? growing(row.number(0)) : folder_ + '/' + row.text(3),
                                         row.number(0),
                                         {row.number(1), row.number(2)},
                                         row.number(4)});
                    });
    RangeSet<TimeRange> here;
    for (const ClipPart& part : parts)
        here.add({part.range.from - slackBetweenCopies, part.range.to + slackBetweenCopies});
    for (ClipPart& part : offSiteParts(camera, range)) {
        if (!RangeSet<TimeRange>{part.range}.within({range}).without(here).empty())
            parts.push_back(std::move(part));
    }
    std::ranges::sort(parts, {},
                      [](const ClipPart& part) { return std::pair(part.range.from, part.copy.has_value()); });
    return parts;
}

std::optional<WallTime> LedgerReader::nextFootage(const QString& camera, WallTime after) {
    if (!index_)
        return std::nullopt;
    const WallTime here = index_->number(
        "SELECT start_ms FROM footage WHERE camera = ?1 AND clip_ms > ?2 AND start_ms > ?3 AND (fate <= " SQL_GROWING
        " OR EXISTS "
        "(SELECT 1"
        " FROM copies WHERE camera = ?1 AND kind = " SQL_CLIP " AND start_ms = clip_ms AND +state < " SQL_MISSING
        " AND +uplink IN routes))"
        " ORDER BY clip_ms, start_ms LIMIT 1",
        {camera, after - longestClip, after});
    const WallTime live =
        index_->number("SELECT start_ms FROM copies WHERE camera = ? AND kind = " SQL_LIVE_PART " AND start_ms > ?"
                       " AND +state < " SQL_MISSING " AND +uplink IN routes ORDER BY start_ms LIMIT 1",
                       {camera, after});
    const WallTime next = here == 0 || live == 0 ? here + live : std::min(here, live);
    return next != 0 ? std::optional(next) : std::nullopt;
}

void LedgerReader::forEachEvent(const QString& camera, TimeRange range, bool newestFirst,
                                const std::function<bool(const StoredEvent&)>& take) {
    constexpr int page = 500;
    const QByteArray sql = "SELECT start_ms, end_ms, detail, grid, near_miss, raised_by FROM events"
                           " WHERE camera = ? AND kind = " SQL_EVENT " AND start_ms >= ?"
                           " AND start_ms < ? ORDER BY start_ms " +
                           QByteArray(newestFirst ? "DESC" : "ASC") + " LIMIT ?";
    for (int rows = page; index_ && rows == page;) {
        rows = 0;
        bool wanted = true;
        index_->forEach(sql.constData(), {camera, range.from, range.to, page}, [&](const Database::Row& row) {
            wanted = wanted && take({camera, row.number(0), row.number(1), row.text(2).split(',', Qt::SkipEmptyParts),
                                     MotionGrid::fromText(row.text(3)), row.text(4), row.text(5)});
            rows += wanted ? 1 : 0;
            range = newestFirst ? TimeRange{range.from, row.number(0)} : TimeRange{row.number(0) + 1, range.to};
        });
    }
}

AuditEntries LedgerReader::auditPage(TimeRange range, std::optional<qint64> before) {
    return index_ ? auditRows::readPage(*index_, range, before) : AuditEntries();
}

std::vector<StoredOutcome> LedgerReader::alertOutcomes(const QString& camera, TimeRange range, qint64 most) {
    std::vector<StoredOutcome> found;
    if (index_)
        index_->forEach("SELECT time_ms, alert, outcome FROM alerted WHERE camera = ? AND time_ms BETWEEN ? AND ?"
                        " ORDER BY time_ms DESC LIMIT ?",
                        {camera, range.from, range.to, most}, [&](const Database::Row& row) {
                            found.push_back({camera, row.number(0), row.text(1), row.text(2)});
                        });
    std::ranges::reverse(found);
    return found;
}

void LedgerReader::forEachMotionSnapshot(TimeRange range, const std::function<void(const StoredFile&)>& take) {
    if (index_)
        index_->forEach(
            "SELECT path, camera, start_ms FROM files WHERE start_ms BETWEEN ?1 AND ?2 AND kind = " SQL_MOTION_SNAPSHOT
            " UNION ALL"
            " SELECT path, camera, start_ms FROM copies WHERE start_ms BETWEEN ?1 AND ?2 AND +kind "
            "= " SQL_MOTION_SNAPSHOT " AND +state < " SQL_MISSING " "
            "ORDER BY start_ms",
            {range.from, range.to}, [&](const Database::Row& row) {
                take({.path = row.text(0), .camera = row.text(1), .start = row.number(2)});
            });
}

qint64 LedgerReader::bytesRecorded(const QString& camera, TimeRange range) {
    return !index_ ? 0
                   : index_->number("SELECT sum(bytes) FROM files INDEXED BY files_by_time WHERE start_ms BETWEEN ? "
                                    "AND ? AND camera = ?",
                                    {range.from, range.to, camera});
}

LedgerReader::DiskShare LedgerReader::diskShare(const QString& camera) {
    if (!index_)
        return {};
    const qint64 oldest = index_->number(
        "SELECT clip_ms FROM footage WHERE camera = ? AND fate = " SQL_KEPT " ORDER BY clip_ms LIMIT 1", {camera});
    return {index_->number("SELECT bytes FROM camera_totals WHERE camera = ?", {camera}),
            oldest != 0 ? std::optional(oldest) : std::nullopt};
}

LedgerReader::UploadBacklog LedgerReader::backlog(const QString& uplink) {
    if (!index_)
        return {};
    const qint64 oldest =
        index_->number("SELECT end_ms FROM files WHERE id = (SELECT min(file) FROM outbox WHERE uplink = ?)", {uplink});
    return {index_->number("SELECT sum(files) FROM backlog WHERE uplink = ?", {uplink}),
            oldest != 0 ? std::optional(oldest) : std::nullopt};
}

qint64 LedgerReader::missingCopies(const QString& uplink) {
    return index_ ? index_->number("SELECT count(*) FROM absent_copies WHERE uplink = ?", {uplink}) : 0;
}

std::vector<ProtectedRange> LedgerReader::protectedRanges() {
    std::vector<ProtectedRange> ranges;
    if (index_)
        index_->forEach("SELECT * FROM protected_ranges", {}, [&](const Database::Row& row) {
            ranges.push_back({row.text(0), {row.number(1), row.number(2)}, row.text(3)});
        });
    return ranges;
}

bool LedgerReader::hasClipOnlyHere(const QString& camera, TimeRange range) {
    // A piece that was cut from a clip is off site if the clip is.
    return index_ &&
           index_->number("SELECT 1 FROM files INDEXED BY files_by_time WHERE start_ms BETWEEN ?2 - ?4 AND ?3"
                          " AND end_ms >= ?2 AND camera = ?1 AND kind = " SQL_CLIP " AND path NOT LIKE 'demo/%'"
                          " AND NOT EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_camera WHERE camera = ?1"
                          " AND kind = " SQL_CLIP " AND start_ms BETWEEN files.start_ms - ?4 AND files.start_ms"
                          " AND (path = files.path OR end_ms >= files.end_ms - 1000)"
                          " AND state != " SQL_MISSING " AND uplink IN routes) LIMIT 1",
                          {camera, range.from, range.to, longestClip}) != 0;
}

Rehearsal LedgerReader::rehearsal(const QString& uplink) {
    return index_ ? backupState::rehearsalOf(*index_, uplink) : Rehearsal();
}

} // namespace watchpost
