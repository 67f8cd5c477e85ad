// All that a user can set, as plain values. Each key has one row here, from which its reading, writing, checking,
// merging and masking follow. base/fields.h explains the rows.
#pragma once

#include "camera/base/address.h"
#include "camera/model/objects.h"
#include "camera/model/orientation.h"
#include "camera/model/permissions.h"
#include "camera/model/visit.h"
#include "camera/settings/limits.h"
#include "camera/settings/schedule.h"

#include <QPolygonF>
#include <QStringList>

#include <optional>
#include <vector>

namespace watchpost {

/// Only entries that come from the file are written back to the file.
enum class Origin : std::uint8_t { File, CommandLine, Demo };
enum class Transport : std::uint8_t { Auto, Tcp, Udp };
enum class Recording : std::uint8_t { Motion, Always, Off, Objects };
enum class Auth : std::uint8_t { Basic, Bearer }; ///< With `Bearer`, the password is a bearer token.
enum class AlertFormat : std::uint8_t { Json, Ntfy, Discord, Telegram };
enum class Attachment : std::uint8_t { Picture, Clip, None };

WATCHPOST_WORDS(Origin, file, command_line, demo);
WATCHPOST_WORDS(Transport, auto, tcp, udp);
WATCHPOST_WORDS(Recording, motion, always, off, objects);
WATCHPOST_WORDS(Auth, basic, bearer);
WATCHPOST_WORDS(AlertFormat, json, ntfy, discord, telegram);
WATCHPOST_WORDS(Attachment, picture, clip, none);

inline constexpr int longestName = 100;

struct MotionSettings {
    // clang-format off
    WATCHPOST_KEYS(
        (int, sensitivity, 50, "sensitivity", .range = {0, 100}), // 0 is off; 100 finds the faintest change.
        // Where the detector looks, and where not, in fractions of the picture. With no zones, it looks everywhere.
        (std::vector<QPolygonF>, zones, {}, "zones"),
        (std::vector<QPolygonF>, masks, {}, "masks"))
    // clang-format on

    bool operator==(const MotionSettings&) const = default;
};

/// A line or an area, in fractions of the picture.
struct PlaceSettings {
    static constexpr std::size_t mostPerCamera = 32;
    /// Someone who stands still is tracked for no longer than this.
    static constexpr int longestLoiterSeconds = 600;

    // clang-format off
    WATCHPOST_KEYS(
        (QString, name, {}, "name", .range = {0, longestName}),
        (QPolygonF, line, {}, "line"),
        (QPolygonF, area, {}, "area"),
        (Milliseconds, loiter, {}, "loiter_s", .range = {0, longestLoiterSeconds}), // Zero means no limit.
        (QStringList, sides, {}, "sides")) // The owner's words for a line's left and right.
    // clang-format on

    bool operator==(const PlaceSettings&) const = default;
    [[nodiscard]] const QString& id() const { return name; }
    [[nodiscard]] bool isLine() const { return !line.isEmpty(); }
};

struct CameraSettings {
    static constexpr Milliseconds usualPoll = 500ms;

    // clang-format off
    WATCHPOST_KEYS(
        (QString, name, {}, "name", .range = {0, longestName}),
        (QString, url, {}, "url", .address = Address::ofCamera, .required = true, .secret = true, .restarts = true),
        (QString, subUrl, {}, "sub_url", .address = Address::ofCamera, .secret = true, .restarts = true),
        (Access, access, {}, Key::sameTable),
        (Transport, transport, Transport::Auto, "transport", .restarts = true),
        (Recording, record, Recording::Motion, "record"),
        (Milliseconds, snapshotEvery, {}, "snapshot_every_s", .range = {0, 604'800}), // Zero means never.
        // The time between the pictures of a still-image camera.
        (Milliseconds, poll, usualPoll, "poll_ms", .range = {20, 3'600'000}, .restarts = true),
        (bool, paused, false, "paused", .restarts = true),
        (MotionSettings, motion, {}, Key::sameTable),
        (Limits, limits, {}, "timeouts"),
        (Origin, origin, Origin::File, Key::notStored),
        (QString, ownId, {}, "id", .range = {0, longestName}), // The id is empty while the name serves as the id.
        (QStringList, objects, usualLabels(), "objects"), // The labels that count.
        // This term replaces the station's term.
        (std::optional<double>, keepDays, {}, "keep_days", .range = {0, 36'500}),
        // With no schedule, the camera may record and alert at any time.
        (std::optional<Schedule>, schedule, {}, "schedule"),
        (Orientation, orientation, {}, Key::sameTable, .restarts = true),
        // The ONVIF device that steers the camera or reports its events, and the camera's channel on that device. With
        // no profile, the first channel that can be steered is used.
        (QString, onvifUrl, {}, "onvif_url", .address = Address::ofWeb, .secret = true),
        (QString, onvifProfile, {}, "onvif_profile"),
        (bool, mayBeDark, false, "may_be_dark"), // Darkness is written in the ledger, but is no trouble.
        (std::vector<PlaceSettings>, places, {}, "places", .range = {0, PlaceSettings::mostPerCamera}),
        (std::optional<double>, keepQuietDays, {}, "keep_quiet_days", .range = {0, 36'500}),
        (std::optional<double>, keepObjectsDays, {}, "keep_objects_days", .range = {0, 36'500}),
        // Triggers come from our own detector, the camera's detector, or both.
        (QStringList, triggers, QStringList("motion"), "triggers"),
        // These shapes are filled where the video enters, in fractions of the picture as it is shown.
        (std::vector<QPolygonF>, privacy, {}, "privacy", .restarts = true))
    // clang-format on

    bool operator==(const CameraSettings&) const = default;

    /// The id names the camera's folder, index rows, uploads and topics.
    [[nodiscard]] const QString& id() const { return ownId.isEmpty() ? name : ownId; }
    [[nodiscard]] bool scheduledNow() const { return !schedule || schedule->covers(wallTimeNow()); }
    [[nodiscard]] bool usesOwnEvents() const { return triggers.contains("camera"); }
    /// Returns `record`, or `Off` if that mode needs a detector that is switched off.
    [[nodiscard]] Recording recordsOn() const {
        return record != Recording::Always && motion.sensitivity == 0 && !usesOwnEvents() ? Recording::Off : record;
    }
    /// Returns null if the camera has no place of this name.
    [[nodiscard]] const PlaceSettings* place(const QString& placeName) const;
    /// Returns the owner's word for the side that a line was crossed to, or an empty text.
    [[nodiscard]] QString sideOf(const Visit::Passage& passage) const;
    /// Returns whether the camera is the owner's, and is set to record at some time.
    [[nodiscard]] bool isRecorded() const { return origin != Origin::Demo && !paused && recordsOn() != Recording::Off; }
    /// Returns the time between the frames of a camera that is known to be slow, or else zero. Only a still-image
    /// camera is given a `poll` of its own.
    [[nodiscard]] Duration usualPause() const { return poll > usualPoll ? poll : 0ms; }
};

struct UplinkSettings {
    // clang-format off
    WATCHPOST_KEYS(
        (QString, name, {}, "name", .range = {0, longestName}),
        (QString, url, {}, "url", .address = Address::ofUplink, .required = true, .secret = true),
        (Access, access, {}, Key::sameTable),
        (Auth, auth, Auth::Basic, "auth"),
        (QString, region, "us-east-1", "region"),
        (bool, tls, true, "tls"), // The `s3` scheme does not say whether to use TLS, so this key does.
        (Origin, origin, Origin::File, Key::notStored),
        (bool, live, false, "live"), // A live uplink also gets events while they happen.
        // How long our files are kept on the server. Zero means no limit.
        (double, keepDays, 0, "keep_days", .range = {0, 36'500}),
        (bool, backup, true, "backup"),
        (bool, commands, false, "commands"), // A broker may set the mode, ask for quiet and raise events.
        (QString, ownId, {}, "id", .range = {0, longestName})) // The id is empty while the name serves as the id.
    // clang-format on

    bool operator==(const UplinkSettings&) const = default;

    /// The id names the uplink's queue and its copies in the index.
    [[nodiscard]] const QString& id() const { return ownId.isEmpty() ? name : ownId; }
    [[nodiscard]] bool isBroker() const { return url.startsWith("mqtt", Qt::CaseInsensitive); }
};

struct AlertSettings {
    static QStringList usualEvents() {
        return {"camera.lost", "camera.blind", "recording.stopped", "disk.alarm",
                "uplink.down", "offsite.late", "retention.paused",  "check.failed"};
    }

    // clang-format off
    WATCHPOST_KEYS(
        (QString, name, {}, "name", .range = {0, longestName}),
        (QString, url, {}, "url", .address = Address::ofAlert, .required = true, .secret = true),
        (Access, access, {}, Key::sameTable),
        (Auth, auth, Auth::Basic, "auth"),
        (AlertFormat, format, AlertFormat::Json, "format"),
        (QStringList, on, usualEvents(), "on"),
        (Milliseconds, after, 30s, "after_s", .range = {0, 86'400}),
        (std::optional<QStringList>, cameras, {}, "cameras"), // The cameras' ids. No list means all cameras.
        (QString, from, {}, "from"),
        (QStringList, to, {}, "to"),
        // The next four keys limit alerts of activity, and never alerts of trouble. An empty list limits nothing.
        (std::optional<Schedule>, schedule, {}, "schedule"),
        (QStringList, modes, {}, "modes"),
        (QStringList, labels, {}, "labels"),
        (QStringList, places, {}, "places"),
        (Attachment, attach, Attachment::Picture, "attach"),
        (std::optional<int>, dailyLimit, {}, "daily_limit", .range = {0, 1'000'000})) // Zero means no limit.
    // clang-format on

    bool operator==(const AlertSettings&) const = default;
    [[nodiscard]] const QString& id() const { return name; }
    [[nodiscard]] bool isMail() const { return url.startsWith("smtp", Qt::CaseInsensitive); }
    [[nodiscard]] bool takesPictures() const {
        return attach != Attachment::None && (isMail() || format != AlertFormat::Json);
    }
    [[nodiscard]] bool isNtfy() const { return format == AlertFormat::Ntfy && !isMail(); }
    /// Whether the alert goes to ntfy, and its address ends before the topic.
    [[nodiscard]] bool lacksTopic() const {
        return isNtfy() && Address::ofAlert(url).path.section('?', 0, 0).remove('/').isEmpty();
    }
    [[nodiscard]] bool watches(const CameraSettings& camera) const {
        return camera.origin != Origin::Demo && (!cameras || cameras->contains(camera.id()));
    }
    [[nodiscard]] bool takesClips() const { return takesPictures() && attach == Attachment::Clip; }
};

struct HeartbeatSettings {
    // clang-format off
    WATCHPOST_KEYS(
        (QString, url, {}, "url", .address = Address::ofWeb, .secret = true), // An empty URL means no heartbeat.
        (Milliseconds, every, 1min, "every_s", .range = {0.1, 86'400}))
    // clang-format on

    bool operator==(const HeartbeatSettings&) const = default;
};

struct StorageSettings {
    static constexpr double usualKeepDays = 30;

    // clang-format off
    WATCHPOST_KEYS(
        (Milliseconds, preRoll, 5s, "pre_roll_s", .range = {0, 60}),
        (Milliseconds, postRoll, 5s, "post_roll_s", .range = {0, 600}),
        (Milliseconds, clipLength, 5min, "clip_length_s", .range = {1, 3600}),
        // The term is empty unless the owner has set it.
        (std::optional<double>, keepDays, {}, "keep_days", .range = {0, 36'500}),
        (double, mostGigabytes, 0, "max_gb", .range = {0, 1e6}), // Zero means no limit.
        (double, freeGigabytes, 1, "min_free_gb", .range = {0, 1e6}),
        // The data folder of the next start, unless --data-dir names one.
        (QString, folder, {}, "folder", .text = Key::Text::Path),
        (std::optional<double>, keepQuietDays, {}, "keep_quiet_days", .range = {0, 36'500}),
        (std::optional<double>, keepObjectsDays, {}, "keep_objects_days", .range = {0, 36'500}))
    // clang-format on

    bool operator==(const StorageSettings&) const = default;
};

struct BackupSettings {
    // clang-format off
    WATCHPOST_KEYS(
        // With no passphrase, the backup holds no login.
        (QString, passphrase, {}, "passphrase", .text = Key::Text::Verbatim),
        (QString, passphraseEnv, {}, "passphrase_env"))
    // clang-format on

    bool operator==(const BackupSettings&) const = default;
};

struct ApiSettings {
    /// With this word in place of a certificate's path, the station makes and keeps a self-signed certificate.
    static constexpr const char* ownCertificate = "auto";

    // clang-format off
    WATCHPOST_KEYS(
        (QString, listen, "127.0.0.1:8765", "listen"),
        (QString, password, {}, "password", .text = Key::Text::Verbatim),
        (QString, passwordEnv, {}, "password_env"),
        // An empty password means that there is no read-only login.
        (QString, readOnlyPassword, {}, "read_only_password", .text = Key::Text::Verbatim),
        (QString, readOnlyPasswordEnv, {}, "read_only_password_env"),
        (QString, certificate, {}, "certificate", .text = Key::Text::PathOrAuto),
        (QString, key, {}, "key", .text = Key::Text::Path),
        (bool, allowPlainHttp, false, "allow_plain_http"),
        // The URL that brokers are told, in place of the address at which the API listens.
        (QString, announce, {}, "announce", .address = Address::ofWeb))
    // clang-format on

    bool operator==(const ApiSettings&) const = default;
    /// `host` and `port` return the parts of `listen`. The host is a numeric address, or empty if `listen` has none.
    [[nodiscard]] QString host() const;
    [[nodiscard]] quint16 port() const { return listen.section(':', -1).toUShort(); }
    [[nodiscard]] bool listensEverywhere() const;
    [[nodiscard]] bool hasPassword() const { return !password.isEmpty() || !passwordEnv.isEmpty(); }
    /// Returns the URL at which other machines find the API.
    [[nodiscard]] QString url() const;
};

struct UserSettings {
    // clang-format off
    WATCHPOST_KEYS(
        (QString, name, {}, "name", .range = {0, longestName}),
        (QString, password, {}, "password", .text = Key::Text::Verbatim, .secret = true),
        (QString, passwordEnv, {}, "password_env"),
        (QString, passwordHash, {}, "password_hash", .secret = true),
        (std::optional<QStringList>, cameras, {}, "cameras"), // The cameras' ids. No list means all cameras.
        (QStringList, may, QStringList("watch"), "may"))
    // clang-format on

    bool operator==(const UserSettings&) const = default;
    [[nodiscard]] const QString& id() const { return name; }
    [[nodiscard]] Permissions permissions() const;
    /// Replaces the password, wherever it came from.
    void setPasswordHash(const QString& hash);
};

/// Another station that the window shows.
struct RemoteSettings {
    // clang-format off
    WATCHPOST_KEYS(
        (QString, url, {}, "url", .address = Address::ofWeb, .required = true),
        (Access, access, {}, Key::sameTable))
    // clang-format on

    bool operator==(const RemoteSettings&) const = default;
    [[nodiscard]] const QString& id() const { return url; }
};

struct Settings {
    static constexpr std::size_t mostCameras = 256;

    // clang-format off
    WATCHPOST_KEYS(
        (QString, station, {}, "station", .range = {0, longestName}), // An empty name stands for the host's name.
        (Limits, limits, {}, "timeouts"),
        (StorageSettings, storage, {}, "storage"),
        (std::vector<CameraSettings>, cameras, {}, "camera", .range = {0, mostCameras}),
        (std::vector<UplinkSettings>, uplinks, {}, "uplink", .range = {0, 16}),
        (std::vector<AlertSettings>, alerts, {}, "alert", .range = {0, 16}),
        (HeartbeatSettings, heartbeat, {}, "heartbeat"),
        (QString, model, {}, "detection.model", .text = Key::Text::Path), // With no model, motion alone decides.
        (std::optional<ApiSettings>, api, {}, "api", .secret = true),
        (std::vector<RemoteSettings>, remotes, {}, "remote", .range = {0, 32}),
        (BackupSettings, backup, {}, "backup"),
        (std::vector<UserSettings>, users, {}, "user", .range = {0, 100}))
    // clang-format on

    bool operator==(const Settings&) const = default;

    [[nodiscard]] QString stationName() const;
    [[nodiscard]] QStringList cameraIds() const;
    [[nodiscard]] const CameraSettings* cameraWithId(const QString& id) const;
    /// Returns the camera's name, or the id itself for a camera that is gone.
    [[nodiscard]] QString nameOf(const QString& cameraId) const;
    [[nodiscard]] bool hasDemo() const;
    [[nodiscard]] bool hasLiveUplink() const;
    [[nodiscard]] const CameraSettings* camera(const QString& name) const;
    [[nodiscard]] CameraSettings* camera(const QString& name);
    /// Returns null if there is no such user. Case does not matter, since phones begin a name with a capital.
    [[nodiscard]] const UserSettings* user(const QString& name) const;
    /// Returns the login of every camera, uplink, alert and remote station.
    [[nodiscard]] std::vector<Access*> logins();
    /// Returns the station's limits, overridden by the camera's own.
    [[nodiscard]] Limits limitsFor(const QString& cameraId) const;
    /// Returns a name for a camera, uplink or alert at this URL. The name is not in use, and holds no secret.
    [[nodiscard]] QString freeNameFor(const QString& url) const;
    /// Returns the word, with a number added if the word is already in use as a name or an id.
    [[nodiscard]] QString unused(const QString& word) const;
};

/// Returns whether the two settings differ in a key that is marked `restarts`.
[[nodiscard]] bool needsNewConnection(const CameraSettings& before, const CameraSettings& after);

/// Turns a name into one part of a path or topic. Different names give different parts.
[[nodiscard]] QString safeName(const QString& name);

} // namespace watchpost
