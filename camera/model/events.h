// What happens at a station, as types. event_json.h gives their public form.
#pragma once

#include "camera/model/activities.h"
#include "camera/model/coverage.h"
#include "camera/model/live_part.h"
#include "camera/model/motion_grid.h"
#include "camera/model/objects.h"
#include "camera/model/roles.h"
#include "camera/model/station_mode.h"
#include "camera/model/visit.h"
#include "core/clock.h"

#include <QObject>
#include <QSize>
#include <QStringList>

#include <memory>
#include <variant>

namespace watchpost {

/// A warning may stand for days, so a failure that comes during a warning is reported anew.
enum class Severity : std::uint8_t { Failure, Warning };

namespace event {

// clang-format off
struct CameraLive { CameraRef camera; QSize size; };
/// `cancellation` is the id of the request that ended the connection, or 0. `since` is the time of the last frame.
struct CameraLost { CameraRef camera; QString reason; Duration retryIn{}; std::uint64_t cancellation = 0; TimePoint since; };
struct CameraStopped { CameraRef camera; };
struct CameraStats {
    CameraRef camera;
    bool live, motion;
    qint64 received, decoded, analysed, shown, shed, mainReceived, mainDecoded;
};
/// The events from here down to `Found` have no public form.
struct VisitChanged { CameraRef camera; Visit visit; };
/// `labels` has an entry for each track's label, and `areas` has an entry for each track in each area.
struct Counted { CameraRef camera; QStringList labels; QStringList areas; };
/// The best explanation so far of why the motion that goes on has no object.
struct NearlyFound { CameraRef camera; QString text; };
struct ProtectionChanged {};
struct LivePartReady { CameraRef camera; std::shared_ptr<const LivePart> part; };
/// The mode is reported again each second, for a listener that starts late.
struct ModeReported { StationMode state; };
/// What an alert did about the camera's activity at `time`.
struct AlertDecided { static constexpr const char* told = "told"; QString cameraId; WallTime time = 0; QString alert; QString outcome; };
/// A message on one of a broker's topics for commands.
struct OrderReceived { enum class Kind : std::uint8_t { Mode, Quiet, Trigger } kind{}; QString by; QString cameraId; QString payload; };
struct MotionSpread { CameraRef camera; MotionGrid grid; };
struct ConnectionClosed { std::uint64_t cancellation; Duration took; };
/// Tells the deadline panel what is wrong with a camera or a remote station. `problem` is empty if all is well.
struct ProblemChanged { WorkerKind kind{}; QString id; QString problem; std::optional<TimePoint> nextTry; };
/// A stalled connection has delivered again, after a silence of this `length`.
struct StallEnded { CameraRef camera; Duration length; };
/// The times in `condition` are not used.
struct ConditionChanged { CameraRef camera; CoverageSpan condition; TimePoint since; std::uint64_t cancellation = 0; };
struct Found { CameraRef camera; std::vector<Finding> findings; };
/// Something that the owner should know of a camera that is not lost.
struct CameraNote { CameraRef camera; QString reason; };
/// `ago` is how long before now the camera went blind.
struct CameraBlind { CameraRef camera; QString reason; Duration ago{}; };
struct CameraClear { CameraRef camera; };
struct CameraUnstable { CameraRef camera; QString reason; Duration ago{}; };
struct CameraSteady { CameraRef camera; };
/// While a subscription is down, the camera's own events do not come, so our detector judges.
struct SubscriptionDown { CameraRef camera; QString reason; };
struct SubscriptionUp { CameraRef camera; };
/// Only `Activities` publishes `ActivityBegan` and `ActivityEnded`. Their public names depend on the source.
struct ActivityBegan : Activity {};
struct ActivityEnded : Activity {};
struct RecordingStopped { CameraRef camera; QString reason; };
struct RecordingResumed { CameraRef camera; };
/// `objects` are those that the model has found in a snapshot.
struct FileSaved { CameraRef camera; QString path; bool clip; bool ofMotion = false; std::vector<Detection> objects; };
struct FileRecovered { CameraRef camera; QString path; };
struct FileDropped { CameraRef camera; QString path; QString reason; };
struct FilesVanished { qint64 count; };
struct SnapshotsDone { qint64 saved; QStringList missed; };
struct UploadDone { QString uplink; QString path; };
struct UploadSkipped { QString uplink; QString path; };
struct UploadParked { QString uplink; QString path; QString reason; };
struct UplinkDown { QString uplink; QString reason; Severity severity = Severity::Failure; QString id; };
struct UplinkUp { QString uplink; QString id; };
struct OffsiteLate { QString uplink; QString reason; };
struct OffsiteOk { QString uplink; };
struct DiskAlarm { QString reason; Severity severity = Severity::Failure; };
struct DiskOk {};
struct RetentionPaused { QString reason; };
struct RetentionResumed {};
struct ClockStepped { Milliseconds by; };
struct ConfigReloaded {};
struct ConfigRejected { QString reason; };
struct AlertSent { QString alert; QString about; };
struct AlertFailed { QString alert; QString reason; };
/// `quietCamera` is a name, and empty unless the change concerns only that camera. `oldAndNew` is for the
/// audit trail, and empty unless somebody has asked for the change.
struct ModeChanged { QString mode; QString by; std::optional<WallTime> quietUntil; QString quietCamera; QString sentence; QString quietCameraId; QString oldAndNew; };
struct OrderRefused { QString by; QString reason; };
struct StationLost { QString url; QString station; QString reason; };
struct StationLive { QString url; QString station; };
struct CheckFailed { QString check; QString reason; };
struct CheckPassed { QString check; };
/// Names every check that there is. An undecided check may yet turn out to fail.
struct ChecksReviewed { QStringList decided; QStringList undecided; };
/// A camera is back. `lost` is the footage that the ledger lacks of the outage, once that has been counted.
struct OutageEnded { CameraRef camera; std::uint64_t outage = 0; Duration length{}; std::optional<Duration> lost; };
/// Tells the deadline panel who is watching over the network. `sentence` is empty if nobody is.
struct WatchersChanged { QString sentence; };
struct ModelFailed { QString reason; };
struct DetectionBehind { QString reason; };
struct DetectionOk {};
struct IndexKeptApart { QString path; QString reason; };
struct ApiListening { QString url; QString certificatePin; };
struct ApiFailed { QString reason; };
/// The run before this one did not shut down, or the computer has slept.
struct StationInterrupted { Milliseconds away; bool slept = false; };
struct ShutdownDone { Duration elapsed; qint64 unfinished; };
// clang-format on

} // namespace event

using Event = std::variant<
    event::CameraLive, event::CameraLost, event::CameraStopped, event::CameraStats, event::ConnectionClosed,
    event::ActivityBegan, event::ActivityEnded, event::RecordingStopped, event::RecordingResumed, event::FileSaved,
    event::FileRecovered, event::FileDropped, event::FilesVanished, event::SnapshotsDone, event::UploadDone,
    event::UploadSkipped, event::UploadParked, event::UplinkDown, event::UplinkUp, event::DiskAlarm, event::DiskOk,
    event::RetentionPaused, event::RetentionResumed, event::ClockStepped, event::ConfigReloaded, event::ConfigRejected,
    event::ShutdownDone, event::StallEnded, event::ProblemChanged, event::ConditionChanged, event::AlertSent,
    event::AlertFailed, event::StationInterrupted, event::MotionSpread, event::ApiListening, event::ApiFailed,
    event::CameraNote, event::Found, event::CameraBlind, event::CameraClear, event::VisitChanged, event::Counted,
    event::NearlyFound, event::LivePartReady, event::OffsiteLate, event::OffsiteOk, event::CameraUnstable,
    event::CameraSteady, event::ModeReported, event::AlertDecided, event::OrderReceived, event::ModeChanged,
    event::OrderRefused, event::StationLost, event::StationLive, event::SubscriptionDown, event::SubscriptionUp,
    event::ModelFailed, event::IndexKeptApart, event::ProtectionChanged, event::CheckFailed, event::CheckPassed,
    event::ChecksReviewed, event::OutageEnded, event::WatchersChanged, event::DetectionBehind, event::DetectionOk>;

/// Use the bus from the runtime's thread.
class EventBus final : public QObject {
    Q_OBJECT
public:
    Activities activities{[this](const Activity& one) { publish(event::ActivityBegan{one}); },
                          [this](const Activity& one) { publish(event::ActivityEnded{one}); }};

    /// Calls back for each event of these types, for as long as the owner lives.
    template <class... Types, class Call>
    void on(const QObject* owner, Call call) const {
        connect(this, &EventBus::publish, owner, [call = std::move(call)](const Event& any) {
            ((std::holds_alternative<Types>(any) ? call(std::get<Types>(any)) : void()), ...);
        });
    }

signals:
    void publish(const watchpost::Event& event);
};

} // namespace watchpost
