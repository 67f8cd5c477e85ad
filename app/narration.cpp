#include "app/narration.h"

#include "camera/base/fault.h"

namespace watchpost {

void narrate(const EventBus& events, LineWriter& console) {
    using namespace event;
    const auto say = [&console](const QString& subject, const QString& text) {
        console.write((subject + ": " + text).simplified().toUtf8());
    };
    events.on<CameraLost, CameraBlind, CameraUnstable, CameraNote, RecordingStopped, FileDropped>(
        &events, [say](const auto& one) { say(one.camera.name, one.reason); });
    events.on<CameraLive>(&events, [say](const auto& one) { say(one.camera.name, "live"); });
    events.on<CameraClear>(&events, [say](const auto& one) { say(one.camera.name, "sees again"); });
    events.on<RecordingResumed>(&events, [say](const auto& one) { say(one.camera.name, "recording again"); });
    events.on<CameraSteady>(&events, [say](const auto& one) { say(one.camera.name, "steady again"); });
    events.on<StationLost>(&events, [say](const auto& one) { say("station " + one.station, one.reason); });
    events.on<StationLive>(&events, [say](const auto& one) { say("station " + one.station, "live"); });
    events.on<ModeChanged>(&events, [say](const auto& one) { say("alerts", one.sentence); });
    events.on<OrderRefused>(&events, [say](const auto& one) { say(one.by, one.reason); });
    events.on<ActivityBegan>(&events, [say](const auto& one) {
        if (one.source == Activity::Source::Unidentified)
            say(one.camera.name, "objects could not be looked for, since " + one.text);
    });
    events.on<SubscriptionDown>(&events, [say](const auto& one) {
        say(one.camera.name, "its own events are not coming, so Watchpost's detector takes over: " + one.reason);
    });
    events.on<SubscriptionUp>(&events, [say](const auto& one) { say(one.camera.name, "its own events are coming"); });
    events.on<CheckFailed>(&events, [say](const auto& one) { say("check", one.reason); });
    events.on<CheckPassed>(&events, [say](const auto& one) { say("check", one.check + " no longer fails"); });
    events.on<ModelFailed, DetectionBehind>(&events, [say](const auto& one) { say("model", one.reason); });
    events.on<DetectionOk>(&events, [say](const auto&) { say("model", "keeps up again"); });
    events.on<IndexKeptApart>(&events, [say](const auto& one) { say("storage", one.reason + "; it is " + one.path); });
    events.on<UplinkDown, UploadParked, OffsiteLate>(&events, [say](const auto& one) { say(one.uplink, one.reason); });
    events.on<UplinkUp>(&events, [say](const auto& one) { say(one.uplink, "up again"); });
    events.on<DiskAlarm, RetentionPaused>(&events, [say](const auto& one) { say("storage", one.reason); });
    events.on<ConfigRejected>(&events, [say](const auto& one) { say("configuration not reloaded", one.reason); });
    events.on<ConfigReloaded>(&events, [say](const auto&) { say("configuration", "reloaded"); });
    events.on<ApiListening>(&events, [say](const auto& one) {
        say("API", "listening at " + one.url +
                       (one.certificatePin.isEmpty() ? QString() : ", with the certificate_pin " + one.certificatePin));
    });
    events.on<ApiFailed>(&events, [say](const auto& one) { say("API", one.reason); });
    events.on<AlertFailed>(&events, [say](const auto& one) { say(one.alert, one.reason); });
    events.on<StationInterrupted>(&events, [say](const auto& one) {
        say("station", (one.slept ? "the computer slept for " : "back after a crash or power cut, and was away for ") +
                           formatDuration(one.away));
    });
    events.on<ClockStepped>(&events, [say](const auto& step) {
        say("clock",
            (step.by > 0ms ? "stepped ahead by " : "stepped back by ") + formatDuration(std::chrono::abs(step.by)));
    });
}

} // namespace watchpost
