#include "camera/model/event_json.h"

#include "camera/base/secrets.h"
#include "camera/base/wall_clock.h"

#include <QJsonArray>

namespace watchpost {
namespace {

QJsonObject line(const char* name, QJsonObject fields = {}) {
    fields["event"] = name;
    fields["time"] = isoTime(wallTimeNow());
    return fields;
}

qint64 inMs(Duration span) { return toMilliseconds(span); }

/// The public names of an activity's beginning and end, in the order of `Activity::Source`. Some are not public.
struct ActivityNames {
    const char* began = nullptr;
    const char* ended = nullptr;
};
constexpr std::array<ActivityNames, 10> activityNames{{{"motion.start", "motion.end"},
                                                       {"object.start", "object.end"},
                                                       {"detection.failed"},
                                                       {"track.start", "track.end"},
                                                       {"line.crossed"},
                                                       {"area.entered", "area.left"},
                                                       {"area.loitering"},
                                                       {"trigger.start", "trigger.end"},
                                                       {"trigger.start", "trigger.end"},
                                                       {}}};

QJsonObject lineOfActivity(const Activity& activity, bool hasEnded) {
    using enum Activity::Source;
    const ActivityNames& names = activityNames.at(static_cast<std::size_t>(activity.source));
    const char* name = hasEnded ? names.ended : names.began;
    if (!name)
        return {};

    QJsonObject json = line(name);
    json["time"] = isoTime(wallTimeOf(activity.to.value_or(activity.from)));
    if (!activity.label.isEmpty() && !(hasEnded && activity.isFromOutside()))
        json["label"] = activity.label;
    if (activity.score && !hasEnded)
        json["score"] = qRound(*activity.score * 100) / 100.0;
    if (activity.track != 0)
        json["track"] = activity.track;
    if (hasEnded && !activity.colours.isEmpty())
        json["colours"] = activity.colours.toJson();
    if (!activity.place.isEmpty())
        json["place"] = activity.place;
    if (activity.source == Line)
        json["toward"] = activity.toward == Activity::Side::Left ? "left" : "right";
    if (!activity.side.isEmpty())
        json["side"] = activity.side;
    if (activity.source == Unidentified)
        json["reason"] = activity.text;
    if (activity.isFromOutside()) {
        json["source"] = activity.source == Command ? "command" : "camera";
        json["text"] = activity.text;
    }
    return json;
}

QJsonObject lineOfMode(const event::ModeChanged& change) {
    QJsonObject fields{{"mode", change.mode}, {"by", change.by}};
    if (change.quietUntil)
        fields["quiet_until"] = isoTime(*change.quietUntil);
    if (!change.quietCamera.isEmpty())
        fields["camera"] = change.quietCamera;
    return line("mode.changed", fields);
}

/// Gives the name and the fields of each type of event, except the common fields that `toJson` adds.
struct PublicForm {
    using Json = QJsonObject;
    // clang-format off
    Json operator()(const event::CameraLive& e) { return line("camera.live", {{"width", e.size.width()}, {"height", e.size.height()}}); }
    Json operator()(const event::CameraLost& e) { return line("camera.lost", {{"retry_ms", inMs(e.retryIn)}}); }
    Json operator()(const event::CameraNote&) { return line("camera.note"); }
    Json operator()(const event::CameraStopped&) { return line("camera.stopped"); }
    Json operator()(const event::CameraStats& e) {
        return line("camera.stats", {{"live", e.live}, {"motion", e.motion}, {"received", e.received},
                                     {"decoded", e.decoded}, {"analysed", e.analysed}, {"shown", e.shown},
                                     {"shed", e.shed}, {"main_received", e.mainReceived}, {"main_decoded", e.mainDecoded}});
    }
    Json operator()(const event::ConnectionClosed&) { return {}; }
    Json operator()(const event::ProblemChanged&) { return {}; }
    Json operator()(const event::ProtectionChanged&) { return {}; }
    Json operator()(const event::StallEnded&) { return {}; }
    Json operator()(const event::MotionSpread&) { return {}; }
    Json operator()(const event::ConditionChanged&) { return {}; }
    Json operator()(const event::Found&) { return {}; }
    Json operator()(const event::CameraBlind&) { return line("camera.blind"); }
    Json operator()(const event::CameraClear&) { return line("camera.clear"); }
    Json operator()(const event::CameraUnstable&) { return line("camera.unstable"); }
    Json operator()(const event::CameraSteady&) { return line("camera.steady"); }
    Json operator()(const event::ModeChanged& e) { return lineOfMode(e); }
    Json operator()(const event::ModeReported&) { return {}; }
    Json operator()(const event::AlertDecided&) { return {}; }
    Json operator()(const event::OrderReceived&) { return {}; }
    Json operator()(const event::OrderRefused& e) { return line("command.refused", {{"by", e.by}}); }
    Json operator()(const event::StationLost& e) { return line("station.lost", {{"station", e.station}}); }
    Json operator()(const event::StationLive& e) { return line("station.live", {{"station", e.station}}); }
    Json operator()(const event::ActivityBegan& e) { return lineOfActivity(e, false); }
    Json operator()(const event::ActivityEnded& e) { return lineOfActivity(e, true); }
    Json operator()(const event::VisitChanged&) { return {}; }
    Json operator()(const event::Counted&) { return {}; }
    Json operator()(const event::NearlyFound&) { return {}; }
    Json operator()(const event::RecordingStopped&) { return line("recording.stopped"); }
    Json operator()(const event::RecordingResumed&) { return line("recording.resumed"); }
    Json operator()(const event::FileSaved& e) { return line(e.clip ? "clip.saved" : "snapshot.saved"); }
    Json operator()(const event::FileRecovered&) { return line("file.recovered"); }
    Json operator()(const event::FileDropped&) { return line("file.dropped"); }
    Json operator()(const event::FilesVanished& e) { return line("files.vanished", {{"count", e.count}}); }
    Json operator()(const event::SnapshotsDone& e) {
        return line("snapshots.done", {{"saved", e.saved}, {"missed", QJsonArray::fromStringList(e.missed)}});
    }
    Json operator()(const event::UploadDone&) { return line("upload.done"); }
    Json operator()(const event::UploadSkipped&) { return line("upload.skipped"); }
    Json operator()(const event::UploadParked&) { return line("upload.parked"); }
    Json operator()(const event::UplinkDown&) { return line("uplink.down"); }
    Json operator()(const event::UplinkUp&) { return line("uplink.up"); }
    Json operator()(const event::OffsiteLate&) { return line("offsite.late"); }
    Json operator()(const event::OffsiteOk&) { return line("offsite.ok"); }
    Json operator()(const event::LivePartReady&) { return {}; }
    Json operator()(const event::DiskAlarm&) { return line("disk.alarm"); }
    Json operator()(const event::DiskOk&) { return line("disk.ok"); }
    Json operator()(const event::RetentionPaused&) { return line("retention.paused"); }
    Json operator()(const event::RetentionResumed&) { return line("retention.resumed"); }
    Json operator()(const event::ClockStepped& e) { return line("clock.stepped", {{"by_ms", qint64{e.by.count()}}}); }
    Json operator()(const event::ConfigReloaded&) { return line("config.reloaded"); }
    Json operator()(const event::ConfigRejected&) { return line("config.rejected"); }
    Json operator()(const event::AlertSent& e) { return line("alert.sent", {{"alert", e.alert}, {"about", e.about}}); }
    Json operator()(const event::AlertFailed& e) { return line("alert.failed", {{"alert", e.alert}}); }
    Json operator()(const event::ApiListening& e) { return line("api.listening", e.certificatePin.isEmpty() ? Json{{"url", e.url}} : Json{{"url", e.url}, {"certificate_pin", e.certificatePin}}); }
    Json operator()(const event::SubscriptionDown&) { return line("subscription.down"); }
    Json operator()(const event::SubscriptionUp&) { return line("subscription.up"); }
    Json operator()(const event::CheckFailed& e) { return line("check.failed", {{"check", e.check}}); }
    Json operator()(const event::CheckPassed& e) { return line("check.passed", {{"check", e.check}}); }
    Json operator()(const event::ChecksReviewed&) { return {}; }
    Json operator()(const event::OutageEnded&) { return {}; }
    Json operator()(const event::WatchersChanged&) { return {}; }
    Json operator()(const event::DetectionBehind&) { return line("detection.behind"); }
    Json operator()(const event::DetectionOk&) { return line("detection.ok"); }
    Json operator()(const event::ModelFailed&) { return line("model.failed"); }
    Json operator()(const event::IndexKeptApart&) { return line("index.apart"); }
    Json operator()(const event::ApiFailed&) { return line("api.failed"); }
    Json operator()(const event::StationInterrupted& e) { return line("station.interrupted", {{"away_ms", qint64{e.away.count()}}, {"slept", e.slept}}); }
    Json operator()(const event::ShutdownDone& e) {
        return line("shutdown.done", {{"elapsed_ms", inMs(e.elapsed)}, {"unfinished", e.unfinished}});
    }
    // clang-format on
};

} // namespace

QJsonObject toJson(const Event& event) {
    return std::visit(
        [](const auto& one) {
            QJsonObject json = PublicForm()(one);
            if (json.isEmpty())
                return json;
            if constexpr (requires { one.camera; })
                json["camera"] = one.camera.name;
            if constexpr (requires { one.ago; })
                json["time"] = isoTime(wallTimeNow() - toMilliseconds(one.ago));
            if constexpr (requires { one.uplink; })
                json["uplink"] = one.uplink;
            if constexpr (requires { one.path; })
                json["path"] = one.path;
            if constexpr (requires { one.reason; })
                json["reason"] = one.reason;
            return json;
        },
        event);
}

QString eventName(const Event& event) { return toJson(event).value("event").toString(); }

const QStringList& allEventNames() {
    static const QStringList names = []<std::size_t... type>(std::index_sequence<type...>) {
        QStringList all{eventName(Event(std::in_place_index<type>))..., eventName(event::FileSaved{.clip = true}),
                        cancellationEvent, diagnosisEvent};
        for (const ActivityNames& names : activityNames)
            all << names.began << names.ended;
        all.removeAll(QString());
        all.removeDuplicates();
        all.sort();
        return all;
    }(std::make_index_sequence<std::variant_size_v<Event>>());
    return names;
}

QJsonObject toJson(const Cancellation& request) {
    QJsonObject fields{
        {"task", QString::fromStdString(request.task)}, {"scope", QString::fromStdString(request.reason.owner)},
        {"cause", nameOf(request.reason.cause)},        {"outcome", nameOf(request.outcome)},
        {"wait", QString::fromStdString(request.wait)}, {"cleanup_ms", inMs(request.cleanup)},
        {"id", static_cast<qint64>(request.id)},        {"origin", static_cast<qint64>(request.originId)}};
    if (request.budget)
        fields["budget_ms"] = inMs(*request.budget);
    for (const CrossedScope& scope : request.scopes) {
        if (scope.name == request.reason.owner && scope.left && request.reason.cause == Cause::Deadline)
            fields["late_ms"] = inMs(-*scope.left);
    }
    if (!request.tag.isEmpty())
        fields["camera"] = request.tag;
    return line(cancellationEvent, fields);
}

QJsonObject toJson(const Diagnosis& diagnosis) {
    return line(diagnosisEvent,
                {{"task", QString::fromStdString(diagnosis.task)},
                 {"message", redact(QString::fromStdString(diagnosis.message))},
                 {"where", QString("%1:%2").arg(diagnosis.where.file_name()).arg(diagnosis.where.line())}});
}

} // namespace watchpost
