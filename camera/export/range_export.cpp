#include "camera/export/range_export.h"

#include "camera/base/files.h"
#include "camera/contract/wire_forms.h"
#include "camera/export/clip_joiner.h"
#include "camera/export/edited_video.h"
#include "camera/media/frame_rhythm.h"
#include "camera/model/deletion.h"
#include "camera/net/http.h"
#include "camera/offsite/server_replies.h"
#include "camera/settings/settings.h"
#include "camera/storage/room.h"

#include <QFile>
#include <QFileInfo>
#include <QScopeGuard>

#include <ranges>

extern "C" {
#include <libavcodec/codec_par.h>
}

namespace watchpost {
namespace {

using Clips = std::vector<LedgerReader::ClipPart>;

/// No camera sends frames closer together than this.
constexpr qint64 shortestGap = 15;
constexpr int mostSuspects = 8;
/// The newest frames may not be in their file yet.
constexpr qint64 heldByRecorder = 5000;

/// Returns one part for each file, leaving out the files that another file covers.
Clips clipsOf(const Clips& parts, Clips& inHoles) {
    Clips clips;
    for (const LedgerReader::ClipPart& part : parts) {
        if (const auto same = std::ranges::find(clips, part.path, &LedgerReader::ClipPart::path); same != clips.end()) {
            same->range.to = part.range.to;
            inHoles.insert(inHoles.end(), std::next(same), clips.end()); // The sub-stream has stood in.
            clips.erase(std::next(same), clips.end());
        } else if (clips.empty() || part.range.to > clips.back().range.to) {
            clips.push_back(part);
        }
    }
    return clips;
}

/// Fetches the clips that only an uplink has, and remembers why one could not be had.
class ClipSupply {
public:
    /// An export that has local footage to give goes on without an uplink that cannot be asked.
    ClipSupply(const CopyCache& cache, const Clips& parts, const std::stop_token& stop)
        : cache_(cache), stop_(stop),
          hasLocal_(std::ranges::any_of(parts, [](const auto& part) { return !part.copy; })) {}

    /// Returns whether the clip is now at its path.
    bool makeLocal(const LedgerReader::ClipPart& clip) {
        if (!clip.copy || !whyMissing(clip).isEmpty())
            return !clip.copy;
        try {
            return !cache_.fetch(*clip.copy, makeProgress(), stop_).isEmpty();
        } catch (const CopyMissing& missing) {
            ofClips_[clip.path] = missing.what();
        } catch (const Stopped&) {
            throw;
        } catch (const Archived& archived) {
            ofClips_[clip.path] = cannotFetch(clip, archived.what());
        } catch (const std::runtime_error& error) {
            if (!hasLocal_)
                throw Fault(Fault::Step::Stream, cannotFetch(clip, error.what()));
            ofUplinks_[clip.copy->uplink] = cannotFetch(clip, error.what());
            ofClips_[clip.path] = ofUplinks_[clip.copy->uplink];
        }
        return false;
    }

    /// The reason is empty unless the fetch of this clip, or its whole uplink, has failed.
    [[nodiscard]] QString whyMissing(const LedgerReader::ClipPart& clip) const {
        if (!clip.copy || QFileInfo::exists(clip.path))
            return {};
        return ofClips_.value(clip.path, ofUplinks_.value(clip.copy->uplink));
    }

private:
    [[nodiscard]] QString cannotFetch(const LedgerReader::ClipPart& clip, const QString& why) const {
        return "it is on the uplink " + cache_.nameOfUplink(clip.copy->uplink) + ", and cannot be fetched: " + why;
    }

    const CopyCache& cache_;
    const std::stop_token& stop_;
    bool hasLocal_;
    QHash<QString, QString> ofClips_;
    QHash<QString, QString> ofUplinks_;
};

/// Returns all local clips, and only one clip from an uplink, since the cache may not hold them all.
Clips samplesOf(const Clips& clips, const Clips& local, ClipSupply& supply) {
    Clips samples = local;
    Clips largestFirst = clips;
    std::ranges::sort(largestFirst, std::greater(), &LedgerReader::ClipPart::bytes);
    const auto fetched =
        std::ranges::find_if(largestFirst, [&](const auto& clip) { return clip.copy && supply.makeLocal(clip); });
    if (fetched != largestFirst.end())
        samples.push_back(*fetched);
    if (samples.empty())
        throw CopyMissing(supply.whyMissing(clips.front()));
    return samples;
}

/// The uplink's whole copy of a clip that has been cut down hides the local pieces. The pieces stand in if the
/// copy cannot be fetched.
void join(ClipJoiner& joiner, const Clips& clips, const Clips& local, ClipSupply& supply, const std::stop_token& stop) {
    for (const LedgerReader::ClipPart& clip : clips) {
        if (supply.makeLocal(clip)) {
            joiner.add(clip, stop);
            continue;
        }
        for (const LedgerReader::ClipPart& piece : local) {
            const bool isHidden = std::ranges::count(clips, piece.path, &LedgerReader::ClipPart::path) == 0;
            if (isHidden && piece.range.from < clip.range.to && piece.range.to > clip.range.from)
                joiner.add(piece, stop);
        }
    }
}

struct ExportFormat {
    std::shared_ptr<const Track> video;
    bool mixedSound = false;
    QString largestClip; ///< The path of that codec's clip with the largest picture.
};

/// Returns null for a clip that gives no frame.
FramePtr firstFrameOf(const QString& path, const std::stop_token& stop) {
    const auto input = openClip(path);
    Demuxer demuxer(*input);
    Decoder decoder;
    for (auto packet = demuxer.next(); packet && !stop.stop_requested(); packet = demuxer.next()) {
        if (const auto frames = packet->track->video ? decoder.decode(*packet) : std::vector<FramePtr>();
            !frames.empty())
            return frames.front();
    }
    return nullptr;
}

/// Picks the codec that covers most of the range, with sound if any of its clips has some.
ExportFormat formatOf(const Clips& clips, TimeRange range, const std::stop_token& stop) {
    struct Share {
        qint64 total = 0;
        std::tuple<bool, qint64, QString> best; ///< Whether the best clip has sound, and its length and path.
        std::pair<int, QString> largest;        ///< The pixels of the largest picture, and its clip's path.
    };
    std::map<int, Share> byCodec;
    std::shared_ptr<const Track> sound;
    bool mixedSound = false;
    for (const LedgerReader::ClipPart& clip : clips) {
        try {
            const auto video = Demuxer(*openClip(clip.path)).video();
            const qint64 length = std::min(clip.range.to, range.to) - std::max(clip.range.from, range.from);
            mixedSound |= sound && video->sound && !sameSound(*sound, *video->sound);
            sound = video->sound ? video->sound : sound;
            Share& share = byCodec[video->codec->codec_id];
            share = {share.total + length, std::max(share.best, {video->sound != nullptr, length, clip.path}),
                     std::max(share.largest, {video->codec->width * video->codec->height, clip.path})};
        } catch (const Fault&) {
            if (byCodec.empty() && &clip == &clips.back())
                throw;
        }
        if (stop.stop_requested())
            throw Stopped();
    }
    const Share& most =
        std::ranges::max_element(byCodec, {}, [](const auto& entry) { return entry.second.total; })->second;
    return {Demuxer(*openVideoFile(std::get<QString>(most.best))).video(), mixedSound, most.largest.second};
}

[[noreturn]] void failForNoFootage(const QString& camera, const CoverageSpans& coverage) {
    constexpr int mostReasons = 5;
    QStringList reasons;
    for (const CoverageSpan& span : coverage)
        reasons << whyNoFootage(span);
    reasons.removeDuplicates();
    throw NotFound(camera + " has no footage in this range: " + reasons.mid(0, mostReasons).join("; "));
}

/// An export that filled a disk that is recorded on would cost old footage, or stop the recording.
void requireRoom(const ExportSource& source, const ExportRequest& request) {
    const QString folder = QFileInfo(request.path).absolutePath();
    const Room room = Room::of(folder);
    const bool isBesideCache = room.device == Room::of(source.dataFolder).device;
    const bool isRecordedOn =
        isBesideCache || room.device == Room::of(source.dataFolder + "/cameras/" + safeName(source.cameraId)).device;
    const qint64 keptFree = source.marginBytes > 0 ? source.marginBytes / 2 : room.bytesForRecording();
    const auto spareNow = [&] { return Room::of(folder).freeBytes - (isRecordedOn ? keptFree : 0); };
    const qint64 bytes = likelyBytesOf(source, request.range);
    if (isBesideCache)
        source.offSite.giveWay(bytes - spareNow());
    if (const qint64 spare = std::max<qint64>(spareNow(), 0); bytes > spare)
        throw NoRoomForExport(
            QString("this export needs about %1, and the disk can spare %2%3; choose a shorter range, "
                    "or export to another disk")
                .arg(formatSize(bytes), formatSize(spare),
                     isRecordedOn ? " beside the room that recording needs" : ""));
}

QString periodOf(TimeRange range) { return localIsoTime(range.from) + " to " + localIsoTime(range.to); }

/// The gaps lie between the frames that were really copied. The ledger only explains them.
QStringList describeGaps(const RangeSet<TimeRange>& gaps, const CoverageSpans& coverage, const Clips& clips,
                         const Clips& inHoles, const ExportSource& source, const ClipSupply& supply) {
    const auto whyNotCopied = [&](TimeRange gap, const CoverageSpan& span) -> QString {
        const auto holdsIt = [middle = gap.from + (gap.length() / 2)](const auto& clip) {
            return clip.range.holds(middle);
        };
        if (std::ranges::any_of(inHoles, holdsIt))
            return "only another stream has this; export it by itself";
        const auto clip = std::ranges::find_if(clips, holdsIt);
        if (clip == clips.end() || gap.from > wallTimeNow() - heldByRecorder)
            return whyNoFootage(span);
        if (clip->copy)
            return supply.whyMissing(*clip).isEmpty() ? "the uplink's copy of its clip is damaged"
                                                      : supply.whyMissing(*clip);
        source.onDamage(clip->path);
        return "its clip is damaged, cut short or gone";
    };
    QStringList lines;
    for (const CoverageSpan& span : coverage) {
        for (const TimeRange& gap : RangeSet<TimeRange>{{span.from, span.to}}.within(gaps)) {
            if (span.state != Coverage::Recorded && gap.length() >= shortestGap)
                lines << periodOf(gap) + ": " + whyNoFootage(span);
            else if (Milliseconds(gap.length()) >= FrameRhythm::shortestHole)
                lines << periodOf(gap) + ": " + whyNotCopied(gap, span);
        }
    }
    return lines;
}

ShownParts shownPartsOf(const ExportRequest& request, const QString& cameraId, LedgerReader& ledger) {
    ShownParts shown{.areas = request.edits.areas};
    if (request.edits.visits.isEmpty())
        return shown;
    QStringList missing = request.edits.visits;
    for (const StoredVisit& stored : ledger.visits(request.range, Visit::mostInReply, {cameraId})) {
        const auto visit = wire::Decoder().as<Visit>(wire::fromText(stored.json.toUtf8()));
        (missing.removeAll(visit.mark()) > 0 ? shown.chosen : shown.others).push_back(visit);
    }
    if (!missing.isEmpty())
        throw NotFound(request.camera + " has no such visit in this range: " + missing.first());
    std::ranges::sort(shown.chosen, {}, &Visit::start);
    return shown;
}

std::vector<ClipJoiner::Part> partsFrom(EditedVideo::Moment start, std::vector<ClipJoiner::Part> parts) {
    while (parts.size() > 1 && parts.front().range.to <= start.time)
        parts.erase(parts.begin());
    for (ClipJoiner::Part& part : parts)
        part = {std::max(part.position - toSeconds(start.inFile), 0.0),
                {std::max(part.range.from, start.time), part.range.to}};
    return parts;
}

QStringList positionsOf(const std::vector<ClipJoiner::Part>& parts) {
    QStringList lines;
    for (const ClipJoiner::Part& part : parts) {
        const auto seconds = static_cast<int>(part.position);
        lines << QString::asprintf("%d:%02d:%06.3f in the file is ", seconds / 3600, seconds / 60 % 60,
                                   std::fmod(part.position, 60)) +
                     periodOf(part.range);
    }
    return lines;
}

QString section(const char* title, const QStringList& lines) {
    return '\n' + QString(title) + (lines.isEmpty() ? ": none\n" : ":\n  " + lines.join("\n  ") + '\n');
}

} // namespace

/// The estimate is each clip's share of the range, with a margin for uneven bit rates and the keyframe before.
qint64 likelyBytesOf(const ExportSource& source, TimeRange range) {
    constexpr qint64 marginMs = 15'000;
    std::map<QString, std::pair<TimeRange, qint64>> clips;
    for (const LedgerReader::ClipPart& part :
         LedgerReader(source.dataFolder).clipParts(source.cameraId, {range.from - longestClip, range.to + longestClip}))
        clips[part.path] = {{part.clipStart, part.range.to}, part.copy ? part.bytes : QFileInfo(part.path).size()};
    qint64 bytes = 0;
    for (const auto& [path, file] : clips) {
        const auto& [clip, size] = file;
        const qint64 wanted = std::min(clip.to, range.to) - std::max(clip.from, range.from);
        if (wanted > 0)
            bytes += size * std::min(wanted + marginMs, clip.length()) / clip.length();
    }
    return bytes;
}

void writeNoteOf(const Exported& exported, const std::stop_token& stop) {
    const QString path = exported.path + ".txt";
    auto undo = qScopeGuard([&] {
        QFile::remove(exported.path);
        QFile::remove(path);
    });
    writeAtomically(path, exported.note.toUtf8());
    if (stop.stop_requested())
        throw Stopped();
    undo.dismiss();
}

Exported exportRange(const ExportSource& source, const ExportRequest& request, const Progress& progress,
                     const std::stop_token& stop) {
    if (request.range.length() <= 0)
        throw BadRequest("a range must end after it begins");
    request.edits.check();
    std::optional<LedgerReader> ledger(source.dataFolder);
    const WallTime began = ledger->present();
    Clips inHoles;
    Clips all = ledger->clipParts(source.cameraId, request.range);
    const Clips clips = clipsOf(all, inHoles);
    ClipSupply supply(source.offSite, all, stop);
    std::erase_if(all, [](const LedgerReader::ClipPart& part) { return part.copy.has_value(); });
    Clips localInHoles;
    const Clips local = clipsOf(all, localInHoles);
    const CoverageSpans coverage = ledger->coverage(source.cameraId, request.range.from, request.range.to);
    ShownParts shown = shownPartsOf(request, source.cameraId, *ledger);
    ledger.reset(); // An open reader would keep the index's log from being emptied.
    if (clips.empty())
        failForNoFootage(request.camera, coverage);
    requireRoom(source, request);

    Exported exported{.path = request.replaces ? request.path : unusedPath(request.path)};
    // With edits, the untouched export is written only for its hash. What is to be hidden must not touch the disk that
    // is handed over, where it could be recovered.
    ExportRequest untouched = request;
    untouched.path = request.edits.hidesOthers ? source.dataFolder + "/.untouched." + QFileInfo(exported.path).suffix()
                                               : exported.path;
    if (request.edits.hidesOthers)
        requireRoom(source, untouched);
    auto suspectAll = qScopeGuard([&] {
        for (const LedgerReader::ClipPart& clip : clips | std::views::take(stop.stop_requested() ? 0 : mostSuspects))
            source.onDamage(clip.path);
    });
    const ExportFormat format = formatOf(samplesOf(clips, local, supply), request.range, stop);
    const RemuxedFile::Options options{format.mixedSound, source.indexFirst};
    ClipJoiner joiner(untouched.path, format.video, request.range, progress, options);
    std::optional<EditedVideo> edited;
    if (request.edits.changesVideo()) {
        edited.emplace(ExportRequest{request.camera, request.range, exported.path, true, request.edits},
                       std::move(shown), format.video, firstFrameOf(format.largestClip, stop), options);
        joiner.onCopied = std::bind_front(&EditedVideo::add, &*edited);
    }
    join(joiner, clips, local, supply, stop);
    if (joiner.parts.empty())
        throw NotFound(request.camera + " has no frame in this range. " + joiner.changes.join(". "));
    suspectAll.dismiss(); // Some clips could be read, and the gaps show which could not.
    const QByteArray untouchedHash = joiner.file.finish(stop);
    RemuxedFile& file = edited ? edited->end() : joiner.file;
    const QByteArray hash = edited ? file.finish(stop) : untouchedHash;

    const std::vector<ClipJoiner::Part> parts = edited ? partsFrom(edited->start(), joiner.parts) : joiner.parts;
    RangeSet<TimeRange> held = unbrokenRangesOf(joiner.frames);
    held.add({held.back().to, joiner.parts.back().range.to}); // The last frame is shown for a while.
    const QStringList gaps = describeGaps(RangeSet<TimeRange>{request.range}.without(held).without(joiner.leftOut),
                                          coverage, clips, inHoles, source, supply);
    exported.sha256 = hash;
    exported.untouchedSha256 = edited ? untouchedHash : QByteArray();
    if (edited && request.range.to > began - heldByRecorder)
        joiner.changes
            << "The range was still being recorded, so a later untouched export may hold more, and have another hash";
    exported.remarks = gaps + joiner.changes;
    exported.note = "Camera: " + request.camera.simplified() + "\nStation: " + source.station.simplified() +
                    "\nExported by: " + source.exportedBy.simplified() + ", at " + localIsoTime(wallTimeNow()) +
                    "\nAsked for: " + periodOf(request.range) +
                    "\nHolds: " + periodOf({parts.front().range.from, parts.back().range.to}) + "\nSHA-256: " + hash +
                    '\n' +
                    (edited ? "SHA-256 of the untouched export: " + untouchedHash + '\n' +
                                  section("What was changed", edited->changes())
                            : QString()) +
                    section(edited ? "Footage" : "Footage, copied without re-encoding", positionsOf(parts)) +
                    (file.encodesSound() ? "\nThe sound is encoded again, as AAC.\n" : "") + section("Gaps", gaps) +
                    section("Changes of format", joiner.changes);
    if (stop.stop_requested())
        throw Stopped();
    file.commit();
    writeNoteOf(exported, stop);
    *progress = 1;
    return exported;
}

} // namespace watchpost
