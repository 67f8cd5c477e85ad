// What the API and its client exchange, and the names that it goes by.
#pragma once

#include "camera/contract/access_rule.h"
#include "camera/contract/station.h"
#include "camera/contract/wire.h"
#include "camera/settings/masking.h"

namespace watchpost::wire {

/// The socket in a station's data folder.
inline constexpr const char* localSocket = "station.sock";

struct CameraState {
    QString id;
    std::array<FeedStatus, 2> streams; ///< The index is the `StreamKind`.
    std::array<Duration, 2> staleAfter{};
    CameraActivity activity;
    std::vector<QRectF> motionBoxes;
    std::vector<Detection> objects;
};

/// A station sends its state four times a second, which is its sign of life.
struct StationState {
    TimePoint now;
    WallTime wallTime = 0;
    StationStatus status;
    std::vector<CameraState> cameras;
};

struct SharedSettings {
    QString version;     ///< The version of Watchpost that the station runs.
    qint64 revision = 0; ///< The revision rises with each change while the station runs.
    Permissions permissions;
    Settings settings; ///< The secrets in these settings are masked.
};

struct Failure {
    QString error;
    Fault::Step step = Fault::Step::Stream;
    QString untrustedPin;
};

/// The beginning or the end of motion, as it travels to a window.
struct MotionChange {
    CameraRef camera;
    Duration ago{};
};

/// The events besides motion that windows listen for.
using WindowEvents = std::tuple<event::CameraLive, event::CameraLost, event::SnapshotsDone, event::ConfigReloaded>;

} // namespace watchpost::wire

namespace watchpost {

// clang-format off
WATCHPOST_WORDS(AccessRule::Needs, nothing, login, watch, review, export, control, configure, own_machine);
WATCHPOST_WORDS(Card::Kind, person, other_object, outage, motion);
WATCHPOST_WORDS(Cause, deadline, user, shutdown, failure);
WATCHPOST_WORDS(Check::Remedy, none, alert, alerts, camera, storage, uplinks, objects, mode, accept_view);
WATCHPOST_WORDS(Check::State, ok, advice, failed);
WATCHPOST_WORDS(Coverage, recorded, idle, off, lost, fault, not_running, deleted, blind);
WATCHPOST_WORDS(Direction, back, forward);
WATCHPOST_WORDS(Fault::Step, address, name, connection, certificate, login, path, codec, stream, disk);
WATCHPOST_WORDS(FeedStatus::State, stopped, connecting, live, lost);
WATCHPOST_WORDS(Outcome, pending, timed_out, cancelled, passed_up, swallowed, failed, shielded, abandoned);
WATCHPOST_WORDS(StreamKind, sub, main);
WATCHPOST_WORDS(OutageKind, none, other, stall, no_answer, refusal, login, disconnect, bad_video, main_stream, disk, starting,
                shutdown, unclean_stop, sleep, unexplained, computer, blind);
WATCHPOST_WORDS(Visit::Passage::Kind, crossed_left, crossed_right, entered, left, loitered);
WATCHPOST_WORDS(WorkerKind, other, station, camera, snapshot, uplink, scene, shutdown, alert, api, remote, quiet);

WATCHPOST_NAMED_FIELDS(RetentionRules, (cameras, "cameras"), (keepDays, "keep_days"), (mostGigabytes, "max_gb"),
                       (freeGigabytes, "min_free_gb"), (quietDays, "keep_quiet_days"), (objectsDays, "keep_objects_days"),
    (uplinkDays, "uplinks"));
WATCHPOST_FIELDS(Deletion, files, bytes, footageMs);

WATCHPOST_FIELDS(FeedStatus, state, reason, nextTry, lostAt, cancellation, liveSince, trouble, lastFrame, newestCaptured);
WATCHPOST_FIELDS(CameraActivity, framesPerSecond, shedding, recording, recordingProblem, hasSound, soundRefused, blindness, expectsDarkness, offSchedule, lacksMotors, eventsProblem, losesPackets, unknownTopics, mayBeFrozen);
WATCHPOST_FIELDS(PtzVelocity, pan, tilt, zoom);
WATCHPOST_FIELDS(PtzPreset, token, name);
WATCHPOST_FIELDS(Detection, label, score, box, track);
WATCHPOST_FIELDS(wire::CameraState, id, streams, staleAfter, activity, motionBoxes, objects);
WATCHPOST_FIELDS(UplinkStatus, name, waiting, parked, sent, problem);
WATCHPOST_FIELDS(AlertStatus, name, waiting, sent, dropped, problem);
WATCHPOST_FIELDS(Quiet, cameraId, until);
WATCHPOST_FIELDS(StationMode, mode, quiets);
WATCHPOST_FIELDS(Check, name, state, reason, remedy, subject, cameraId);
WATCHPOST_FIELDS(StationStatus, dataFolder, bytesUsed, bytesFree, diskAlarm, diskMissing, retentionNote, configMistake, saveProblem,
                 stuckCalls, uplinks, alerts, heartbeatProblem, modelProblem, apiProblem, linkProblem, refusedChange, mode,
                 failedChecks);
WATCHPOST_FIELDS(wire::StationState, now, wallTime, status, cameras);
WATCHPOST_FIELDS(wire::SharedSettings, version, revision, permissions, settings);
WATCHPOST_FIELDS(wire::Failure, error, step, untrustedPin);

// The log's pictures are stored under these names.
WATCHPOST_NAMED_FIELDS(Span::Cut, (at, "at"), (cause, "cause"), (by, "by"), (request, "request"), (origin, "origin"),
                       (owner, "owner"), (settled, "settled"), (outcome, "outcome"));
WATCHPOST_NAMED_FIELDS(Span, (parent, "parent"), (path, "path"), (name, "name"), (limit, "limit"), (isTask, "is_task"),
                       (shielded, "shielded"), (start, "start"), (end, "end"), (deadlines, "deadlines"), (waits, "waits"), (cut, "cut"));
WATCHPOST_NAMED_FIELDS(Lane::Problem, (text, "text"), (nextTry, "next_try"));
WATCHPOST_NAMED_FIELDS(Lane::Slowest, (limit, "limit"), (took, "took_ms"), (budget, "budget_ms"));
WATCHPOST_NAMED_FIELDS(Lane::Recovery, (outage, "outage_ms"), (lost, "lost_ms"));
WATCHPOST_NAMED_FIELDS(Lane, (key, "key"), (kind, "kind"), (id, "id"), (name, "name"), (camera, "camera"), (order, "order"),
                       (spans, "spans"), (problems, "problems"), (slowest, "slowest"), (recoveries, "recoveries"), (watchers, "watchers"));
WATCHPOST_NAMED_FIELDS(LogPicture, (moment, "moment"), (takenAt, "taken_at"), (lane, "lane"));
WATCHPOST_NAMED_FIELDS(ShutdownRecord::Worker, (name, "name"), (kind, "kind"), (cancelled, "cancelled_ms"), (ended, "ended_ms"),
                       (leftCallBehind, "left_call_behind"));
WATCHPOST_NAMED_FIELDS(ShutdownRecord, (budget, "budget_ms"), (elapsed, "elapsed_ms"), (workers, "workers"));

WATCHPOST_FIELDS(RecentLanes, now, lanes);
WATCHPOST_FIELDS(WaitRecord, inTime_, overran_, cutOff_, worstInTime_, worstOverrun_, longestFiredBudget_);
WATCHPOST_FIELDS(CrossedScope, name, budget, left);
WATCHPOST_FIELDS(LogEntry, id, time, firstTime, repeats, task, camera, scope, cause, outcome, wait, budgetMs, cleanupMs, retryMs,
                 scopes, reached, reason, cameraId, outagesMs, lostMs, isGoneAgain, wasStoppedWhileGone, uplinkWorker, shutdown,
                 fellBack, partOf);

WATCHPOST_FIELDS(TimeRange, from, to);
WATCHPOST_FIELDS(CoverageSpan, from, to, state, trouble, missed, reason, logEntry, blind, where);
WATCHPOST_FIELDS(OutageCause, trouble, count, longestMs, missedMs);
WATCHPOST_FIELDS(CameraHealth, name, strip, stateMs, missedMs, causes, bytes, bytesPerDay);
WATCHPOST_FIELDS(UplinkHealth, name, files, oldest, hasBackup, rehearsed, missing, remarks);
WATCHPOST_FIELDS(Health, from, to, cameras, uplinks, roomBytes, daysThatFit);
WATCHPOST_FIELDS(StorageRates::OfCamera, id, everything, events, objects, measuredFor);
WATCHPOST_FIELDS(StorageRates, cameras, roomBytes);
WATCHPOST_FIELDS(ProtectedRange, camera, range, note);
WATCHPOST_FIELDS(Catalogue::Segment, start, end, text, labels, grid, nearMiss, raisedBy, alerts);
// Visits are stored under these names.
WATCHPOST_NAMED_FIELDS(Colours, (upper, "upper"), (lower, "lower"), (body, "body"));
WATCHPOST_NAMED_FIELDS(Visit::Point, (afterMs, "after_ms"), (feet, "feet"), (size, "size"), (followsGap, "follows_gap"));
WATCHPOST_NAMED_FIELDS(Visit::Passage, (afterMs, "after_ms"), (place, "place"), (kind, "kind"), (side, "side"));
WATCHPOST_NAMED_FIELDS(Visit, (camera, "camera"), (track, "track"), (label, "label"), (start, "start"), (end, "end"),
                       (bestAfterMs, "best_after_ms"), (bestBox, "best_box"), (path, "path"), (passages, "passages"), (picture, "picture"), (pictureBox, "picture_box"),
                       (colours, "colours"), (signature, "signature"));
WATCHPOST_FIELDS(Catalogue::Decision, time, alert, outcome);
WATCHPOST_FIELDS(Catalogue::Timeline, clips, motions, outages, decisions);
WATCHPOST_FIELDS(Catalogue::Event, camera, motion, segment);
WATCHPOST_FIELDS(Catalogue, names, cameras, events, labels, protectedRanges, nextPage);
WATCHPOST_FIELDS(Card, kind, camera, range, title, detail, snapshot, visit, alerts, mark, isSeen, likeness);
WATCHPOST_FIELDS(VisitExample, camera, label, range, signature);
WATCHPOST_FIELDS(ExportEdits, hidesOthers, visits, areas, keepsSound, hasCaption);
WATCHPOST_FIELDS(EventFilter, camera, label, place);
WATCHPOST_FIELDS(Playback::Request, camera, time, box, part, keyframe, localOnly);
WATCHPOST_FIELDS(Playback::Frame, picture, shown, absence, nextFootage, fetched);
WATCHPOST_FIELDS(Exported, path, note, remarks, sha256, untouchedSha256);

WATCHPOST_FIELDS(Probe, preview, size, failedStep, reason, untrustedPin);
WATCHPOST_FIELDS(ServerAnswer, text);
WATCHPOST_FIELDS(Sharing, urls, password, certificatePin);
WATCHPOST_FIELDS(Permissions, user, actions, cameraIds);
WATCHPOST_FIELDS(Device, id, user, name, address, since, lastUsed);
WATCHPOST_FIELDS(Pairing, links, lastsFor);
WATCHPOST_FIELDS(AuditEntry, id, time, lastTime, repeats, user, address, action, cameraId, camera, footage, detail, failed);
WATCHPOST_FIELDS(FoundDevice, name, serviceUrl);
WATCHPOST_FIELDS(FoundStation, name, url);
WATCHPOST_FIELDS(OnvifChannel, mainUrl, mainSize, subUrl, subSize, onvifUrl, onvifProfile, canBeSteered, hasEvents);

WATCHPOST_FIELDS(CameraRef, id, name);
WATCHPOST_FIELDS(event::CameraLive, camera, size);
WATCHPOST_FIELDS(event::CameraLost, camera, reason, retryIn, cancellation, since);
WATCHPOST_FIELDS(wire::MotionChange, camera, ago);
WATCHPOST_FIELDS(event::SnapshotsDone, saved, missed);

WATCHPOST_WALL_TIMES(TimeRange, from, to);
WATCHPOST_WALL_TIMES(CoverageSpan, from, to);
WATCHPOST_WALL_TIMES(Quiet, until);
WATCHPOST_WALL_TIMES(Health, from, to);
WATCHPOST_WALL_TIMES(UplinkHealth, oldest, rehearsed);
WATCHPOST_WALL_TIMES(Catalogue::Segment, start, end);
WATCHPOST_WALL_TIMES(Catalogue::Decision, time);
WATCHPOST_WALL_TIMES(Visit, start, end);
WATCHPOST_WALL_TIMES(Playback::Request, time);
WATCHPOST_WALL_TIMES(Playback::Frame, nextFootage);
WATCHPOST_WALL_TIMES(Device, since, lastUsed);
WATCHPOST_WALL_TIMES(AuditEntry, time, lastTime);
WATCHPOST_WALL_TIMES(LogEntry, time, firstTime);
// clang-format on

} // namespace watchpost
