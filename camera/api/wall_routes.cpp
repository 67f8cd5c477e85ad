// The page's one stream of the station's state and its cameras' small pictures, and the clock that they are dated by.
#include "camera/api/page_files.h"
#include "camera/api/part_writer.h"
#include "camera/base/words.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

constexpr qsizetype mostTiles = 32;
constexpr Duration lookAtStateEvery = 250ms;
constexpr Duration signOfLifeEvery = 1s;

struct WallRequest {
    int width = 0;
    Duration every{};
    qint64 bitsPerSecondOfTile = 0;
};

/// Returns the camera's state in a word or two, how bad that is, and the reason.
std::array<QString, 3> wordsOn(const Camera& camera) {
    const FeedStatus& status = camera.status(StreamKind::Watched);
    const CameraActivity activity = camera.activity();
    if (camera.settings().paused)
        return {"Paused", "neutral", {}};
    if (!camera.isFresh() && !status.reason.isEmpty())
        return {"Lost", "trouble", capitalised(status.reason)};
    if (!camera.isFresh() && status.live())
        return {"Not live", "warning", "Still connected, and waiting for the next picture"};
    if (!camera.isFresh())
        return {"Connecting", "warning", {}};
    if (!activity.blindness.isEmpty() && !activity.expectsDarkness)
        return {"Blind", "trouble", capitalised(activity.blindness)};
    if (!activity.recordingProblem.isEmpty())
        return {"Live", "warning", "Recording: " + activity.recordingProblem};
    if (activity.mayBeFrozen)
        return {activity.recording ? "Connected · REC" : "Connected", "neutral", capitalised(activity.blindness)};
    return {activity.recording ? "Live · REC" : "Live", "good", capitalised(activity.blindness)};
}

QJsonObject tileOf(const Camera& camera, const Call& call) {
    const auto [state, tone, reason] = wordsOn(camera);
    const FeedStatus& status = camera.status(StreamKind::Watched);
    return {{"id", camera.settings().id()},
            {"name", camera.name()},
            {"state", state},
            {"tone", tone},
            {"reason", call.encoder().of(reason)},
            {"is_fresh", camera.isFresh()},
            {"next_try", status.state == FeedStatus::State::Lost ? wire::encode(status.nextTry) : QJsonValue()},
            {"stale_after_ms",
             wire::encode(std::chrono::ceil<std::chrono::seconds>(camera.staleAfter(StreamKind::Watched)))},
            {"has_sub_stream", camera.hasSubStream()},
            {"has_sound", camera.activity().hasSound},
            {"can_be_steered", camera.canBeSteered() && call.user().may(Action::Control)}};
}

QJsonObject wallStateOf(const Call& call) {
    StationStatus status = call.station.status();
    call.guard.filter(status);
    QJsonArray cameras;
    for (const auto& camera : call.cameras())
        cameras << tileOf(*camera, call);
    return {{"page", QString(pageVersion())},
            {"station", call.station.settings().stationName()},
            {"permissions", wire::encode(call.user())},
            {"mode", wire::encode(status.mode)},
            {"alarm",
             call.withoutPaths(status.diskAlarm.isEmpty() ? QString() : "Recordings are at risk: " + status.diskAlarm)},
            {"failed_checks", static_cast<qint64>(status.failedChecks.size())},
            {"cameras", cameras}};
}

/// Each part says the time, and the state too if that has changed.
Async<> keepSendingState(const Call& call, PartWriter& parts) {
    QJsonObject sent;
    for (TimePoint due; true;) {
        const QJsonObject state = wallStateOf(call);
        if (state != sent || now() >= due) {
            QJsonObject part{{"now", wire::encode(now())}};
            if (state != sent)
                part["state"] = sent = state;
            co_await parts.send(part);
            due = now() + signOfLifeEvery - (lookAtStateEvery / 2);
        }
        co_await sleep(lookAtStateEvery, "a change");
    }
}

/// The detector decodes the keyframes anyway. Decoding all that follows one costs too much for a tile of a large video.
Duration oldestWantedOf(const Screen& screen, const WallRequest& wall) {
    constexpr int smallVideo = 800 * 600;
    constexpr Duration usualKeyframePause = 2200ms;
    const FramePtr frame = screen.frame();
    const bool isLarge = frame && sizeOf(*frame).width() * sizeOf(*frame).height() > smallVideo;
    return isLarge && wall.every >= 1s ? usualKeyframePause : wall.every;
}

Async<ApiServices::TilePicture> newestPicture(const Call& call, std::shared_ptr<ServedCamera> camera,
                                              WallRequest wall) {
    constexpr int quality = 50;
    const Screen& screen = camera->screen(StreamKind::Watched);
    const TimePoint oldest = now() - oldestWantedOf(screen, wall);
    const std::pair key(camera->settings().id(), wall.width);
    const Shapes privacy = camera->settings().privacy;
    if (call.services.tilePictures[key].privacy != privacy)
        call.services.tilePictures.erase(key);
    if (const ApiServices::TilePicture shared = call.services.tilePictures[key]; shared.captured >= oldest)
        co_return shared;
    if (camera->isFresh())
        co_await camera->decodeFrameSince(oldest, now() + 1s);
    const TimePoint captured = screen.frameCaptured(); // A frame that comes in between only looks older than it is.
    const FramePtr frame = screen.frame();
    if (frame && call.services.tilePictures[key].captured != captured) {
        auto encode = [frame, box = shownSizeOf(*frame).boundedTo({wall.width, wall.width})] {
            return toJpeg(Renderer().render(*frame, box), quality);
        };
        const QByteArray jpeg = co_await timeout(call.station.budgets[Limit::Picture],
                                                 call.read(onPool("a small picture", std::move(encode))));
        call.services.tilePictures[key] = {captured, jpeg, privacy};
    }
    co_return call.services.tilePictures[key];
}

/// Each part says how old its picture may become before the next one must have come.
Async<> keepSendingPictures(const Call& call, PartWriter& parts, QString cameraId, WallRequest wall) {
    std::shared_ptr<void> watching;
    for (TimePoint sent; true;) {
        const auto cameras = call.cameras();
        const auto camera = std::ranges::find(cameras, cameraId, [](const auto& one) { return one->settings().id(); });
        if (camera == cameras.end())
            co_return;
        const TimePoint start = now();
        const Result<ApiServices::TilePicture> made = co_await attempt(newestPicture(call, *camera, wall));
        if (!made.ok() || made.value().jpeg.isEmpty() || made.value().captured == sent) {
            co_await sleep(std::min(wall.every, lookAtStateEvery), "a new picture");
            continue;
        }
        const ApiServices::TilePicture& picture = made.value();
        const Duration pause =
            std::max<Duration>(wall.every, Milliseconds(picture.jpeg.size() * 8000 / wall.bitsPerSecondOfTile));
        const Duration oldest = oldestWantedOf((*camera)->screen(StreamKind::Watched), wall);
        if (!watching)
            watching = call.station.auditTrail().keepWatching(cameraId);
        sent = picture.captured;
        // The monotonic clock stands still while the station sleeps, and a picture goes on ageing.
        const TimePoint captured = std::min(sent, now() - Milliseconds(wallTimeNow() - wallTimeOf(sent)));
        const QJsonObject part{
            {"camera", cameraId}, {"captured", wire::encode(captured)}, {"lasts_ms", wire::encode(oldest + pause)}};
        co_await parts.send(part, picture.jpeg);
        co_await sleepUntil(start + pause, "its turn");
    }
}

Async<> serveWall(Call& call) {
    constexpr int widthStep = 160;
    QStringList ids;
    const auto wanted = call.argument<std::optional<QStringList>>("cameras");
    const qsizetype most = wanted ? mostTiles : mostTiles / 4;
    for (const auto& camera : call.cameras()) {
        if (call.user().may(Action::Watch) && ids.size() < most &&
            (!wanted || wanted->contains(camera->settings().id())))
            ids << camera->settings().id();
    }
    const WallRequest wall{.width = std::clamp(call.argument("width", 320) / widthStep, 1, 8) * widthStep,
                           .every = std::clamp<Milliseconds>(call.argument<Milliseconds>("every_ms", 1s), 100ms, 10s),
                           .bitsPerSecondOfTile = std::clamp(call.argument("kbit", 350), 50, 8000) * qint64{1000} /
                                                  std::max<qsizetype>(ids.size(), 1)};
    PartWriter parts(call);
    call.exchange.beginReply({.type = PartWriter::type});
    if (call.exchange.headOnly)
        co_return;
    co_await taskGroup("wall", [&](TaskGroup& group) {
        for (const QString& id : std::as_const(ids))
            group.spawn("pictures", keepSendingPictures(call, parts, id, wall));
        return keepSendingState(call, parts);
    });
}

Async<> serveClock(Call& call) { return call.replyWith(now()); }

} // namespace

std::vector<ApiRoute> wallRoutes() {
    return {{.path = "/api/v1/wall",
             .access = WATCHPOST_ACCESS(Login, NoCamera, Filtered),
             .handle = serveWall,
             .summary = "What the page follows: the state, and dated pictures of the cameras with these ids, or of the "
                        "first eight.",
             .parameters = {{"cameras", schemaOf<QStringList>},
                            {"width", schemaOf<int>},
                            {"every_ms", schemaOf<int>},
                            {"kbit", schemaOf<int>}},
             .replyType = PartWriter::type,
             .deadline = std::nullopt},
            {.path = "/api/v1/clock",
             .access = WATCHPOST_ACCESS(Login, NoCamera, NoCamera),
             .handle = serveClock,
             .summary = "The station's monotonic clock, by which pictures are dated.",
             .reply = schemaOf<TimePoint>}};
}

} // namespace watchpost
