// What has been recorded: coverage, the catalogue, playback, export and protection.
#include "camera/api/call.h"
#include "camera/api/routes.h"
#include "camera/api/staged_export.h"
#include "camera/history/camera_names.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"

#include <QFileInfo>
#include <QUrl>

namespace watchpost {
namespace {

Async<> serveCoverage(Call& call) {
    const TimeRange range = call.range();
    const QString id = co_await call.recordedCameraId();
    static_cast<void>(co_await attempt(call.station.saveRecords()));
    auto read = [folder = call.station.archive().store()->folder(), id, name = call.station.settings().nameOf(id),
                 range] {
        QJsonArray spans;
        for (const CoverageSpan& span : LedgerReader(folder).coverage(id, range.from, range.to))
            spans.append(toJson(span, name));
        return wire::toText(spans) + '\n';
    };
    const QByteArray text = co_await call.read(onPool("the ledger", std::move(read)));
    co_await call.reply("application/json", text);
}

Async<> serveExport(Call& call) {
    constexpr qint64 bytesPerRead = 1024 * 1024;
    const TimeRange range = call.range();
    const QString id = co_await call.recordedCameraId();
    const QString container = call.argument<QString>("container", "mp4");
    if (!QStringList{"mp4", "mov", "mkv"}.contains(container))
        throw HttpError(400, "container must be mp4, mov or mkv");
    Semaphore::Permit permit = co_await call.services.exports.acquire();
    static_cast<void>(co_await attempt(call.station.saveRecords()));
    const Settings& settings = call.station.settings();
    const StagedExport staged = co_await onThread(
        "the export", std::bind_front(&stageExport, call.station.archive().store(), id, settings,
                                      ExportRequest{settings.nameOf(id), range, "export." + container, true}));
    permit.reset();

    const QByteArray note =
        call.argument<bool>("with_note") ? wire::toText(wire::encode(staged.exported)) + '\n' : QByteArray();
    const QString name = safeName(id) + '_' + isoTime(range.from).remove(':') + '.' + container;
    const char* type = container == "mkv" ? "video/x-matroska" : "video/mp4";
    call.exchange.beginReply(
        {.type = note.isEmpty() ? type : "application/octet-stream",
         .size = note.size() + staged.file->size(),
         .headers = {{"Content-Disposition", "attachment; filename*=UTF-8''" + QUrl::toPercentEncoding(name)}}});
    co_await call.send(note);
    for (qint64 left = staged.file->size(); left > 0; left -= bytesPerRead) {
        const QByteArray bytes =
            co_await timeout(call.station.budgets[Limit::Disk],
                             onPool("the export", [file = staged.file] { return file->read(bytesPerRead); }));
        if (bytes.size() < std::min(left, bytesPerRead))
            throw Fault(Fault::Step::Disk, "cannot read the export back");
        co_await call.send(bytes);
    }
}

Async<> serveCatalogue(Call& call) {
    const auto all =
        co_await call.read(call.station.readCatalogue(call.range(), call.argument<qint64>("resolution_ms")));
    // The events only repeat the timelines.
    auto withoutEvents = [all] { return Catalogue{all->names, all->cameras, {}, all->labels, all->protectedRanges}; };
    co_await call.replyWith(co_await call.read(onPool("the reply", std::move(withoutEvents))));
}

Async<> serveNextEvent(Call& call) {
    co_await call.replyWith(co_await call.read(call.station.findEvent(call.argument("time", wallTimeNow()),
                                                                      call.argument<Direction>("direction"),
                                                                      call.argument<EventFilter>("filter"))));
}

Async<> serveThumbnail(Call& call) {
    constexpr QSize largest(1024, 1024);
    auto resolve = [path = call.argument<QString>("snapshot"), folder = call.station.archive().store()->folder()] {
        const QString real = QFileInfo(path).canonicalFilePath();
        const QString inside = QFileInfo(folder).canonicalFilePath() + '/';
        return inside.size() > 1 && real.startsWith(inside) && real.endsWith(".jpg") ? real : QString();
    };
    const QString path = co_await onPool("the snapshot", std::move(resolve));
    if (path.isEmpty())
        throw HttpError(404, "the data folder has no such snapshot");
    co_await call.replyWith(co_await call.read(
        call.station.thumbnail(path, call.argument("size", QSize(160, 90)).expandedTo({1, 1}).boundedTo(largest))));
}

/// A player keeps its clip open from one request to the next.
std::shared_ptr<Playback> playbackFor(const Call& call) {
    constexpr std::size_t mostPlayers = 32;

    auto& players = call.services.players;
    const auto id = call.argument<QString>("player");

    if (!players.contains(id) && players.size() >= mostPlayers)
        players.erase(std::ranges::min_element(players, {}, [](const auto& entry) { return entry.second.lastUsed; }));
    ApiServices::Player& player = players[id];
    player = {player.playback ? player.playback : call.station.openPlayback(), now()};
    return player.playback;
}

Async<> serveFrame(Call& call) {
    constexpr QSize largest(4096, 4096);
    constexpr double smallestPart = 0.01;
    const Playback::Request request{call.argument<QString>("camera"), call.argument("time", wallTimeNow()),
                                    call.argument<QSize>("box").boundedTo(largest),
                                    call.argument("part", wholePicture) & wholePicture,
                                    call.argument<bool>("keyframe")};
    if (std::min(request.part.width(), request.part.height()) < smallestPart)
        throw HttpError(400, "part must be a box inside the picture");
    const std::shared_ptr<Playback> playback = playbackFor(call);
    co_await call.replyWith(co_await Call::inTurn(call.services.seeks, playback->frameAt(request)));
}

Async<> serveSound(Call& call) {
    constexpr Milliseconds longest = 10s;
    const Milliseconds length = call.argument<Milliseconds>("length_ms", 1s);
    if (length <= 0ms || length > longest)
        throw HttpError(400, "length_ms must be from 1 to 10000");
    const WallTime from = call.argument("time", wallTimeNow());
    const std::shared_ptr<Playback> playback = playbackFor(call);
    co_await call.replyWith(co_await Call::inTurn(
        call.services.seeks, playback->soundOf(call.argument<QString>("camera"), {from, from + length.count()})));
}

Async<> changeProtection(Call& call) {
    constexpr WallTime firstInMilliseconds = 100'000'000'000; // In 1973, and in seconds in the year 5138.
    const auto range = call.argument<ProtectedRange>("range");
    const bool protects = call.argument("protected", true);
    const bool inSeconds = range.range.from < firstInMilliseconds && range.range.to >= firstInMilliseconds;
    if (protects && (inSeconds || range.range.to == TimeRange().to))
        throw HttpError(400, "a range needs both from and to, in milliseconds since 1970");
    co_await call.station.setProtected(range, protects);
    co_await call.replyDone();
}

Async<> previewDeletion(Call& call) {
    co_await call.replyWith(co_await call.station.previewDeletion(call.argument<RetentionRules>("rules")));
}

Async<> deleteHeldFiles(Call& call) { co_await call.replyWith(co_await call.station.deleteNow()); }

Async<> keepHeldFiles(Call& call) { co_await call.replyWith(co_await call.station.keepHeldFiles()); }

Async<> startAfresh(Call& call) {
    co_await call.station.startAfresh();
    co_await call.replyDone();
}

} // namespace

std::vector<ApiRoute> footageRoutes() {
    return {{"GET", "/api/v1/cameras/{id}/coverage", serveCoverage},
            {"GET", "/api/v1/cameras/{id}/export", serveExport, {}, Limit::Export},
            {"GET", "/api/v1/catalogue", serveCatalogue},
            {"GET", "/api/v1/next-event", serveNextEvent},
            {"GET", "/api/v1/thumbnail", serveThumbnail},
            {"GET", "/api/v1/frame", serveFrame},
            {"GET", "/api/v1/sound", serveSound},
            {"POST", "/api/v1/protection", changeProtection, {"range", "protected?"}},
            {"POST", "/api/v1/deletion/preview", previewDeletion, {"rules"}},
            {"POST", "/api/v1/deletion/delete-now", deleteHeldFiles},
            {"POST", "/api/v1/deletion/keep", keepHeldFiles},
            {"POST", "/api/v1/start-afresh", startAfresh}};
}

} // namespace watchpost
