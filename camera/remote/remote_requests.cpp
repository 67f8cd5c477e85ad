// What a remote station does only when it is asked. Times of day are moved between its clock and ours here.
#include "camera/base/files.h"
#include "camera/export/range_export.h"
#include "camera/remote/remote_station.h"

#include <QSaveFile>
#include <QUuid>

namespace watchpost {
namespace {

using wire::encode;

/// Adds `from` and `to` on the station's clock.
QJsonObject withRange(TimeRange range, qint64 shift, QJsonObject arguments = {}) {
    constexpr WallTime year3000 = 32'503'680'000'000;
    arguments["from"] = isoTime(std::clamp<WallTime>(range.from - shift, 0, year3000));
    arguments["to"] = isoTime(std::clamp<WallTime>(range.to - shift, 0, year3000));
    return arguments;
}

void shiftBy(qint64 shift, auto&... times) { ((times += shift), ...); }

void shiftBy(qint64 shift, std::optional<WallTime>& time) {
    if (time)
        *time += shift;
}

void shiftBy(qint64 shift, Catalogue& catalogue) {
    for (auto& [name, timeline] : catalogue.cameras) {
        for (auto* segments : {&timeline.clips, &timeline.motions, &timeline.outages}) {
            for (Catalogue::Segment& segment : *segments)
                shiftBy(shift, segment.start, segment.end);
        }
    }
    for (ProtectedRange& kept : catalogue.protectedRanges)
        shiftBy(shift, kept.range.from, kept.range.to);
}

/// The reply is a line about the file, and then the file.
Exported downloadExport(ApiClient& client, const ApiRequest& route, const ExportRequest& request, qint64 shift,
                        const Progress& progress, const std::stop_token& stop) {
    constexpr qsizetype longestNote = 16 * 1024 * 1024;
    QSaveFile file(request.replaces ? request.path : unusedPath(request.path));
    const auto check = [&](bool written) {
        if (!written)
            throw Fault(Fault::Step::Stream, "cannot write " + file.fileName() + ": " + file.errorString());
    };
    check(file.open(QIODevice::WriteOnly));
    QByteArray note;
    client.receive(
        route,
        [&](QByteArrayView bytes, qint64 size) {
            if (!note.endsWith('\n')) {
                const qsizetype end = bytes.indexOf('\n');
                const qsizetype length = end < 0 ? bytes.size() : end + 1;
                if (note.append(bytes.first(length)).size() > longestNote)
                    throw Fault(Fault::Step::Stream, "the station's reply is not an export");
                bytes = bytes.sliced(length);
            }
            check(file.write(bytes.data(), bytes.size()) == bytes.size());
            *progress = static_cast<double>(file.pos()) / static_cast<double>(std::max<qint64>(size, 1));
        },
        stop);

    auto exported = wire::Decoder().as<Exported>(wire::fromText(note));
    exported.path = file.fileName();
    if (std::abs(shift) >= 1000) {
        exported.remarks << QString("The times in the text file are by the station's clock, which was %1 %2 that of "
                                    "the computer that fetched it")
                                .arg(spoken(Milliseconds(std::abs(shift))), shift > 0 ? "behind" : "ahead of");
        exported.note += '\n' + exported.remarks.last() + ".\n";
    }
    check(file.commit());
    writeNoteOf(exported, stop);
    *progress = 1;
    return exported;
}

} // namespace

class RemoteStation::RemotePlayback final : public Playback {
public:
    explicit RemotePlayback(std::shared_ptr<RemoteStation> station) : station_(std::move(station)) {}

    Async<Frame> frameAt(Request request) override {
        const qint64 shift = station_->shift_.wall();
        Frame frame = co_await station_->ask<Frame>(getting("/frame", {{"camera", request.camera},
                                                                       {"time", request.time - shift},
                                                                       {"box", encode(request.box)},
                                                                       {"part", encode(request.part)},
                                                                       {"keyframe", request.keyframe},
                                                                       {"player", id_}}));
        shiftBy(shift, frame.shown.from, frame.shown.to);
        shiftBy(shift, frame.nextFootage);
        co_return frame;
    }

    Async<QByteArray> soundOf(QString camera, TimeRange range) override {
        return station_->ask<QByteArray>(getting("/sound", {{"camera", camera},
                                                            {"time", range.from - station_->shift_.wall()},
                                                            {"length_ms", range.length()},
                                                            {"player", id_}}));
    }

private:
    std::shared_ptr<RemoteStation> station_;
    QString id_ = QUuid::createUuid().toString(QUuid::Id128);
};

Async<QJsonValue> RemoteStation::fetchIfThere(std::weak_ptr<RemoteStation> station, ApiRequest request, Limit limit) {
    const std::shared_ptr<RemoteStation> self = station.lock();
    if (!self)
        throw Fault(Fault::Step::Connection, "the station has left the window");
    co_return co_await self->withClient(
        [request](ApiClient& client, const std::stop_token& stop) { return client.fetch(request, stop); }, limit);
}

Async<> RemoteStation::post(QString route, QJsonObject arguments) {
    co_await fetchIfThere(weak_from_this(), posting(route, arguments), Limit::Request);
}

Async<std::map<qint64, LogEntry>> RemoteStation::readLog() {
    const qint64 shift = shift_.wall();
    auto entries = co_await ask<std::map<qint64, LogEntry>>(getting("/log"));
    for (auto& [id, entry] : entries)
        shiftBy(shift, entry.time, entry.firstTime);
    co_return entries;
}

Async<Health> RemoteStation::readHealth(WallTime from, WallTime to) {
    const qint64 shift = shift_.wall();
    Health health = co_await ask<Health>(getting("/health", withRange({from, to}, shift)));
    shiftBy(shift, health.from, health.to);
    for (CameraHealth& one : health.cameras) {
        for (CoverageSpan& span : one.strip)
            shiftBy(shift, span.from, span.to);
    }
    for (UplinkHealth& uplink : health.uplinks)
        shiftBy(shift, uplink.oldest);
    co_return health;
}

Async<std::shared_ptr<const Catalogue>> RemoteStation::readCatalogue(TimeRange range, qint64 resolution) {
    const qint64 shift = shift_.wall();
    const ApiRequest request = getting("/catalogue", withRange(range, shift, {{"resolution_ms", resolution}}));
    return withClient(
        [request, shift](ApiClient& client, const std::stop_token& stop) {
            auto catalogue = wire::Decoder().as<Catalogue>(client.fetch(request, stop));
            shiftBy(shift, catalogue);
            catalogue.listEvents();
            return std::make_shared<const Catalogue>(std::move(catalogue));
        },
        Limit::Request);
}

Async<std::optional<Catalogue::Event>> RemoteStation::findEvent(WallTime from, Direction direction,
                                                                EventFilter filter) {
    const qint64 shift = shift_.wall();
    auto event = co_await ask<std::optional<Catalogue::Event>>(
        getting("/next-event", {{"time", from - shift}, {"direction", encode(direction)}, {"filter", encode(filter)}}));
    if (event)
        shiftBy(shift, event->segment.start, event->segment.end);
    co_return event;
}

Async<QImage> RemoteStation::thumbnail(QString snapshot, QSize size) {
    return ask<QImage>(getting("/thumbnail", {{"snapshot", snapshot}, {"size", encode(size)}}));
}

std::shared_ptr<Playback> RemoteStation::openPlayback() { return std::make_shared<RemotePlayback>(shared_from_this()); }

Async<Exported> RemoteStation::exportRange(ExportRequest request, Progress progress) {
    const qint64 shift = shift_.wall();
    const CameraSettings* known = settings_.camera(request.camera);
    const QString suffix = request.path.section('.', -1).toLower();
    const ApiRequest route =
        getting(cameraRoute(known ? known->id() : request.camera, "export"),
                withRange(request.range, shift,
                          {{"with_note", true}, {"container", suffix == "mkv" || suffix == "mov" ? suffix : "mp4"}}));
    return withClient(
        [=](ApiClient& client, const std::stop_token& stop) {
            return downloadExport(client, route, request, shift, progress, stop);
        },
        Limit::Export);
}

Async<> RemoteStation::setProtected(ProtectedRange range, bool isProtected) {
    shiftBy(-shift_.wall(), range.range.from, range.range.to);
    return post("/protection", {{"range", encode(range)}, {"protected", isProtected}});
}

Async<Deletion> RemoteStation::previewDeletion(RetentionRules rules) {
    return ask<Deletion>(posting("/deletion/preview", {{"rules", encode(rules)}}));
}

/// The agreement is to the settings that this window shows, so it must not overtake them.
Async<Deletion> RemoteStation::deleteNow() {
    const auto self = shared_from_this();
    const RetentionRules agreedTo = RetentionRules::of(settings_);
    co_await timeout(patience_[Limit::Request], [this]() -> Async<> {
        while (changesOnTheirWay_ > 0)
            co_await changeArrived_.wait("the change of settings");
    });
    if (RetentionRules::of(settings_) != agreedTo)
        throw Fault(Fault::Step::Address, "the station has not taken the new rules, so nothing is deleted");
    co_return co_await ask<Deletion>(posting("/deletion/delete-now"));
}

Async<Deletion> RemoteStation::keepHeldFiles() { return ask<Deletion>(posting("/deletion/keep")); }

Async<> RemoteStation::startAfresh() { return post("/start-afresh", {}); }

Async<Probe> RemoteStation::testCamera(CameraSettings camera, QString url, QSize previewSize) {
    keepOutOfKeyring(camera.access);
    return ask<Probe>(
        posting("/test/camera",
                {{"camera", encode(camera)}, {"sub_stream", url != camera.url}, {"size", encode(previewSize)}}));
}

Async<> RemoteStation::testUplink(UplinkSettings uplink) {
    keepOutOfKeyring(uplink.access);
    return post("/test/uplink", {{"uplink", encode(uplink)}});
}

Async<> RemoteStation::testAlert(AlertSettings alert) {
    keepOutOfKeyring(alert.access);
    return post("/test/alert", {{"alert", encode(alert)}});
}

Async<> RemoteStation::testHeartbeat(QString url) { return post("/test/heartbeat", {{"url", url}}); }

Async<> RemoteStation::testModel(QString path) { return post("/test/model", {{"path", path}}); }

/// The station fetches the model that it offers itself, and no other.
Async<QString> RemoteStation::downloadModel(ModelOffer /*offer*/, Progress /*progress*/) {
    return ask<QString>(posting("/download-model"), Limit::Download);
}

Async<std::vector<FoundDevice>> RemoteStation::findDevices(ProbeTarget target) {
    return ask<std::vector<FoundDevice>>(
        posting("/find/devices", {{"address", target.address.toString()}, {"port", target.port}}));
}

Async<std::vector<FoundStation>> RemoteStation::findStations() {
    return ask<std::vector<FoundStation>>(posting("/find/stations"));
}

Async<std::vector<OnvifChannel>> RemoteStation::askForStreams(QString address, Access access) {
    return ask<std::vector<OnvifChannel>>(posting("/find/streams", {{"address", address}, {"access", encode(access)}}));
}

} // namespace watchpost
