// What the API and its client exchange, and the names that it goes by. Renaming one breaks older stations and windows.
#pragma once

#include "camera/contract/station.h"
#include "camera/contract/wire.h"
#include "camera/settings/masking.h"

namespace watchpost::wire {

/// The socket in a station's data folder.
inline constexpr const char* localSocket = "station.sock";

struct CameraState {
    QString id;
    std::array<FeedStatus, 2> streams; ///< By `StreamKind`.
    std::array<Duration, 2> staleAfter{};
    CameraActivity activity;
    std::vector<QRectF> motionBoxes;
    std::vector<Detection> objects;
};

/// A station sends one four times a second, which is its sign of life.
struct StationState {
    TimePoint now;
    WallTime wallTime = 0;
    StationStatus status;
    std::vector<CameraState> cameras;
};

struct SharedSettings {
    qint64 revision = 0; ///< Rises with each change while the station runs.
    Rights rights = Rights::Read;
    Settings settings; ///< Masked.
};

struct RecentLanes {
    TimePoint now;
    Lanes lanes;
};

struct Failure {
    QString error;
    Fault::Step step = Fault::Step::Stream;
    QString untrustedPin;
};

/// The events that windows listen for.
using WindowEvents = std::tuple<event::CameraLive, event::CameraLost, event::MotionStarted, event::MotionEnded,
                                event::SnapshotsDone, event::ConfigReloaded>;

// clang-format off
WATCHPOST_WORDS(AlertFormat, json, ntfy);
WATCHPOST_WORDS(Coverage, recorded, idle, off, lost, fault, not_running, deleted, blind);
WATCHPOST_WORDS(Direction, back, forward);
WATCHPOST_WORDS(Fault::Step, address, name, connection, certificate, login, path, codec, stream, disk);
WATCHPOST_WORDS(FeedStatus::State, stopped, connecting, live, lost);
WATCHPOST_WORDS(Origin, file, command_line, demo);
WATCHPOST_WORDS(Outcome, pending, timed_out, cancelled, passed_up, swallowed, failed, shielded, abandoned);
WATCHPOST_WORDS(Recording, motion, always, off, objects);
WATCHPOST_WORDS(Rights, read, change, own);
WATCHPOST_WORDS(StreamKind, sub, main);
WATCHPOST_WORDS(Transport, auto, tcp, udp);
WATCHPOST_WORDS(Trouble, none, other, stall, no_answer, refusal, login, disconnect, bad_video, main_stream, disk, starting,
                shutdown, unclean_stop, sleep, unexplained, computer, blind);
WATCHPOST_WORDS(WorkerKind, other, station, camera, snapshot, uplink, scene, shutdown, alert, api, remote);

WATCHPOST_FIELDS(Access, username, password, password_env, password_keyring, certificate_pin);
WATCHPOST_FIELDS(Orientation, aspect, rotation);
WATCHPOST_FIELDS(MotionSettings, sensitivity, zones, masks);
WATCHPOST_FIELDS(CameraSettings, name, url, sub_url, access, transport, record, snapshot_every_ms, poll_ms, paused, motion,
                 timeouts, origin, id, objects, keep_days, schedule, orientation, onvif_url, onvif_profile, may_be_dark);
WATCHPOST_FIELDS(UplinkSettings, name, url, access, bearer, region, tls, origin);
WATCHPOST_FIELDS(AlertSettings, name, url, access, bearer, format, on, after_ms, cameras, from, to);
WATCHPOST_FIELDS(HeartbeatSettings, url, every_ms);
WATCHPOST_FIELDS(StorageSettings, pre_roll_ms, post_roll_ms, clip_length_ms, keep_days, max_gb, min_free_gb, folder);
WATCHPOST_FIELDS(RemoteSettings, url, access);
WATCHPOST_FIELDS(RetentionRules, cameras, keep_days, max_gb, min_free_gb);
WATCHPOST_FIELDS(Deletion, files, bytes, footage_ms);

WATCHPOST_FIELDS(FeedStatus, state, reason, next_try, lost_at, cancellation, live_since, trouble, last_frame);
WATCHPOST_FIELDS(CameraActivity, frames_per_second, shedding, recording, recording_problem, has_sound, sound_refused, blindness, expects_darkness);
WATCHPOST_FIELDS(PtzVelocity, pan, tilt, zoom);
WATCHPOST_FIELDS(PtzPreset, token, name);
WATCHPOST_FIELDS(Detection, label, score, box);
WATCHPOST_FIELDS(CameraState, id, streams, stale_after_ms, activity, motion_boxes, objects);
WATCHPOST_FIELDS(UplinkStatus, name, waiting, parked, sent, problem);
WATCHPOST_FIELDS(AlertStatus, name, waiting, sent, dropped, problem);
WATCHPOST_FIELDS(StationStatus, data_folder, bytes_used, bytes_free, disk_alarm, disk_missing, retention_note, config_mistake, save_problem,
                 stuck_calls, uplinks, alerts, heartbeat_problem, model_problem, api_problem, link_problem, refused_change);
WATCHPOST_FIELDS(StationState, now, wall_time, status, cameras);
WATCHPOST_FIELDS(SharedSettings, revision, rights, settings);
WATCHPOST_FIELDS(Failure, error, step, untrusted_pin);

WATCHPOST_FIELDS(Span::Cut, at, outcome, request, origin, owner, settled);
WATCHPOST_FIELDS(Span, parent, path, name, limit, depth, is_task, shielded, start, end, deadline, former_deadline, moved_at, wait, cut);
WATCHPOST_FIELDS(Lane::Pulse, from, to);
WATCHPOST_FIELDS(Lane, key, kind, id, name, camera, order, spans, pulses, wait, limit, deadline, budget_ms, longest_recent_wait_ms,
                 longest_wait_at);
WATCHPOST_FIELDS(RecentLanes, now, lanes);

WATCHPOST_FIELDS(TimeRange, from, to);
WATCHPOST_FIELDS(CoverageSpan, from, to, state, trouble, missed, reason, log_entry, blind);
WATCHPOST_FIELDS(OutageCause, trouble, count, longest_ms, missed_ms);
WATCHPOST_FIELDS(CameraHealth, name, strip, state_ms, missed_ms, causes, bytes, bytes_per_day);
WATCHPOST_FIELDS(UplinkHealth, name, files, oldest);
WATCHPOST_FIELDS(Health, from, to, cameras, uplinks, room_bytes, days_that_fit);
WATCHPOST_FIELDS(ProtectedRange, camera, range, note);
WATCHPOST_FIELDS(Catalogue::Segment, start, end, text, labels, grid);
WATCHPOST_FIELDS(Catalogue::Timeline, clips, motions, outages);
WATCHPOST_FIELDS(Catalogue::Event, camera, motion, segment);
WATCHPOST_FIELDS(Catalogue, names, cameras, events, labels, protected_ranges);
WATCHPOST_FIELDS(EventFilter, camera, label, place);
WATCHPOST_FIELDS(Playback::Frame, picture, shown, absence, next_footage);
WATCHPOST_FIELDS(Exported, path, note, remarks);

WATCHPOST_FIELDS(Probe, preview, size, failed_step, reason, untrusted_pin);
WATCHPOST_FIELDS(FoundDevice, name, service_url);
WATCHPOST_FIELDS(FoundStation, name, url);
WATCHPOST_FIELDS(OnvifChannel, main_url, main_size, sub_url, sub_size, ptz_url, ptz_profile);

WATCHPOST_FIELDS(CameraRef, id, name);
WATCHPOST_FIELDS(event::CameraLive, camera, size);
WATCHPOST_FIELDS(event::CameraLost, camera, reason, retry_in_ms, cancellation, since);
WATCHPOST_FIELDS(event::MotionStarted, camera, ago_ms);
WATCHPOST_FIELDS(event::MotionEnded, camera, ago_ms);
WATCHPOST_FIELDS(event::SnapshotsDone, saved, missed);
// clang-format on

/// The API's own settings never travel.
template <>
struct Fields<Settings> {
    static constexpr const char* spelling =
        "station, timeouts, storage, cameras, uplinks, alerts, heartbeat, model, remotes";
    static auto of(auto& whole) {
        auto& [station, limits, storage, cameras, uplinks, alerts, heartbeat, model, api, remotes] = whole;
        return std::tie(station, limits, storage, cameras, uplinks, alerts, heartbeat, model, remotes);
    }
};

} // namespace watchpost::wire
