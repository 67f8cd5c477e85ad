// The cameras as they are now: their list, a picture, and live video.
#include "camera/api/call.h"
#include "camera/api/viewer.h"
#include "camera/media/packet_framing.h"
#include "camera/recording/clip_writer.h"
#include "core/finally.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

void requireLive(const Camera& camera) {
    const FeedStatus& status = camera.status(StreamKind::Watched);
    if (camera.isFresh())
        return;
    if (status.live())
        throw HttpError(503, "the newest picture is " + formatDuration(now() - status.newestCaptured) + " old");
    const char* otherwise = camera.settings().paused ? "the camera is paused" : "the camera is connecting";
    throw HttpError(503, status.reason.isEmpty() ? otherwise : status.reason);
}

Async<> listCameras(Call& call) {
    QJsonArray list;
    for (const auto& camera : call.cameras())
        list.append(QJsonObject{{"id", camera->settings().id()},
                                {"name", camera->name()},
                                {"live", camera->isFresh()},
                                {"motion", camera->moving()},
                                {"recording", camera->activity().recording}});
    return call.reply("application/json", wire::toText(list) + '\n');
}

Async<> serveSnapshot(Call& call) {
    const auto camera = call.camera();
    requireLive(*camera);
    const Result<QByteArray> jpeg = co_await attempt(camera->liveJpeg());
    if (!jpeg.ok()) {
        requireLive(*camera);
        throw HttpError(503, explain(jpeg.error()));
    }
    co_await call.reply("image/jpeg", jpeg.value());
}

/// The stream ends when the picture's format changes, since its header is then no longer true.
Async<> serveLiveMp4(Call& call) {
    requireLive(*call.camera());
    Viewer viewer(call, call.argument("stream", call.camera()->status(StreamKind::Main).live() ? StreamKind::Main
                                                                                               : StreamKind::Watched));
    QByteArray bytes;
    VideoFormat format;
    std::optional<ClipWriter> writer;
    while (true) {
        for (const Packet& packet : co_await viewer.next()) {
            const VideoFormat own = packet.keyframe() ? VideoFormat::of(packet) : VideoFormat();
            if (!own.size.isEmpty() && !writer) {
                writer.emplace(bytes, packet, format = own);
                call.exchange.beginReply({.type = "video/mp4"});
            }
            if (!own.size.isEmpty() && !own.continues(format))
                co_return;
            if (writer)
                writer->write(packet);
        }
        if (writer)
            writer->flush(now());
        co_await call.send(std::exchange(bytes, {}));
    }
}

Async<> servePackets(Call& call) {
    Viewer viewer(call, call.argument<StreamKind>("stream"));
    call.exchange.beginReply({.type = "application/octet-stream"});
    for (PacketEncoder encoder; true;) {
        QByteArray bytes;
        for (const Packet& packet : co_await viewer.next())
            bytes += encoder.encode(packet);
        co_await call.send(bytes);
    }
}

/// A client that has vanished without hanging up would leave the camera turning, so a client must keep saying that it
/// is there.
Async<> moveCamera(Call& call) {
    const auto camera = call.camera();
    const Budget& patience = call.station.budgets[Limit::Remote];
    Timeout scope(patience.name(), patience.limit());
    auto& moves = call.services.moves;
    moves[call.cameraInPath] = &scope;
    const auto forget =
        qScopeGuard([&] { std::erase_if(moves, [&](const auto& entry) { return entry.second == &scope; }); });
    co_await scope.run(camera->move(call.argument<PtzVelocity>("velocity")));
    co_await call.replyDone();
}

Async<> keepCameraMoving(Call& call) {
    const auto found = call.services.moves.find(call.camera()->settings().id());
    if (found == call.services.moves.end() || !found->second->active())
        throw HttpError(409, "the camera is not moving");
    found->second->reschedule(now() + call.station.budgets[Limit::Remote].limit());
    return call.replyDone();
}

QJsonObject cameraListSchema(JsonSchemas& schemas) {
    const QJsonObject text = schemas.of<QString>();
    const QJsonObject flag = schemas.of<bool>();
    return JsonSchemas::listOf(
        JsonSchemas::objectOf({{"id", text}, {"name", text}, {"live", flag}, {"motion", flag}, {"recording", flag}}));
}

} // namespace

std::vector<ApiRoute> cameraRoutes() {
    return {{.path = "/api/v1/cameras",
             .access = WATCHPOST_ACCESS(Login, NoCamera, Filtered),
             .handle = listCameras,
             .summary = "The cameras as they are now.",
             .reply = cameraListSchema},
            {.path = "/api/v1/cameras/{id}/snapshot.jpg",
             .access = WATCHPOST_ACCESS(Watch, CameraInPath, WhatWasAsked),
             .handle = serveSnapshot,
             .summary = "The live picture, or 503 with the reason.",
             .replyType = "image/jpeg"},
            {.path = "/api/v1/cameras/{id}/live.mp4",
             .access = WATCHPOST_ACCESS(Watch, CameraInPath, WhatWasAsked),
             .handle = serveLiveMp4,
             .summary = "The camera's own packets in fragmented MP4, by default of the main stream if that is running. "
                        "It ends when the picture changes its format.",
             .parameters = {{"stream", schemaOf<StreamKind>}},
             .replyType = "video/mp4",
             .deadline = std::nullopt},
            {.path = "/api/v1/cameras/{id}/packets",
             .access = WATCHPOST_ACCESS(Watch, CameraInPath, WhatWasAsked),
             .handle = servePackets,
             .summary = "The camera's packets with their capture times, for a window.",
             .parameters = {{"stream", schemaOf<StreamKind>}},
             .replyType = "application/octet-stream",
             .deadline = std::nullopt},
            {.path = "/api/v1/cameras/{id}/move",
             .method = Method::Post,
             .access = WATCHPOST_ACCESS(Control, CameraInPath, NoCamera),
             .handle = moveCamera,
             .summary = "Turns the camera until the client hangs up, or stops calling keep-moving.",
             .parameters = {{"velocity", schemaOf<PtzVelocity>, true}},
             .reply = schemaOf<void>,
             .deadline = std::nullopt},
            {.path = "/api/v1/cameras/{id}/keep-moving",
             .method = Method::Post,
             .access = WATCHPOST_ACCESS(Control, CameraInPath, NoCamera),
             .handle = keepCameraMoving,
             .summary = "Lets a move go on for another remote_ms.",
             .reply = schemaOf<void>}};
}

} // namespace watchpost
