#include "camera/alert/trouble_board.h"

#include "camera/model/event_json.h"
#include "core/runtime.h"

namespace watchpost {
namespace {

constexpr Duration timeToShow = 15s;
/// An uplink's first try may have to run into its deadline.
constexpr Duration timeForAnUplinkToShow = 1min;
constexpr Duration timeToBeSteady = 10min;

const QMap<QString, QString>& endsByBeginning() {
    static const QMap<QString, QString> ends{{"camera.lost", "camera.live"},
                                             {"camera.blind", "camera.clear"},
                                             {"camera.unstable", "camera.steady"},
                                             {"station.lost", "station.live"},
                                             {"recording.stopped", "recording.resumed"},
                                             {"disk.alarm", "disk.ok"},
                                             {"uplink.down", "uplink.up"},
                                             {"offsite.late", "offsite.ok"},
                                             {"detection.behind", "detection.ok"},
                                             {"config.rejected", "config.reloaded"},
                                             {"check.failed", "check.passed"},
                                             {"retention.paused", "retention.resumed"}};
    return ends;
}

Severity severityOf(const Event& event) {
    return std::visit(
        [](const auto& one) {
            if constexpr (requires { one.severity; })
                return one.severity;
            else
                return Severity::Failure;
        },
        event);
}

Duration ageOf(const Event& event) {
    return std::visit(
        [](const auto& one) -> Duration {
            if constexpr (requires { one.ago; })
                return one.ago;
            else
                return {};
        },
        event);
}

} // namespace

Subject Subject::of(const Event& event) {
    return std::visit(
        [](const auto& one) -> Subject {
            if constexpr (requires { one.camera; })
                return {Kind::Camera, one.camera.id, one.camera.name};
            else if constexpr (requires { one.uplink; })
                return {Kind::Uplink, one.uplink, one.uplink};
            else if constexpr (requires { one.station; })
                return {Kind::Remote, one.url, one.station};
            else if constexpr (requires { one.check; })
                return {Kind::Check, one.check, one.check};
            else
                return {};
        },
        event);
}

QString TroubleBoard::endOf(const QString& event) { return endsByBeginning().value(event); }

QString TroubleBoard::beginningOf(const QString& event) { return endsByBeginning().key(event); }

TroubleBoard::TroubleBoard(const Settings& settings, const EventBus& events) : settings_(settings) {
    using namespace event;
    events.on<CameraLost, CameraLive, CameraBlind, CameraClear, CameraUnstable, CameraSteady, StationLost, StationLive,
              RecordingStopped, RecordingResumed, DiskAlarm, DiskOk, UplinkDown, UplinkUp, OffsiteLate, OffsiteOk,
              ConfigRejected, ConfigReloaded, RetentionPaused, RetentionResumed, CheckFailed, CheckPassed,
              DetectionBehind, DetectionOk>(this, [this](const auto& one) { hear(one); });
    events.on<ChecksReviewed>(this, [this](const auto& reviewed) {
        checks_ = reviewed;
        updateFromSettings();
    });
    events.on<UploadDone>(this, [this](const auto& upload) { uplinksThatWorked_.insert(upload.uplink); });
}

void TroubleBoard::hear(const Event& event) {
    const QString name = eventName(event);
    const Subject subject = Subject::of(event);
    const auto* loss = std::get_if<event::CameraLost>(&event);
    if (loss || std::holds_alternative<event::StationLost>(event))
        liveSince_.erase(subject.id);
    else if (std::holds_alternative<event::CameraLive>(event) || std::holds_alternative<event::StationLive>(event))
        liveSince_.try_emplace(subject.id, now());

    if (checks_ && std::holds_alternative<event::CheckFailed>(event))
        checks_->decided << subject.id;

    if (endOf(name).isEmpty()) {
        ongoing_.erase({beginningOf(name), subject.id});
    } else if (applies({name, subject.id})) {
        const TimePoint since = loss ? loss->since : now() - ageOf(event);
        const Ongoing told{subject, toJson(event), since, severityOf(event)};
        Ongoing& ongoing = ongoing_.try_emplace({name, subject.id}, told).first->second;
        // The first reason stands, unless the trouble has changed its severity, or more is about to be deleted.
        if (ongoing.severity != told.severity || std::holds_alternative<event::RetentionPaused>(event))
            ongoing = told;
    }
    emit changed();
}

void TroubleBoard::updateFromSettings() {
    std::erase_if(ongoing_, [this](const auto& trouble) {
        // A renamed camera has new workers, which tell of any trouble afresh.
        const bool renamed = trouble.first.first != "camera.lost" &&
                             trouble.second.subject.kind == Subject::Kind::Camera &&
                             settings_.nameOf(trouble.first.second) != trouble.second.subject.name;
        return renamed || !applies(trouble.first);
    });
    emit changed();
}

bool TroubleBoard::applies(const Key& key) const {
    const auto& [event, id] = key;
    if (event == "uplink.down" || event == "offsite.late") {
        const auto uplink = std::ranges::find(settings_.uplinks, id, &UplinkSettings::name);
        return uplink != settings_.uplinks.end() && uplink->origin != Origin::Demo &&
               (uplink->live || event == "uplink.down");
    }
    if (event == "check.failed")
        return !checks_ || checks_->decided.contains(id) || checks_->undecided.contains(id);
    if (event == "station.lost")
        return std::ranges::any_of(settings_.remotes,
                                   [&](const auto& remote) { return Address::ofWeb(remote.url).url() == id; });
    const CameraSettings* camera = settings_.cameraWithId(id);
    return id.isEmpty() || (camera && !camera->paused && camera->origin != Origin::Demo &&
                            (event != "recording.stopped" || camera->recordsOn() != Recording::Off));
}

bool TroubleBoard::provenOver(const Key& key) const {
    const auto& [event, id] = key;
    if (event == "uplink.down" || event == "offsite.late")
        return uplinksThatWorked_.contains(id) || now() - startedAt_ >= timeForAnUplinkToShow;
    if (event == "check.failed")
        return checks_ && checks_->decided.contains(id) && now() - startedAt_ >= timeToShow;
    if (id.isEmpty())
        return now() - startedAt_ >= timeToShow;
    if (!liveSince_.contains(id))
        return false;
    const Duration liveFor = now() - liveSince_.at(id);
    return event.endsWith(".lost") || liveFor >= (event == "camera.unstable" ? timeToBeSteady : timeToShow);
}

} // namespace watchpost
