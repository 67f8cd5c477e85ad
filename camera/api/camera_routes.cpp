// The cameras as they are now: their list, a picture, and live video.
#include "camera/api/call.h"
#include "camera/api/routes.h"
#include "camera/media/packet_framing.h"
#include "camera/recording/clip_writer.h"
#include "camera/station/camera_outlet.h"
#include "core/finally.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// One client's share of a camera's packets.
class Viewer {
public:
    Viewer(const Call& call, StreamKind stream)
        : camera_(call.camera()), stream_(stream), patience_(call.station.budgets[Limit::Viewer]),
          longestLag_(call.station.budgets[Limit::Send]), claim_(camera_->addViewer(stream, packets_.sender())) {}

    /// At least one, and a bounded part of all that are waiting.
    Async<std::vector<Packet>> next() {
        constexpr qsizetype enoughBytes = 256 * 1024;
        std::optional<Packet> packet = packets_.tryReceive();
        if (!packet)
            packet = co_await timeout(patience_.name(), patience_.limit() + camera_->staleAfter(stream_),
                                      packets_.receive());
        // One that reads, but too slowly, would hold ever more video, and see it ever later.
        if (packet && now() - std::max(packet->arrival, joined_) > longestLag_.limit())
            throw Fault(Fault::Step::Stream, "the viewer has fallen too far behind");
        std::vector<Packet> batch;
        for (qsizetype bytes = 0; packet; packet = bytes < enoughBytes ? packets_.tryReceive() : std::nullopt)
            bytes += batch.emplace_back(*packet).size();
        co_return batch;
    }

private:
    std::shared_ptr<LocalCamera> camera_;
    StreamKind stream_;
    const Budget& patience_;
    const Budget& longestLag_;
    TimePoint joined_ = now();
    ThreadChannel<Packet> packets_{"video", 2 * PacketFanout::mostKept};
    std::shared_ptr<void> claim_;
};

void requireLive(const Camera& camera) {
    const FeedStatus& status = camera.status(StreamKind::Watched);
    if (status.live())
        return;
    const char* otherwise = camera.settings().paused ? "the camera is paused" : "the camera is connecting";
    throw HttpError(503, status.reason.isEmpty() ? otherwise : status.reason);
}

Async<> listCameras(Call& call) {
    QJsonArray list;
    for (const auto& camera : call.station.localCameras())
        list.append(QJsonObject{{"id", camera->settings().id()},
                                {"name", camera->name()},
                                {"live", camera->status(StreamKind::Watched).live()},
                                {"motion", camera->moving()},
                                {"recording", camera->activity().recording}});
    return call.reply("application/json", wire::toText(list) + '\n');
}

Async<> serveSnapshot(Call& call) {
    const auto camera = call.camera();
    requireLive(*camera);
    const Result<QByteArray> jpeg = co_await attempt(camera->snapshots().liveJpeg());
    if (!jpeg.ok()) {
        requireLive(*camera);
        throw HttpError(503, explain(jpeg.error()));
    }
    co_await call.reply("image/jpeg", jpeg.value());
}

/// It ends when the picture's format changes, since its header is then no longer true.
Async<> serveLiveMp4(Call& call) {
    requireLive(*call.camera());
    Viewer viewer(call,
                  call.argument("stream", call.camera()->mainFeed().live() ? StreamKind::Main : StreamKind::Watched));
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
    const auto camera = call.camera();
    ++camera->outlet().remoteWindows;
    const auto leave = qScopeGuard([&] { --camera->outlet().remoteWindows; });
    call.exchange.beginReply({.type = "application/octet-stream"});
    for (PacketEncoder encoder; true;) {
        QByteArray bytes;
        for (const Packet& packet : co_await viewer.next())
            bytes += encoder.encode(packet);
        co_await call.send(bytes);
    }
}

Async<> reconnectCamera(Call& call) {
    if (call.camera()->settings().paused)
        throw HttpError(409, "the camera is paused");
    call.station.reconnect(call.camera()->name());
    return call.replyDone();
}

/// A client that has vanished without hanging up would leave the camera turning, so it must keep saying that it is
/// there.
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

Async<> listPresets(Call& call) {
    const auto camera = call.camera();
    co_await call.replyWith(co_await camera->presets());
}

Async<> recallPreset(Call& call) {
    const auto camera = call.camera();
    co_await camera->goToPreset(call.argument<QString>("token"));
    co_await call.replyDone();
}

Async<> takeSnapshots(Call& call) {
    const auto names = call.argument<QStringList>("cameras");
    if (std::ranges::any_of(names, [&](const QString& name) { return !call.station.camera(name); }))
        throw HttpError(404, "there is no camera with one of these names");
    if (!call.station.requestSnapshots(names))
        throw HttpError(429, "too many snapshots are waiting");
    return call.replyDone();
}

} // namespace

std::vector<ApiRoute> cameraRoutes() {
    return {{"GET", "/api/v1/cameras", listCameras},
            {"GET", "/api/v1/cameras/{id}/snapshot.jpg", serveSnapshot},
            {"GET", "/api/v1/cameras/{id}/live.mp4", serveLiveMp4, {}, std::nullopt},
            {"GET", "/api/v1/cameras/{id}/packets", servePackets, {}, std::nullopt},
            {"POST", "/api/v1/cameras/{id}/reconnect", reconnectCamera},
            {"POST", "/api/v1/cameras/{id}/move", moveCamera, {"velocity"}, std::nullopt},
            {"POST", "/api/v1/cameras/{id}/keep-moving", keepCameraMoving},
            {"GET", "/api/v1/cameras/{id}/presets", listPresets},
            {"POST", "/api/v1/cameras/{id}/preset", recallPreset, {"token"}},
            {"POST", "/api/v1/snapshots", takeSnapshots, {"cameras?"}}};
}

} // namespace watchpost
