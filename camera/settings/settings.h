// All that a user can set, as plain values.
#pragma once

#include "camera/base/access.h"
#include "camera/base/objects.h"
#include "camera/base/orientation.h"
#include "camera/settings/limits.h"
#include "camera/settings/schedule.h"

#include <QPolygonF>
#include <QStringList>

#include <optional>
#include <vector>

namespace watchpost {

/// Only what comes from the file is written back to it.
enum class Origin : std::uint8_t { File, CommandLine, Demo };
enum class Transport : std::uint8_t { Auto, Tcp, Udp };
enum class Recording : std::uint8_t { Motion, Always, Off, Objects };

struct MotionSettings {
    int sensitivity = 50;         ///< 0 is off; 100 finds the faintest change.
    std::vector<QPolygonF> zones; ///< Where to look, in fractions of the picture; everywhere if there are none.
    std::vector<QPolygonF> masks; ///< Where not to.
    bool operator==(const MotionSettings&) const = default;
};

struct CameraSettings {
    static constexpr Milliseconds usualPoll = 500ms;

    QString name;
    QString url;
    QString subUrl;
    Access access;
    Transport transport = Transport::Auto;
    Recording record = Recording::Motion;
    Milliseconds snapshotEvery{};  ///< Zero for never.
    Milliseconds poll = usualPoll; ///< Between the pictures of a still-image camera.
    bool paused = false;
    MotionSettings motion;
    Limits limits;
    Origin origin = Origin::File;
    QString ownId;                       ///< Empty while the name serves as the id.
    QStringList objects = usualLabels(); ///< The labels that count.
    std::optional<double> keepDays;      ///< In place of the station's.
    std::optional<Schedule> schedule;    ///< When it records and raises motion alerts; always, with none.
    Orientation orientation;
    QString onvifUrl;       ///< Of its ONVIF device, if it can be steered.
    QString onvifProfile;   ///< The token of its channel; with none, the first that can be steered.
    bool mayBeDark = false; ///< Darkness is written in the ledger, but is no trouble.
    bool operator==(const CameraSettings&) const = default;

    /// Names its folder, index rows, uploads and topics.
    [[nodiscard]] const QString& id() const { return ownId.isEmpty() ? name : ownId; }
    [[nodiscard]] bool scheduledNow() const { return !schedule || schedule->covers(wallTimeNow()); }
    /// `record`, unless that needs a detector that is switched off.
    [[nodiscard]] Recording recordsOn() const {
        return record != Recording::Always && motion.sensitivity == 0 ? Recording::Off : record;
    }
    /// Whether it is the owner's, and set to record at some time.
    [[nodiscard]] bool isRecorded() const { return origin != Origin::Demo && !paused && recordsOn() != Recording::Off; }
    /// Between its frames, if it is known to be slow. Only a still-image camera is given a `poll` of its own.
    [[nodiscard]] Duration usualPause() const { return poll > usualPoll ? poll : 0ms; }
};

struct UplinkSettings {
    QString name;
    QString url;
    Access access;
    bool bearer = false; ///< The password is a bearer token.
    QString region = "us-east-1";
    bool tls = true; ///< For `s3`, whose scheme does not say.
    Origin origin = Origin::File;
    bool operator==(const UplinkSettings&) const = default;

    [[nodiscard]] const QString& id() const { return name; }
    [[nodiscard]] bool isBroker() const { return url.startsWith("mqtt", Qt::CaseInsensitive); }
};

enum class AlertFormat : std::uint8_t { Json, Ntfy };

struct AlertSettings {
    QString name;
    QString url;
    Access access;
    bool bearer = false; ///< The password is a bearer token.
    AlertFormat format = AlertFormat::Json;
    QStringList on{"camera.lost", "camera.blind", "recording.stopped", "disk.alarm", "uplink.down", "retention.paused"};
    Milliseconds after = 30s;
    std::optional<QStringList> cameras; ///< Their ids; all of them if there is no list.
    QString from;
    QStringList to;

    bool operator==(const AlertSettings&) const = default;
    [[nodiscard]] const QString& id() const { return name; }
    [[nodiscard]] bool isMail() const { return url.startsWith("smtp", Qt::CaseInsensitive); }
    [[nodiscard]] bool takesPictures() const { return isMail() || format == AlertFormat::Ntfy; }
};

struct HeartbeatSettings {
    QString url; ///< Empty for none.
    Milliseconds every = 1min;

    bool operator==(const HeartbeatSettings&) const = default;
};

struct StorageSettings {
    static constexpr double usualKeepDays = 30;

    Milliseconds preRoll = 5s;
    Milliseconds postRoll = 5s;
    Milliseconds clipLength = 5min;
    std::optional<double> keepDays; ///< Empty unless the owner has asked for a term.
    double mostGigabytes = 0;       ///< Zero for no limit.
    double freeGigabytes = 1;
    QString folder; ///< The data folder of the next start, unless --data-dir names one.
    bool operator==(const StorageSettings&) const = default;
};

struct ApiSettings {
    QString host = "127.0.0.1"; ///< A numeric address.
    quint16 port = 8765;
    QString password;
    QString passwordEnv;
    QString readOnlyPassword; ///< Empty for none.
    QString readOnlyPasswordEnv;
    QString certificate;
    QString key;
    bool allowPlainHttp = false;
    QString announce; ///< The URL that brokers are told, in place of the one that it listens at.

    bool operator==(const ApiSettings&) const = default;
    /// As in the file.
    [[nodiscard]] QString listen() const;
    /// Where others find it.
    [[nodiscard]] QString url() const;
};

/// Another station that the window shows.
struct RemoteSettings {
    QString url;
    Access access;

    bool operator==(const RemoteSettings&) const = default;
    [[nodiscard]] const QString& id() const { return url; }
};

struct Settings {
    static constexpr std::size_t mostCameras = 256;
    static constexpr std::size_t mostUplinks = 16;
    static constexpr std::size_t mostAlerts = 16;
    static constexpr std::size_t mostRemotes = 32;
    static constexpr int longestName = 100;

    QString station; ///< The host's name, if empty.
    Limits limits;
    StorageSettings storage;
    std::vector<CameraSettings> cameras;
    std::vector<UplinkSettings> uplinks;
    std::vector<AlertSettings> alerts;
    HeartbeatSettings heartbeat;
    QString model; ///< That finds objects. With none, motion alone decides.
    std::optional<ApiSettings> api;
    std::vector<RemoteSettings> remotes;
    bool operator==(const Settings&) const = default;

    [[nodiscard]] QString stationName() const;
    [[nodiscard]] QStringList cameraIds() const;
    [[nodiscard]] const CameraSettings* cameraWithId(const QString& id) const;
    /// The id itself, for a camera that is gone.
    [[nodiscard]] QString nameOf(const QString& cameraId) const;
    [[nodiscard]] bool hasDemo() const;
    [[nodiscard]] const CameraSettings* camera(const QString& name) const;
    [[nodiscard]] CameraSettings* camera(const QString& name);
    /// Of every camera, uplink, alert and remote station.
    [[nodiscard]] std::vector<Access*> logins();
    /// The station's limits, with that camera's own on top.
    [[nodiscard]] Limits limitsFor(const QString& cameraId) const;
    /// A name for a camera, uplink or alert at this URL that no other has, and that holds no secret.
    [[nodiscard]] QString freeNameFor(const QString& url) const;
    /// This word, or it with a number, whichever is first to be no name and no id.
    [[nodiscard]] QString unused(const QString& word) const;
};

/// A name as one part of a path or topic. Different names give different parts.
[[nodiscard]] QString safeName(const QString& name);

} // namespace watchpost
