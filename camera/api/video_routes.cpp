// Video for the page: a camera's live fragments, and its recordings in pieces.
#include "camera/api/part_writer.h"
#include "camera/api/viewer.h"
#include "camera/history/camera_names.h"
#include "camera/viewer/recording_piece.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

QJsonObject jsonOf(const FragmentFormat& format) {
    return {{"mime_type", format.mimeType},
            {"size", wire::encode(format.size)},
            {"rotation", format.rotation},
            {"has_sound", format.hasSound}};
}

/// A part that is late tells the page that its link is slow. Without these parts, a silent camera would look the same.
Async<> keepShowingLife(PartWriter& parts) {
    constexpr Duration every = 400ms;
    while (true) {
        if (parts.isIdleFor(every))
            co_await parts.send({{"due", wire::encode(now())}});
        co_await sleep(every / 2, "the next sign of life");
    }
}

/// Gathers a camera's packets into parts, from the first keyframe on.
class FragmentParts {
public:
    explicit FragmentParts(bool withSound) : withSound_(withSound) {}

    /// Returns false if the picture has changed its format, since the video's header is then no longer true.
    [[nodiscard]] bool add(const Packet& packet, TimePoint due) {
        const bool isKeyframe = packet.track->video && packet.keyframe();
        if (isKeyframe && !fitsOrBegins(packet))
            return false;
        if (!writer_)
            return true;
        writer_->write(packet);
        json_["due"] = wire::encode(due);
        if (packet.track->video) {
            json_["captured"] = wire::encode(packet.captured());
            json_["time_ms"] = wire::encode(writer_->newestFrame());
        }
        if (isKeyframe)
            json_["keyframe_ms"] = wire::encode(writer_->newestFrame());
        return true;
    }
    Async<> sendTo(PartWriter& parts) {
        if (writer_)
            co_await parts.send(std::exchange(json_, {}), writer_->take());
    }

private:
    bool fitsOrBegins(const Packet& keyframe) {
        const VideoFormat own = VideoFormat::of(keyframe);
        if (own.size.isEmpty())
            return true;
        if (!writer_) {
            json_["format"] = jsonOf(writer_.emplace(keyframe, own, withSound_).format());
            format_ = own;
            orientation_ = keyframe.track->orientation;
        }
        return own.continues(format_) && keyframe.track->orientation == orientation_;
    }

    bool withSound_;
    VideoFormat format_;
    Orientation orientation_;
    std::optional<FragmentWriter> writer_;
    QJsonObject json_;
};

Async<> sendFragments(const Call& call, PartWriter& parts) {
    Viewer viewer(call, call.argument<StreamKind>("stream"));
    FragmentParts fragments(call.argument<bool>("sound"));
    const bool skipsHeld = call.argument<bool>("from_next_keyframe");
    while (true) {
        for (const Packet& packet : co_await viewer.next()) {
            if (packet.track->video && FragmentWriter::codecOf(*packet.track).isEmpty())
                co_return co_await parts.send({{"unplayable", "This camera sends pictures, and no video"}});
            if (skipsHeld && viewer.wasHeld(packet))
                continue;
            if (const bool fits = fragments.add(packet, viewer.dueOf(packet)); !fits)
                co_return;
        }
        co_await fragments.sendTo(parts);
    }
}

Async<> serveFragments(Call& call) {
    static_cast<void>(call.camera());
    PartWriter parts(call);
    co_await taskGroup("fragments", [&](TaskGroup& group) -> Async<> {
        const Task<> signs = group.spawn("signs of life", keepShowingLife(parts));
        co_await sendFragments(call, parts);
        signs.cancel({Cause::User, "the end of the video"});
    });
}

/// Returns the clip that has the time, if it is on this disk or has been fetched.
Async<std::optional<LedgerReader::ClipPart>> clipAt(const Call& call, QString cameraId, WallTime time) {
    auto find = [folder = call.dataFolder(), cameraId, time] {
        constexpr qint64 seamBetweenClips = 300;
        std::optional<LedgerReader::ClipPart> found;
        for (const LedgerReader::ClipPart& part :
             LedgerReader(folder).clipParts(cameraId, {time, time + seamBetweenClips})) {
            const bool isBetter = !found || (found->copy && !part.copy && part.range.holds(time));
            if (isBetter && part.range.to > time && QFile::exists(part.path))
                found = part;
        }
        return found;
    };
    co_return co_await timeout(call.station.budgets[Limit::Disk], call.read(onPool("the ledger", std::move(find))));
}

/// Sends what `cut` makes on a thread of its own. Returns whether that was anything.
template <class Cut>
Async<bool> sendPiece(const Call& call, PartWriter& parts, Cut cut, Semaphore& turns) {
    constexpr std::size_t mostChunks = 256;
    const Budget& patience = call.station.budgets[Limit::Seek];
    Semaphore::Permit permit = co_await timeout(patience.name(), patience.limit(), turns.acquire());
    ThreadChannel<PieceChunk> chunks("the recording", mostChunks);
    Thread cutter("a piece of a recording", [cut, out = chunks.sender()](const std::stop_token& stop) {
        out.closeAfter([&] { cut([&](PieceChunk chunk) { out.trySend(std::move(chunk)); }, stop); });
    });
    const auto sendAll = [&]() -> Async<bool> {
        bool hasSent = false;
        while (const auto chunk = co_await timeout(patience.name(), patience.limit(), chunks.receive())) {
            if (chunks.sender().closed()) // A slow client must not keep others from the encoder.
                permit.reset();
            QJsonObject part{{"from", chunk->footage.from}, {"to", chunk->footage.to}};
            if (chunk->format)
                part["format"] = jsonOf(*chunk->format);
            part["is_smaller"] = &turns == &call.services.encoders;
            call.station.auditTrail().noteOrExtend({Action::Review, "played", call.cameraInPath, chunk->footage});
            co_await parts.send(part, chunk->bytes);
            hasSent = true;
        }
        co_return hasSent;
    };
    co_return co_await finally(sendAll(), cutter.stop());
}

Async<> serveRecording(Call& call) {
    call.cameraInPath = co_await call.recordedCameraId();
    const auto time = call.argument<WallTime>("time");
    PartWriter parts(call);
    std::optional<LedgerReader::ClipPart> clip = co_await clipAt(call, call.cameraInPath, time);
    if (!clip) { // A player says why there is no footage, and fetches what only an uplink has.
        const std::shared_ptr<Playback> playback = call.station.openPlayback();
        const Playback::Request request{.camera = shownName(call.cameraInPath, call.station.settings()),
                                        .time = time,
                                        .box = {16, 16},
                                        .keyframe = true};
        const Playback::Frame frame = co_await Call::inTurn(call.services.seeks, playback->frameAt(request));
        clip = co_await clipAt(call, call.cameraInPath, time);
        const QJsonObject absence{{"absence", call.encoder().of(frame.absence)},
                                  {"next_footage", wire::encode(frame.nextFootage)},
                                  {"fetched", wire::encode(frame.fetched)},
                                  {"now", wallTimeNow()}};
        if (!clip)
            co_return co_await parts.send(absence);
    }
    const PieceRequest piece{.clip = *clip,
                             .time = time,
                             .codecs = call.argument<QStringList>("codecs", {"h264"}),
                             .mostBitsPerSecond = std::clamp(call.argument("kbit", 1000), 100, 20'000) * qint64{1000},
                             .withSound = call.argument<bool>("sound")};
    if (!co_await sendPiece(call, parts, std::bind_front(&copyPiece, piece), call.services.seeks))
        co_await sendPiece(call, parts, std::bind_front(&encodePiece, piece), call.services.encoders);
}

} // namespace

std::vector<ApiRoute> videoRoutes() {
    return {{.path = "/api/v1/cameras/{id}/fragments",
             .access = WATCHPOST_ACCESS(Watch, CameraInPath, WhatWasAsked),
             .handle = serveFragments,
             .summary = "Live video for the page, as dated fragments of MP4 from the last keyframe.",
             .parameters = {{"stream", schemaOf<StreamKind>},
                            {"sound", schemaOf<bool>},
                            {"from_next_keyframe", schemaOf<bool>}},
             .replyType = PartWriter::type,
             .deadline = std::nullopt},
            {.path = "/api/v1/cameras/{id}/recording",
             .access = WATCHPOST_ACCESS(Review, CameraInPath, WhatWasAsked),
             .handle = serveRecording,
             .summary =
                 "About ten seconds of a recording for the page, encoded again if its codec or its rate is not wanted.",
             .parameters = {{"time", [](JsonSchemas&) { return JsonSchemas::wallTime(); }},
                            {"codecs", schemaOf<QStringList>},
                            {"kbit", schemaOf<int>},
                            {"sound", schemaOf<bool>}},
             .replyType = PartWriter::type,
             .deadline = std::nullopt}};
}

} // namespace watchpost
