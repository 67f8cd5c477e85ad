// The station as a whole: its settings, deadlines, log and health, and the tests and searches of its dialogs.
#include "camera/api/call.h"
#include "camera/api/routes.h"
#include "camera/settings/config_file.h"
#include "camera/settings/merge.h"

namespace watchpost {
namespace {

QString downloadedModel(const Call& call) { return ModelOffer().pathIn(call.station.archive().store()->folder()); }

/// The station checks only what it would save, and the demo and the command line's cameras are not saved.
void requireValid(Settings settings) {
    for (CameraSettings& camera : settings.cameras)
        camera.origin = Origin::File;
    for (UplinkSettings& uplink : settings.uplinks)
        uplink.origin = Origin::File;
    if (const QString mistake = mistakeIn(settings); !mistake.isEmpty())
        throw HttpError(400, mistake);
}

Async<> serveSettings(Call& call) { return call.replyWith(call.sharedSettings()); }

/// Only what differs between the two is changed, so two windows do not undo each other.
Async<> changeSettings(Call& call) {
    Settings edited = call.sharedSettings().settings;
    mergeChanges(call.argument<Settings>("before"), call.argument<Settings>("after"), edited);
    edited = unmasked(edited, call.station.settings(), call.rights, downloadedModel(call));
    requireValid(edited);
    if (const QString mistake = call.station.change([&](Settings& settings) { settings = edited; }); !mistake.isEmpty())
        throw HttpError(400, mistake);
    return serveSettings(call);
}

Async<> serveLanes(Call& call) {
    const auto since = call.argument<TimePoint>("since");
    call.station.sampleLanes();
    wire::RecentLanes recent{now(), call.station.lanes()};
    for (auto& [key, lane] : recent.lanes) {
        std::erase_if(lane.spans, [since](const auto& entry) { return entry.second.end.value_or(since) < since; });
        std::erase_if(lane.pulses, [since](const Lane::Pulse& pulse) { return pulse.to < since; });
    }
    return call.replyWith(std::move(recent));
}

Async<> cancelSpan(Call& call) {
    const auto span = call.argument<std::uint64_t>("span");
    if (!call.station.canCancelWait(span))
        throw HttpError(404, "this wait has ended, or never was");
    call.station.cancelWait(span);
    return call.replyDone();
}

Async<> serveWaits(Call& call) {
    std::map<QString, WaitRecord> records;
    for (const LimitInfo& info : allLimits())
        records[info.key] = call.station.waits(info.limit, call.argument<QString>("camera"));
    return call.replyWith(std::move(records));
}

Async<> serveLog(Call& call) { co_await call.replyWith(co_await call.read(call.station.readLog())); }

Async<> serveHealth(Call& call) {
    const TimeRange range = call.range();
    co_await call.replyWith(co_await call.read(call.station.readHealth(range.from, range.to)));
}

Async<> serveMetrics(Call& call) {
    const QByteArray text = co_await call.read(call.services.metrics.text());
    co_await call.reply("text/plain; version=0.0.4; charset=utf-8", text);
}

Async<> retryNamedUplink(Call& call) {
    const auto name = call.argument<QString>("uplink");
    if (std::ranges::count(call.station.settings().uplinks, name, &UplinkSettings::name) == 0)
        throw HttpError(404, "there is no uplink with this name");
    call.station.retryUplink(name);
    return call.replyDone();
}

Async<> tryCamera(Call& call) {
    constexpr QSize largest(1920, 1920);
    const CameraSettings camera =
        unmasked(call.argument<CameraSettings>("camera"), call.station.settings(), call.rights);
    requireValid({.cameras = {camera}});
    const QString url = call.argument<bool>("sub_stream") ? camera.subUrl : camera.url;
    co_await call.replyWith(co_await call.station.testCamera(
        camera, url, call.argument("size", QSize(640, 640)).expandedTo({2, 2}).boundedTo(largest)));
}

Async<> tryUplink(Call& call) {
    const UplinkSettings uplink =
        unmasked(call.argument<UplinkSettings>("uplink"), call.station.settings(), call.rights);
    requireValid({.uplinks = {uplink}});
    co_await call.station.testUplink(uplink);
    co_await call.replyDone();
}

Async<> tryAlert(Call& call) {
    const AlertSettings alert = unmasked(call.argument<AlertSettings>("alert"), call.station.settings(), call.rights);
    requireValid({.alerts = {alert}});
    co_await call.station.testAlert(alert);
    co_await call.replyDone();
}

Async<> tryHeartbeat(Call& call) {
    co_await call.station.testHeartbeat(unmaskedHeartbeat(call.argument<QString>("url"), call.station.settings()));
    co_await call.replyDone();
}

Async<> tryModel(Call& call) {
    const auto path = call.argument<QString>("path");
    requireAllowedModel(path, call.station.settings(), call.rights, downloadedModel(call));
    co_await call.station.testModel(path);
    co_await call.replyDone();
}

Async<> fetchOfferedModel(Call& call) {
    co_await call.replyWith(co_await call.station.downloadModel({}, makeProgress()));
}

Async<> searchForDevices(Call& call) {
    ProbeTarget target;
    target = {QHostAddress(call.argument("address", target.address.toString())), call.argument("port", target.port)};
    co_await call.replyWith(co_await call.station.findDevices(target));
}

Async<> searchForStreams(Call& call) {
    co_await call.replyWith(
        co_await call.station.askForStreams(call.argument<QString>("address"), call.argument<Access>("access")));
}

Async<> searchForStations(Call& call) { co_await call.replyWith(co_await call.station.findStations()); }

} // namespace

std::vector<ApiRoute> stationRoutes() {
    return {{"GET", "/metrics", serveMetrics},
            {"GET", "/api/v1/settings", serveSettings},
            {"POST", "/api/v1/settings", changeSettings, {"before", "after"}},
            {"GET", "/api/v1/lanes", serveLanes},
            {"POST", "/api/v1/cancel-wait", cancelSpan, {"span"}},
            {"GET", "/api/v1/waits", serveWaits},
            {"GET", "/api/v1/log", serveLog},
            {"GET", "/api/v1/health", serveHealth},
            {"POST", "/api/v1/retry-uplink", retryNamedUplink, {"uplink"}},
            {"POST", "/api/v1/test/camera", tryCamera, {"camera", "sub_stream?", "size?"}, std::nullopt},
            {"POST", "/api/v1/test/uplink", tryUplink, {"uplink"}},
            {"POST", "/api/v1/test/alert", tryAlert, {"alert"}},
            {"POST", "/api/v1/test/heartbeat", tryHeartbeat, {"url"}},
            {"POST", "/api/v1/test/model", tryModel, {"path"}, std::nullopt},
            {"POST", "/api/v1/download-model", fetchOfferedModel, {}, std::nullopt},
            {"POST", "/api/v1/find/devices", searchForDevices, {"address?", "port?"}},
            {"POST", "/api/v1/find/streams", searchForStreams, {"address", "access?"}},
            {"POST", "/api/v1/find/stations", searchForStations}};
}

} // namespace watchpost
