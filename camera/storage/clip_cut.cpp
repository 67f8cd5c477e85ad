#include "camera/storage/clip_cut.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/media/demuxer.h"
#include "camera/model/coverage.h"
#include "camera/net/http.h"
#include "camera/storage/clip_check.h"
#include "camera/storage/remuxed_file.h"
#include "camera/storage/stored_values.h"

#include <QFileInfo>
#include <QScopeGuard>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {

namespace {

/// Two pieces would share the frames between their keyframes, so a shorter pause is kept.
constexpr qint64 shortestCut = 5000;
/// The frames just before a keyframe may be stored after it.
constexpr qint64 reordering = 500;
/// The first and the last frames of a connection are never judged, so a shorter unjudged time raises no doubt.
constexpr qint64 shortestDoubt = 1500;
/// An event is dated a little apart from the movement that raised it.
constexpr qint64 slackOfEvent = 3000;
/// On a slow disk, one sync of a whole piece would take as long as a disk that has hung.
constexpr qint64 syncEveryBytes = 8'000'000;

using Times = RangeSet<TimeRange>;
using Findings = std::map<Finding::Kind, Times>;

qint64 offsetOf(const Packet& packet) { return std::llround(packet.stamp().value_or(0) * 1000); }

/// A slow camera's pauses look like holes in a short piece, so the piece takes its holes from the clip's own rows.
void takeOverHoles(Store& store, const StoredFile& clip, WallTime end, StoredFile& piece) {
    Times held;
    for (const QVariantList& row :
         store.index.query("SELECT start_ms, end_ms FROM footage WHERE camera = ? AND clip_ms = ? AND fate = " SQL_KEPT,
                           {clip.camera, clip.start}))
        held.add({row[0].toLongLong(), row[1].toLongLong()});
    held = held.within({{piece.start, end}});
    if (held.empty())
        return;
    piece.end = held.back().to;
    piece.holes.clear();
    for (const TimeRange& hole : Times{{piece.start, piece.end}}.without(held))
        piece.holes.push_back({hole.from - piece.start, hole.to - piece.start});
}

qint64 copyPiece(Store& store, const StoredFile& clip, TimeRange range, Tier tier, const std::stop_token& stop) {
    const auto input = openVideoFile(store.pathOf(clip));
    Demuxer demuxer(*input);
    const qint64 from = range.from - clip.start;
    if (from > 0)
        av_seek_frame(input.get(), -1, from * 1000, AVSEEK_FLAG_BACKWARD);
    std::optional<Packet> packet = demuxer.next();
    while (packet && !packet->track->video)
        packet = demuxer.next();
    if (!packet || !packet->keyframe() || offsetOf(*packet) > std::max<qint64>(from, 0) + reordering)
        throw Fault(Fault::Step::Codec, clip.path + " has no keyframe before its event");

    const qint64 first = offsetOf(*packet);
    StoredFile piece =
        store.claim({clip.camera, clip.demo()}, FileKind::Clip, clip.start + first, clip.path.section('.', -1));
    const auto release = qScopeGuard([&] { store.release(piece); });
    store.index.query("INSERT OR REPLACE INTO cut_pieces VALUES (?, ?)", {piece.path, clip.path});
    makeFolderOf(store.pathOf(piece));
    RemuxedFile file(store.pathOf(piece), *demuxer.video(), {});
    const double shift = -packet->stamp().value_or(0);
    qint64 reached = first;
    const auto followsRange = [&](const Packet& one) {
        return one.keyframe() && offsetOf(one) > range.to - clip.start + reordering;
    };
    for (qint64 unsynced = 0; packet && !followsRange(*packet); packet = demuxer.next(), ++store.steps) {
        if (stop.stop_requested())
            throw Stopped();
        unsynced += packet->size();
        if (unsynced > syncEveryBytes) {
            file.sync();
            unsynced = 0;
        }
        if (packet->track->video || (file.hasSound() && offsetOf(*packet) >= first))
            file.write(*packet, shift);
        reached = std::max(reached, offsetOf(*packet));
    }
    if (!packet && demuxer.lastCode() != AVERROR_EOF)
        throw Fault(Fault::Step::Disk, "cannot read " + clip.path + ": " + avErrorText(demuxer.lastCode()));
    file.finish(stop);
    file.commit();
    syncFolderOf(store.pathOf(piece));
    if (!measureClip(store.pathOf(piece), piece) || piece.end < clip.start + reached - (2 * reordering))
        throw Fault(Fault::Step::Codec, "a part of " + clip.path + " could not be copied");
    if (QFileInfo(store.pathOf(clip)).size() == clip.bytes) // The rows of a clip that has changed may claim too much.
        takeOverHoles(store, clip, packet ? clip.start + offsetOf(*packet) : clip.end, piece);
    piece.made = clip.made;
    piece.found = clip.found;
    piece.tier = tier;
    return store.addCut(piece).bytes;
}

Findings findingsOf(Database& index, const QString& camera, TimeRange range) {
    Findings findings;
    index.forEach("SELECT kind, start_ms, end_ms FROM findings WHERE camera = ? AND start_ms BETWEEN ? AND ?",
                  {camera, range.from - StoredFinding::longest, range.to}, [&](const Database::Row& row) {
                      findings[static_cast<Finding::Kind>(row.number(0))].add({row.number(1), row.number(2)});
                  });
    return findings;
}

/// Returns the parts of the range that the evidence leaves out, except parts that are too short to hide anything.
Times unvouched(TimeRange range, const Times& evidence) {
    const TimeRange around{range.from - shortestDoubt, range.to + shortestDoubt};
    Times doubts;
    for (const TimeRange& gap : Times{around}.without(evidence)) {
        const TimeRange inside{std::max(gap.from, range.from), std::min(gap.to, range.to)};
        if (inside.length() >= shortestDoubt || (inside == range && gap.length() >= shortestDoubt))
            doubts.add(inside);
    }
    return doubts;
}

/// Returns the times when the detector could have seen something happen. A camera that sent nothing has
/// left nothing to judge.
Times watchedTimes(Findings& findings) {
    using enum Finding::Kind;
    Times watched = findings[Judged];
    watched.add(findings[JudgedWhileRecording]);
    watched.add(findings[Silent]);
    return watched.without(findings[Blind]).without(findings[Dark]);
}

} // namespace

Times timesKeptIn(Tier tier, Database& index, const QString& camera, TimeRange range, Rolls rolls) {
    const TimeRange around{range.from - rolls.after.count() - shortestCut,
                           range.to + rolls.before.count() + shortestCut};
    Findings findings = findingsOf(index, camera, around);
    Times happenings;
    Times withNoObject;
    const WallTime earliestStart =
        index.number("SELECT max(start_ms) FROM events WHERE camera = ? AND kind = " SQL_EVENT " AND start_ms <= ?",
                     {camera, around.from});
    index.forEach("SELECT start_ms, max(end_ms, start_ms + 1), detail != '' OR is_unidentified FROM events"
                  " WHERE camera = ? AND kind = " SQL_EVENT " AND start_ms BETWEEN ? AND ?",
                  {camera, earliestStart, around.to}, [&](const Database::Row& row) {
                      const TimeRange event{row.number(0), row.number(1)};
                      const TimeRange nearby{std::max(event.from, around.from), std::min(event.to, around.to)};
                      const bool mayHaveObject =
                          row.number(2) != 0 || !unvouched(nearby, findings[Finding::Kind::ModelOnDuty]).empty();
                      if (tier == Tier::Events || mayHaveObject)
                          happenings.add(event);
                      else
                          withNoObject.add({event.from - slackOfEvent, event.to + slackOfEvent});
                  });
    index.forEach(
        "SELECT start_ms, max(end_ms, start_ms + 1) FROM visits WHERE camera = ? AND start_ms BETWEEN ? AND ?",
        {camera, around.from - toMilliseconds(24h), around.to},
        [&](const Database::Row& row) { happenings.add({row.number(0), row.number(1)}); });
    happenings.add(findings[Finding::Kind::Triggered].without(withNoObject));

    // Each range is lengthened for a moment, so that ranges with a short pause between them merge.
    Times joined;
    for (const TimeRange& one : happenings)
        joined.add({one.from - rolls.before.count() - reordering, one.to + rolls.after.count() + shortestCut});
    for (const TimeRange& doubt : unvouched(range, watchedTimes(findings)))
        joined.add({doubt.from, doubt.to + shortestCut});
    Times kept;
    for (const TimeRange& one : joined)
        kept.add({one.from, one.to - shortestCut});
    return kept.within({range});
}

qint64 copyOut(Store& store, const StoredFile& clip, const Times& times, Tier tier, const std::stop_token& stop) {
    qint64 bytes = 0;
    for (const TimeRange& range : times)
        bytes += copyPiece(store, clip, range, tier, stop);
    return bytes;
}

void settleCuts(Store& store) {
    for (const QVariantList& row : store.index.query("SELECT path, clip FROM cut_pieces")) {
        const QString piece = row[0].toString();
        const bool isUndone = QFileInfo::exists(store.folder() + '/' + row[1].toString());
        if (isUndone && !QFile::remove(store.folder() + '/' + piece) && !isGone(store.folder() + '/' + piece))
            continue;
        store.index.transaction([&](Database& index) {
            for (const QVariantList& file :
                 index.run("DELETE FROM files WHERE path = ? AND ? RETURNING camera, start_ms", {piece, isUndone}))
                index.run("DELETE FROM footage WHERE camera = ? AND clip_ms = ?", file);
            index.run("DELETE FROM cut_pieces WHERE path = ?", {piece});
        });
    }
}

} // namespace watchpost
