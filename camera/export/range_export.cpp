#include "camera/export/range_export.h"

#include "camera/base/files.h"
#include "camera/export/clip_joiner.h"

#include <QFile>
#include <QScopeGuard>

namespace watchpost {
namespace {

using Clips = std::vector<LedgerReader::ClipPart>;

/// No camera has a frame in less.
constexpr qint64 shortestGap = 15;

/// One for each file, without those that another covers.
Clips clipsOf(const Clips& parts) {
    Clips clips;
    for (const LedgerReader::ClipPart& part : parts) {
        if (!clips.empty() && clips.back().path == part.path)
            clips.back().range.to = part.range.to;
        else if (clips.empty() || part.range.to > clips.back().range.to)
            clips.push_back(part);
    }
    return clips;
}

/// That of the clip that has the most of the range, among those that can be read.
std::shared_ptr<const Track> formatOf(Clips clips, TimeRange range) {
    std::ranges::sort(clips, {}, [&](const auto& clip) {
        return std::min(clip.range.to, range.to) - std::max(clip.range.from, range.from);
    });
    for (;; clips.pop_back()) {
        try {
            return Demuxer(*openVideoFile(clips.back().path)).video();
        } catch (const Fault&) {
            if (clips.size() == 1)
                throw;
        }
    }
}

[[noreturn]] void failForNoFootage(const QString& camera, const CoverageSpans& coverage) {
    constexpr int mostReasons = 5;
    QStringList reasons;
    for (const CoverageSpan& span : coverage)
        reasons << whyNoFootage(span);
    reasons.removeDuplicates();
    throw Fault(Fault::Step::Path, camera + " has no footage in this range: " + reasons.mid(0, mostReasons).join("; "));
}

QString periodOf(TimeRange range) { return localIsoTime(range.from) + " to " + localIsoTime(range.to); }

QString section(const char* title, const QStringList& lines) {
    return '\n' + QString(title) + (lines.isEmpty() ? ": none\n" : ":\n  " + lines.join("\n  ") + '\n');
}

} // namespace

Exported exportRange(const ExportSource& source, const ExportRequest& request, const Progress& progress,
                     const std::stop_token& stop) {
    if (request.range.length() <= 0)
        throw Fault(Fault::Step::Address, "a range must end after it begins");
    std::optional<LedgerReader> ledger(source.dataFolder);
    const Clips clips = clipsOf(ledger->clipParts(source.cameraId, request.range));
    const CoverageSpans coverage = ledger->coverage(source.cameraId, request.range.from, request.range.to);
    ledger.reset(); // An open reader would keep the index's log from being emptied.
    if (clips.empty())
        failForNoFootage(request.camera, coverage);

    Exported exported{.path = request.replaces ? request.path : unusedPath(request.path)};
    ClipJoiner joiner(exported.path, formatOf(clips, request.range), request.range, progress);
    for (const LedgerReader::ClipPart& clip : clips)
        joiner.add(clip, stop);
    if (joiner.parts.empty())
        throw Fault(Fault::Step::Path, request.camera + " has no frame in this range. " + joiner.changes.join(". "));
    const QByteArray hash = joiner.file.finish(stop);

    QStringList parts;
    for (const ClipJoiner::Part& part : joiner.parts) {
        const auto seconds = static_cast<int>(part.position);
        parts << QString::asprintf("%d:%02d:%06.3f in the file is ", seconds / 3600, seconds / 60 % 60,
                                   std::fmod(part.position, 60)) +
                     periodOf(part.range);
    }
    QStringList gaps;
    for (const CoverageSpan& span : coverage) {
        // The ledger counts the last moments of a running camera as recorded before they are in the file.
        const WallTime from =
            span.state == Coverage::Recorded ? std::max(span.from, joiner.parts.back().range.to) : span.from;
        if ((span.state != Coverage::Recorded && span.length() >= shortestGap) ||
            (span.to - from > 1000 && span.to > clips.back().range.to))
            gaps << periodOf({from, span.to}) + ": " + whyNoFootage(span);
    }
    exported.remarks = gaps + joiner.changes;
    exported.note = "Camera: " + request.camera.simplified() + "\nStation: " + source.station.simplified() +
                    "\nAsked for: " + periodOf(request.range) +
                    "\nHolds: " + periodOf({joiner.parts.front().range.from, joiner.parts.back().range.to}) +
                    "\nSHA-256: " + hash + '\n' + section("Footage, copied without re-encoding", parts) +
                    section("Gaps", gaps) + section("Changes of format", joiner.changes);
    joiner.file.commit();
    auto undo = qScopeGuard([&] { QFile::remove(exported.path); });
    writeAtomically(exported.path + ".txt", exported.note.toUtf8());
    undo.dismiss();
    *progress = 1;
    return exported;
}

} // namespace watchpost
