#include "camera/base/address.h"
#include "camera/base/event_json.h"
#include "camera/base/fault.h"
#include "camera/base/secrets.h"
#include "camera/settings/config_file.h"
#include "camera/settings/config_section.h"

#include <QDir>
#include <QFileInfo>
#include <QHostAddress>
#include <QRegularExpression>

namespace watchpost {
namespace {

constexpr qint64 largestFile = 1024 * 1024;

Limits readLimits(ConfigSection& parent, bool forCamera) {
    Limits limits;
    parent.table("timeouts", [&](ConfigSection& section) {
        for (const LimitInfo& info : allLimits()) {
            if (const auto value = section.span(info.key, 0ms, shortestLimit, longestLimit); value > 0ms)
                limits.set[info.limit] = value;
            if (forCamera && info.reach != LimitInfo::Reach::Camera && limits.set.contains(info.limit))
                section.fail(info.key, QString("%1 is for the whole station; move it to [timeouts]").arg(info.key));
        }
    });
    return limits;
}

QString readName(ConfigSection& section, const char* key, QStringList& taken) {
    QString name = section.text(key).trimmed();
    if (name.size() > Settings::longestName)
        section.fail(key, QString("a name has at most %1 characters").arg(Settings::longestName));
    if (!name.isEmpty() && taken.contains(name))
        section.fail(key, QString("the name \"%1\" is used twice").arg(name));
    taken << name;
    return name;
}

QString readUrl(ConfigSection& section, const char* key, Address (*parse)(const QString&)) {
    QString url = section.text(key).trimmed();
    if (url.isEmpty() && std::string_view(key) != "url")
        return url;
    try {
        const Address address = parse(url);
        const bool relativeFile = address.isFile() && QDir::isRelativePath(address.path);
        return relativeFile ? section.folder().absoluteFilePath(address.path) : url;
    } catch (const Fault& fault) {
        section.fail(key, QString("%1: %2").arg(key, fault.what()));
    }
}

/// From `key`, or from the variable that `variableKey` names.
QString readPassword(ConfigSection& section, const char* key, const char* variableKey) {
    QString password = section.text(key);
    if (const QByteArray variable = section.text(variableKey).toUtf8(); !variable.isEmpty()) {
        if (!password.isEmpty())
            section.fail(variableKey, QString("give %1 or %2, not both").arg(key, variableKey));
        if (!qEnvironmentVariableIsSet(variable) && section.secrets() == Secrets::Needed)
            section.fail(variableKey, QString("the environment variable that %1 names is not set").arg(variableKey));
        password = qEnvironmentVariable(variable);
    }
    rememberSecret(password);
    return password;
}

Access readAccess(ConfigSection& section) {
    Access access{.username = section.text("username"),
                  .password = readPassword(section, "password", "password_env"),
                  .passwordEnv = section.text("password_env"),
                  .keyringId = section.text("password_keyring"),
                  .certificatePin = section.text("certificate_pin").trimmed()};
    if (!section.text("password").isEmpty()) // One that is typed in wins, and must survive the next save.
        access.keyringId.clear();
    if (!access.certificatePin.isEmpty() && !access.certificatePin.startsWith("sha256//"))
        section.fail("certificate_pin", "certificate_pin must begin with sha256//");
    return access;
}

std::optional<QPointF> pointOf(const toml::node& node) {
    const toml::array* pair = node.as_array();
    if (!pair || pair->size() != 2)
        return std::nullopt;
    const QPointF point((*pair)[0].value_or(-1.0), (*pair)[1].value_or(-1.0));
    const bool inside = point.x() >= 0 && point.x() <= 1 && point.y() >= 0 && point.y() <= 1;
    return inside ? std::optional(point) : std::nullopt;
}

std::vector<QPolygonF> readPolygons(ConfigSection& section, const char* key) {
    std::vector<QPolygonF> polygons;
    const toml::node* list = section.find(key);
    if (!list)
        return polygons;
    const QString form = QString("%1 must be a list of shapes, each of three or more [x, y] from 0 to 1").arg(key);
    if (!list->is_array())
        section.fail(key, form);
    for (const toml::node& shape : *list->as_array()) {
        if (!shape.is_array() || shape.as_array()->size() < 3)
            section.fail(key, form);
        QPolygonF& polygon = polygons.emplace_back();
        for (const toml::node& corner : *shape.as_array()) {
            const auto point = pointOf(corner);
            if (!point)
                section.fail(key, form);
            polygon << *point;
        }
    }
    return polygons;
}

QStringList readLabels(ConfigSection& section) {
    QStringList labels;
    for (const QString& typed : section.texts("objects").value_or(usualLabels())) {
        if (!allLabels().contains(typed.toLower()))
            section.fail("objects",
                         QString("no model knows \"%1\"; the labels are %2").arg(typed, allLabels().join(", ")));
        labels << typed.toLower();
    }
    labels.removeDuplicates();
    return labels;
}

std::optional<Schedule> readSchedule(ConfigSection& section) try {
    const std::optional<QStringList> lines = section.texts("schedule");
    return lines ? std::optional(Schedule(*lines)) : std::nullopt;
} catch (const Fault& fault) {
    section.fail("schedule", QString("schedule: %1").arg(fault.what()));
}

Orientation readOrientation(ConfigSection& section) {
    static const QRegularExpression form(R"(^([1-9]\d{0,3}) *[:/xX×] *([1-9]\d{0,3})$)");
    Orientation orientation;
    if (const QString typed = section.text("aspect").trimmed(); !typed.isEmpty()) {
        const auto parts = form.match(typed);
        const QSize aspect = orientation.aspect = {parts.captured(1).toInt(), parts.captured(2).toInt()};
        if (aspect.isEmpty() || aspect.width() > 8 * aspect.height() || aspect.height() > 8 * aspect.width())
            section.fail("aspect",
                         R"(aspect must be two whole numbers, such as "16:9", neither more than 8 times the other)");
    }
    const double degrees = section.number("rotation", 0, -270, 270);
    if (std::fmod(degrees, 90) != 0)
        section.fail("rotation", "rotation must be 0, 90, 180 or 270 degrees, clockwise");
    orientation.rotation = (static_cast<int>(degrees) + 360) % 360;
    return orientation;
}

CameraSettings readCamera(ConfigSection& section, QStringList& names, QStringList& ids) {
    CameraSettings camera;
    camera.name = readName(section, "name", names);
    camera.ownId = section.text("id").trimmed();
    if (camera.ownId.size() > Settings::longestName)
        section.fail("id", QString("an id has at most %1 characters").arg(Settings::longestName));
    if (!camera.id().isEmpty() && ids.contains(camera.id()))
        section.fail(camera.ownId.isEmpty() ? "name" : "id",
                     QString("the id \"%1\" is used twice; a camera with no id has its name for one").arg(camera.id()));
    ids << camera.id();
    camera.url = readUrl(section, "url", &Address::ofCamera);
    camera.subUrl = readUrl(section, "sub_url", &Address::ofCamera);
    camera.access = readAccess(section);
    camera.transport = section.choice<Transport>("transport", {"auto", "tcp", "udp"});
    camera.orientation = readOrientation(section);
    camera.onvifUrl = readUrl(section, "onvif_url", &Address::ofWeb);
    camera.onvifProfile = section.text("onvif_profile").trimmed();
    camera.record = section.choice<Recording>("record", {"motion", "always", "off", "objects"});
    camera.objects = readLabels(section);
    if (section.find("keep_days"))
        camera.keepDays = section.number("keep_days", 0, 0, 36500);
    camera.schedule = readSchedule(section);
    camera.snapshotEvery = section.span("snapshot_every_s", camera.snapshotEvery, 0s, 24h * 7);
    camera.poll = section.span("poll_ms", camera.poll, 20ms, 1h);
    camera.paused = section.flag("paused", false);
    camera.mayBeDark = section.flag("may_be_dark", false);
    camera.motion.sensitivity = static_cast<int>(section.number("sensitivity", camera.motion.sensitivity, 0, 100));
    camera.motion.zones = readPolygons(section, "zones");
    camera.motion.masks = readPolygons(section, "masks");
    camera.limits = readLimits(section, true);
    return camera;
}

UplinkSettings readUplink(ConfigSection& section, QStringList& names) {
    UplinkSettings uplink;
    uplink.name = readName(section, "name", names);
    uplink.url = readUrl(section, "url", &Address::ofUplink);
    uplink.access = readAccess(section);
    uplink.bearer = section.choice<bool>("auth", {"basic", "bearer"});
    uplink.region = section.text("region", uplink.region);
    uplink.tls = section.flag("tls", uplink.tls);
    if (uplink.isBroker() && !uplink.access.certificatePin.isEmpty())
        section.fail("certificate_pin", "a broker's certificate cannot be pinned; add its authority to the system's");
    return uplink;
}

void readMailboxes(ConfigSection& section, AlertSettings& alert) {
    static const QRegularExpression mailbox(R"(\A[\w.!#$%&'*+/=?^`{|}~-]{1,64}@[\w.-]{1,190}\z)");
    alert.from = section.text("from").trimmed();
    alert.to = section.texts("to").value_or(QStringList());
    for (const auto& [key, mailboxes] : {std::pair{"from", QStringList{alert.from}}, {"to", alert.to}}) {
        const bool given = !mailboxes.join(QString()).isEmpty();
        if (given && !alert.isMail())
            section.fail(key, QString("%1 is only for e-mail, whose url begins with smtp:// or smtps://").arg(key));
        if (alert.isMail() && (!given || mailboxes.filter(mailbox) != mailboxes))
            section.fail(key, QString("e-mail needs a plain address in %1, such as name@example.org").arg(key));
    }
}

/// A file with no camera of its own may name those of the command line.
std::optional<QStringList> readCameraIds(ConfigSection& section, const Settings& settings) {
    std::optional<QStringList> names = section.texts("cameras");
    if (!names || settings.cameras.empty())
        return names;
    QStringList ids;
    for (const QString& name : *names) {
        const CameraSettings* camera = settings.camera(name) ? settings.camera(name) : settings.cameraWithId(name);
        if (!camera)
            section.fail("cameras", QString("there is no camera called \"%1\"").arg(name));
        ids << camera->id();
    }
    return ids;
}

AlertSettings readAlert(ConfigSection& section, const Settings& settings, QStringList& names) {
    AlertSettings alert;
    alert.name = readName(section, "name", names);
    alert.url = readUrl(section, "url", &Address::ofAlert);
    alert.access = readAccess(section);
    alert.bearer = section.choice<bool>("auth", {"basic", "bearer"});
    alert.format = section.choice<AlertFormat>("format", {"json", "ntfy"});
    alert.on = section.texts("on").value_or(alert.on);
    for (const QString& event : std::as_const(alert.on)) {
        if (!allEventNames().contains(event))
            section.fail("on",
                         QString("there is no event \"%1\"; there are %2").arg(event, allEventNames().join(", ")));
    }
    alert.after = section.span("after_s", alert.after, 0s, 24h);
    alert.cameras = readCameraIds(section, settings);
    readMailboxes(section, alert);
    return alert;
}

void readHeartbeat(ConfigSection& section, HeartbeatSettings& heartbeat) {
    heartbeat.url = readUrl(section, "url", &Address::ofWeb);
    heartbeat.every = section.span("every_s", heartbeat.every, 100ms, 24h);
}

void readStorage(ConfigSection& section, StorageSettings& storage) {
    storage.preRoll = section.span("pre_roll_s", storage.preRoll, 0s, 60s);
    storage.postRoll = section.span("post_roll_s", storage.postRoll, 0s, 10min);
    storage.clipLength = section.span("clip_length_s", storage.clipLength, 1s, 1h);
    if (section.find("keep_days"))
        storage.keepDays = section.number("keep_days", 0, 0, 36500);
    storage.mostGigabytes = section.number("max_gb", storage.mostGigabytes, 0, 1e6);
    storage.freeGigabytes = section.number("min_free_gb", storage.freeGigabytes, 0, 1e6);
    storage.folder = section.path("folder");
}

void readListen(ConfigSection& section, ApiSettings& api) {
    static const QRegularExpression form(R"(^(?:\[(.+)\]|([^:]+)):(\d{1,5})$)");
    const auto parts = form.match(section.text("listen", api.listen()).trimmed());
    const QString typed = parts.captured(1) + parts.captured(2);
    const QHostAddress host(typed.compare("localhost", Qt::CaseInsensitive) == 0 ? "127.0.0.1" : typed);
    api.host = host.toString();
    api.port = parts.captured(3).toUShort();
    if (host.isNull() || api.port == 0)
        section.fail("listen",
                     R"(listen must be a numeric address and a port, such as "127.0.0.1:8765" or "0.0.0.0:8765")");
    if (!host.isLoopback() && api.certificate.isEmpty() && !api.allowPlainHttp)
        section.fail("listen", "passwords and pictures would cross the network unencrypted; give certificate and key, "
                               "or set allow_plain_http = true");
}

ApiSettings readApi(ConfigSection& section) {
    ApiSettings api{.password = readPassword(section, "password", "password_env"),
                    .passwordEnv = section.text("password_env"),
                    .readOnlyPassword = readPassword(section, "read_only_password", "read_only_password_env"),
                    .readOnlyPasswordEnv = section.text("read_only_password_env"),
                    .certificate = section.path("certificate"),
                    .key = section.path("key"),
                    .allowPlainHttp = section.flag("allow_plain_http", false),
                    .announce = readUrl(section, "announce", &Address::ofWeb)};
    if (api.certificate.isEmpty() != api.key.isEmpty())
        section.fail(api.key.isEmpty() ? "certificate" : "key", "TLS needs both certificate and key");
    readListen(section, api);
    section.refuseUnknownKeys(); // A mistyped password key is named as that.
    if (api.password.isEmpty() && (api.passwordEnv.isEmpty() || section.secrets() == Secrets::Needed))
        section.fail("password", "the API never runs without a password; give password or password_env");
    if (!api.password.isEmpty() && api.readOnlyPassword == api.password)
        section.fail("read_only_password", "read_only_password must differ from password");
    return api;
}

RemoteSettings readRemote(ConfigSection& section, const std::vector<RemoteSettings>& earlier) {
    RemoteSettings remote{readUrl(section, "url", &Address::ofWeb), readAccess(section)};
    if (std::ranges::count(earlier, remote.url, &RemoteSettings::url) > 0)
        section.fail("url", "this station is listed twice");
    return remote;
}

toml::table parseToml(const QByteArray& text, const QString& path) {
    if (!text.isValidUtf8() || text.contains('\0'))
        throw ConfigError(path + ":1: the file is not UTF-8; save it as UTF-8");
    try {
        return toml::parse(std::string_view(text.constData(), text.size()));
    } catch (const toml::parse_error& error) {
        // What the parser saw may be part of a password.
        static const QRegularExpression quotation(",? saw .*$");
        const QString cause = QString::fromStdString(std::string(error.description())).remove(quotation);
        throw ConfigError(QString("%1:%2: %3").arg(path, QString::number(error.source().begin.line), cause));
    }
}

} // namespace

Settings parseConfig(const QByteArray& text, const QString& path, Secrets secrets) {
    const toml::table root = parseToml(text, path);
    ConfigSection top(root, path, secrets);
    if (top.number("version", configVersion, 1, 1e6) != configVersion)
        top.fail("version", QString("this Watchpost reads only version %1").arg(configVersion));

    Settings settings;
    QStringList stationNames;
    QStringList cameraNames;
    QStringList cameraIds;
    QStringList uplinkNames;
    settings.station = readName(top, "station", stationNames);
    settings.limits = readLimits(top, false);
    top.table("storage", [&](ConfigSection& section) { readStorage(section, settings.storage); });
    top.tables("camera", Settings::mostCameras, [&](ConfigSection& section) {
        settings.cameras.push_back(readCamera(section, cameraNames, cameraIds));
    });
    top.tables("uplink", Settings::mostUplinks,
               [&](ConfigSection& section) { settings.uplinks.push_back(readUplink(section, uplinkNames)); });

    const auto nameTheNameless = [&](auto& list) {
        for (auto& entry : list) {
            if (entry.name.isEmpty())
                entry.name = settings.freeNameFor(entry.url);
        }
    };
    nameTheNameless(settings.cameras);
    nameTheNameless(settings.uplinks);

    QStringList alertNames;
    top.tables("alert", Settings::mostAlerts,
               [&](ConfigSection& section) { settings.alerts.push_back(readAlert(section, settings, alertNames)); });
    nameTheNameless(settings.alerts);
    top.table("heartbeat", [&](ConfigSection& section) { readHeartbeat(section, settings.heartbeat); });
    top.table("detection", [&](ConfigSection& section) { settings.model = section.path("model"); });
    top.table("api", [&](ConfigSection& section) { settings.api = readApi(section); });
    top.tables("remote", Settings::mostRemotes,
               [&](ConfigSection& section) { settings.remotes.push_back(readRemote(section, settings.remotes)); });
    top.refuseUnknownKeys();
    return settings;
}

QByteArray readConfigText(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw ConfigError(QString("%1: %2").arg(path, file.errorString()));
    const QByteArray text = file.read(largestFile + 1);
    if (text.size() > largestFile)
        throw ConfigError(path + ": a configuration has at most 1 MiB");
    return text;
}

Settings loadConfig(const QString& path) { return parseConfig(readConfigText(path), path); }

} // namespace watchpost
