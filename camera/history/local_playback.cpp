#include "camera/history/local_playback.h"

#include "camera/history/camera_names.h"
#include "camera/media/renderer.h"
#include "camera/offsite/fetches.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/store.h"
#include "camera/video/clip_reader.h"
#include "camera/video/clip_sound.h"
#include "core/finally.h"
#include "core/thread_pool.h"

#include <QFileInfo>
#include <QScopeGuard>

namespace watchpost {
namespace {

using ClipPart = LedgerReader::ClipPart;

/// Two clips in a row are dated up to this far apart, and no gap is shown between them.
constexpr qint64 seamBetweenClips = 300;

/// Only an uplink has the footage that was asked for.
class NotFetched final : public Fault {
public:
    explicit NotFetched(Copy wanted) : Fault(Step::Path, "it is on an uplink"), copy(std::move(wanted)) {}
    Copy copy;
};

/// Goes from clip to clip of a camera, and keeps the current clip open. Calls block.
template <class Reader>
struct OpenClip {
    /// Returns whether there is footage at `time`.
    bool moveTo(Store& store, const QString& id, WallTime time) {
        if (reader && id == camera && part.range.holds(time))
            return true;
        std::vector<ClipPart> parts = LedgerReader(store.folder()).clipParts(id, {time, time + seamBetweenClips});
        if (parts.empty())
            return false;
        const auto isHere = [time](const ClipPart& one) { return !one.copy && one.range.holds(time); };
        if (const auto here = std::ranges::find_if(parts, isHere); here != parts.end())
            std::swap(parts.front(), *here);
        if (parts.front().copy && !QFileInfo::exists(parts.front().path))
            throw NotFetched(*parts.front().copy);
        auto suspect = qScopeGuard([&] { store.suspect(parts.front().path); });
        if (!reader || parts.front().path != part.path || parts.front().range != part.range) // The clip may have grown.
            reader.emplace(parts.front().path);
        if (QFileInfo(parts.front().path).size() == parts.front().bytes)
            suspect.dismiss();
        camera = id;
        part = parts.front();
        return true;
    }

    std::atomic<bool> inUse = false;
    QString camera;
    ClipPart part;
    std::optional<Reader> reader;
    Renderer renderer;
};

Playback::Frame explainAbsence(const QString& folder, const QString& id, WallTime time) {
    LedgerReader ledger(folder);
    const std::optional<WallTime> next = ledger.nextFootage(id, time);
    const CoverageSpan span = ledger.coverage(id, time, time + 1000).front();
    return {
        .shown = {time, std::min(span.to, next.value_or(span.to))}, .absence = whyNoFootage(span), .nextFootage = next};
}

Playback::Frame readFrame(OpenClip<ClipReader>& clip, Store& store, const Playback::Request& request,
                          const std::stop_token& stop) {
    if (!clip.moveTo(store, request.camera, request.time))
        return explainAbsence(store.folder(), request.camera, request.time);
    const WallTime start = clip.part.clipStart;
    const Milliseconds offset(std::max(request.time, clip.part.range.from) - start);
    const ClipReader::Shot shot = request.keyframe ? clip.reader->keyframeAt(offset) : clip.reader->at(offset, stop);
    if (!shot.frame && !stop.stop_requested())
        store.suspect(clip.part.path);
    if (!shot.frame || stop.stop_requested())
        return {.shown = {request.time, clip.part.range.to},
                .absence = "the recording has no picture here",
                .nextFootage = clip.part.range.to};
    const WallTime end = std::min(shot.next ? start + shot.next->count() : clip.part.range.to, clip.part.range.to);
    const QSize box = request.box.isEmpty() ? shownSizeOf(*shot.frame) : request.box;
    return {.picture = toImage(clip.renderer.fit(*shot.frame, box, request.part)),
            .shown = {start + shot.time.count(), request.keyframe ? request.time + 1 : end}};
}

QByteArray readSound(OpenClip<ClipSound>& clip, Store& store, const QString& id, TimeRange range) {
    QByteArray samples;
    try {
        for (WallTime time = range.from; time < range.to && clip.moveTo(store, id, time);) {
            const WallTime end = std::min(range.to, clip.part.range.to);
            samples += clip.reader->read(Milliseconds(time - clip.part.clipStart), Milliseconds(end - time));
            time = end;
        }
    } catch (const NotFetched&) { // NOLINT(bugprone-empty-catch): the picture's player fetches it.
    }
    return samples.leftJustified(range.length() * soundBytesPerMs, '\0');
}

class LocalPlayback final : public Playback, public std::enable_shared_from_this<LocalPlayback> {
public:
    LocalPlayback(std::shared_ptr<Store> store, const Settings& settings, Budget& seek, Fetches& fetches)
        : store_(std::move(store)), settings_(settings), seek_(seek), fetches_(fetches) {}

    Async<Frame> frameAt(Request request) override {
        constexpr QSize largest(4096, 4096);
        constexpr double smallestPart = 0.01;
        request.camera = idOfShown(request.camera, settings_);
        request.box = request.box.boundedTo(largest);
        request.part &= wholePicture;
        if (std::min(request.part.width(), request.part.height()) < smallestPart)
            throw BadRequest("part must be a box inside the picture");
        const auto self = shared_from_this();
        const auto read = [store = store_, request](auto& clip, const std::stop_token& stop) {
            return readFrame(clip, *store, request, stop);
        };
        const Result<Frame> frame = co_await attempt(withClip(video_, read));
        const std::optional<NotFetched> elsewhere = frame.errorAs<NotFetched>();
        if (!elsewhere)
            co_return frame.value();
        Frame absent{.shown = {request.time, request.time + 1},
                     .absence = "it is on the uplink " + fetches_.cache().nameOfUplink(elsewhere->copy.uplink)};
        if (request.localOnly)
            co_return absent;
        const Result<std::optional<double>> fetched = co_await attempt(fetches_.ask(elsewhere->copy));
        if (fetched.ok() && !fetched.value())
            co_return co_await withClip(video_, read);
        if (fetched.ok()) {
            absent.fetched = fetched.value();
        } else {
            absent.absence = fetched.errorAs<CopyMissing>()
                                 ? explain(fetched.error())
                                 : absent.absence + ", and cannot be fetched: " + explain(fetched.error());
            absent.nextFootage = absent.shown.to = std::max(elsewhere->copy.file.end, absent.shown.to);
        }
        co_return absent;
    }

    Async<QByteArray> soundOf(QString camera, WallTime time, Milliseconds length) override {
        if (length <= 0ms || length > 10s)
            throw BadRequest("length_ms must be from 1 to 10000");
        const TimeRange range{time, time + length.count()};
        return withClip(sound_, [store = store_, id = idOfShown(camera, settings_), range](
                                    auto& clip, const std::stop_token&) { return readSound(clip, *store, id, range); });
    }

private:
    template <class Clip, class Work>
    Async<std::invoke_result_t<Work, Clip&, std::stop_token>> withClip(std::shared_ptr<Clip>& kept, Work work) {
        const auto self = shared_from_this(); // The player may close while the thread is being stopped.
        if (!kept || kept->inUse)             // A thread that was abandoned may still have the clip.
            kept = std::make_shared<Clip>();
        // The claim ends when the call is let go, whether or not it has run.
        kept->inUse = true;
        std::shared_ptr<Clip> claim(kept.get(), [owner = kept](Clip* clip) { clip->inUse = false; });
        auto call = [clip = std::move(claim), work](const std::stop_token& stop) mutable {
            return work(*std::exchange(clip, {}), stop);
        };
        co_return co_await timeout(seek_, thread_.run("the recording", std::move(call)));
    }

    std::shared_ptr<Store> store_;
    const Settings& settings_;
    Budget& seek_;
    Fetches& fetches_;
    ThreadPool thread_{1, 24h};
    std::shared_ptr<OpenClip<ClipReader>> video_;
    std::shared_ptr<OpenClip<ClipSound>> sound_;
};

} // namespace

std::shared_ptr<Playback> makeLocalPlayback(std::shared_ptr<Store> store, const Settings& settings, Budget& seek,
                                            Fetches& fetches) {
    return std::make_shared<LocalPlayback>(std::move(store), settings, seek, fetches);
}

} // namespace watchpost
