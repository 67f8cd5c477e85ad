#include "camera/storage/clip_cut.h"

#include "camera/base/coverage.h"
#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/media/demuxer.h"
#include "camera/storage/clip_check.h"
#include "camera/storage/remuxed_file.h"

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

qint64 offsetOf(const Packet& packet) { return std::llround(packet.stamp().value_or(0) * 1000); }

qint64 copyPiece(Store& store, const StoredFile& clip, TimeRange range, Tier tier) {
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
    makeFolderOf(store.pathOf(piece));
    RemuxedFile file(store.pathOf(piece), *demuxer.video(), {});
    const double shift = -packet->stamp().value_or(0);
    qint64 reached = first;
    const auto followsRange = [&](const Packet& one) {
        return one.keyframe() && offsetOf(one) > range.to - clip.start + reordering;
    };
    for (; packet && !followsRange(*packet); packet = demuxer.next()) {
        if (packet->track->video || (file.hasSound() && offsetOf(*packet) >= first))
            file.write(*packet, shift);
        reached = std::max(reached, offsetOf(*packet));
    }
    if (!packet && demuxer.lastCode() != AVERROR_EOF)
        throw Fault(Fault::Step::Disk, "cannot read " + clip.path + ": " + avErrorText(demuxer.lastCode()));
    file.finish({});
    file.commit();
    syncFolderOf(store.pathOf(piece));
    if (!measureClip(store.pathOf(piece), piece) || piece.end < clip.start + reached - (2 * reordering))
        throw Fault(Fault::Step::Codec, "a part of " + clip.path + " could not be copied");
    piece.made = clip.made;
    piece.found = clip.found;
    piece.tier = tier;
    return store.addCut(piece).bytes;
}

} // namespace

RangeSet<TimeRange> timesKeptIn(Tier tier, Database& index, const QString& camera, TimeRange range, Rolls rolls) {
    const bool isKnown = index.number("SELECT 1 FROM states WHERE camera = ? AND start_ms <= ? AND end_ms >= ?"
                                      " ORDER BY start_ms DESC LIMIT 1",
                                      {camera, range.to, range.to - coverageMargin}) != 0;
    if (!isKnown)
        return {range};
    RangeSet<TimeRange> events;
    const auto add = [&](const Database::Row& row) {
        events.add(
            {row.number(0) - rolls.before.count() - reordering, row.number(1) + rolls.after.count() + shortestCut});
    };
    const WallTime from = range.from - rolls.after.count() - shortestCut;
    const WallTime to = range.to + rolls.before.count() + reordering;
    const WallTime earliestStart = index.number(
        "SELECT max(start_ms) FROM events WHERE camera = ? AND kind = 0 AND start_ms <= ?", {camera, from});
    index.forEach("SELECT start_ms, end_ms FROM events WHERE camera = ? AND kind = 0 AND start_ms BETWEEN ? AND ?"
                  " AND (? OR detail != '' OR instr(near_miss, ?) = 1)",
                  {camera, earliestStart, to, tier == Tier::Events, QString(notLookedAt)}, add);
    index.forEach("SELECT start_ms, end_ms FROM visits WHERE camera = ? AND start_ms BETWEEN ? AND ?",
                  {camera, from - toMilliseconds(24h), to}, add);
    if (tier == Tier::Events)
        index.forEach(
            "SELECT start_ms, end_ms FROM findings WHERE camera = ? AND start_ms BETWEEN ? AND ? AND kind = ?",
            {camera, from - StoredFinding::longest, to, static_cast<int>(Finding::Kind::Triggered)}, add);
    // Each was lengthened above, so that those with a short pause between them have become one.
    RangeSet<TimeRange> kept;
    for (const TimeRange& event : events)
        kept.add({event.from, event.to - shortestCut});
    return kept.within({range});
}

qint64 copyOut(Store& store, const StoredFile& clip, const RangeSet<TimeRange>& times, Tier tier) {
    qint64 bytes = 0;
    for (const TimeRange& range : times)
        bytes += copyPiece(store, clip, range, tier);
    return bytes;
}

} // namespace watchpost
