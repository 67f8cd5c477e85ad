#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/base/secrets.h"
#include "camera/settings/config_file.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>

namespace watchpost {
namespace {

QString inQuotes(const QString& value) {
    QString escaped;
    for (const QChar letter : value) {
        if (letter == '"' || letter == '\\')
            escaped += '\\';
        const bool control = letter.category() == QChar::Other_Control;
        escaped += control ? QString("\\u%1").arg(int{letter.unicode()}, 4, 16, QChar('0')) : QString(letter);
    }
    return '"' + escaped + '"';
}

/// Writes keys in the order that a person would, and leaves out those at their default.
class Writer {
public:
    void line(const QString& text) { text_ += text + '\n'; }
    void header(const char* name) { line('\n' + QString(name)); }

    void put(const char* key, const QString& value, const QString& standard = {}) {
        putIf(value != standard, key, inQuotes(value));
    }

    void putList(bool wanted, const char* key, QStringList values) {
        std::ranges::transform(values, values.begin(), inQuotes);
        putIf(wanted, key, '[' + values.join(", ") + ']');
    }

    void put(const char* key, double value, double standard) {
        putIf(value != standard, key, QString::number(value, 'g', 12));
    }
    void put(const char* key, Milliseconds value, Milliseconds standard) {
        const double unit = std::string_view(key).ends_with("_ms") ? 1 : 1000;
        put(key, static_cast<double>(value.count()) / unit, static_cast<double>(standard.count()) / unit);
    }
    void put(const char* key, const std::vector<QPolygonF>& polygons) {
        QStringList shapes;
        for (const QPolygonF& polygon : polygons) {
            QStringList corners;
            for (const QPointF corner : polygon)
                corners << QString("[%1, %2]").arg(corner.x(), 0, 'g', 4).arg(corner.y(), 0, 'g', 4);
            shapes << '[' + corners.join(", ") + ']';
        }
        putIf(!shapes.isEmpty(), key, '[' + shapes.join(", ") + ']');
    }
    void putIf(bool wanted, const char* key, const QString& value) {
        if (wanted)
            line(key + (" = " + value));
    }

    [[nodiscard]] QByteArray bytes() const { return text_.toUtf8(); }

private:
    QString text_;
};

void writeLimits(Writer& out, const char* header, const Limits& limits) {
    if (!limits.set.empty())
        out.header(header);
    for (const auto& [limit, value] : limits.set)
        out.put(infoOf(limit).key, value, 0ms);
}

void writeAccess(Writer& out, const Access& access) {
    out.put("username", access.username);
    if (access.passwordEnv.isEmpty() && access.keyringId.isEmpty())
        out.put("password", access.password);
    out.put("password_env", access.passwordEnv);
    out.put("password_keyring", access.keyringId);
    out.put("certificate_pin", access.certificatePin);
}

void writeCamera(Writer& out, const CameraSettings& camera) {
    const CameraSettings standard;
    out.header("[[camera]]");
    out.put("name", camera.name);
    out.put("id", camera.ownId);
    out.put("url", camera.url);
    out.put("sub_url", camera.subUrl);
    writeAccess(out, camera.access);
    out.put("transport", QStringList{"", "tcp", "udp"}.at(static_cast<int>(camera.transport)));
    const QSize aspect = camera.orientation.aspect;
    out.put("aspect", aspect.isValid() ? QString("%1:%2").arg(aspect.width()).arg(aspect.height()) : QString());
    out.put("rotation", camera.orientation.rotation, 0);
    out.put("onvif_url", camera.onvifUrl);
    out.put("onvif_profile", camera.onvifProfile);
    out.put("record", QStringList{"", "always", "off", "objects"}.at(static_cast<int>(camera.record)));
    out.putList(camera.objects != standard.objects, "objects", camera.objects);
    out.put("keep_days", camera.keepDays.value_or(-1), -1);
    out.putList(camera.schedule.has_value(), "schedule", camera.schedule ? camera.schedule->lines() : QStringList());
    out.put("snapshot_every_s", camera.snapshotEvery, standard.snapshotEvery);
    out.put("poll_ms", camera.poll, standard.poll);
    out.putIf(camera.paused, "paused", "true");
    out.putIf(camera.mayBeDark, "may_be_dark", "true");
    out.put("sensitivity", camera.motion.sensitivity, standard.motion.sensitivity);
    out.put("zones", camera.motion.zones);
    out.put("masks", camera.motion.masks);
    writeLimits(out, "[camera.timeouts]", camera.limits);
}

void writeUplink(Writer& out, const UplinkSettings& uplink) {
    out.header("[[uplink]]");
    out.put("name", uplink.name);
    out.put("url", uplink.url);
    writeAccess(out, uplink.access);
    out.putIf(uplink.bearer, "auth", "\"bearer\"");
    out.put("region", uplink.region, UplinkSettings().region);
    out.putIf(!uplink.tls, "tls", "false");
}

void writeAlert(Writer& out, const AlertSettings& alert, const Settings& settings) {
    const AlertSettings standard;
    out.header("[[alert]]");
    out.put("name", alert.name);
    out.put("url", alert.url);
    writeAccess(out, alert.access);
    out.putIf(alert.bearer, "auth", "\"bearer\"");
    out.putIf(alert.format == AlertFormat::Ntfy, "format", "\"ntfy\"");
    out.putList(alert.on != standard.on, "on", alert.on);
    out.put("after_s", alert.after, standard.after);
    const bool fileHasCameras = std::ranges::count(settings.cameras, Origin::File, &CameraSettings::origin) > 0;
    QStringList names;
    for (const QString& id : alert.cameras.value_or(QStringList())) {
        const CameraSettings* camera = settings.cameraWithId(id);
        if (!fileHasCameras || (camera && camera->origin == Origin::File))
            names << settings.nameOf(id);
    }
    out.putList(alert.cameras.has_value(), "cameras", names);
    out.put("from", alert.from);
    out.putList(!alert.to.isEmpty(), "to", alert.to);
}

void writeApi(Writer& out, const ApiSettings& api) {
    out.header("[api]");
    out.put("listen", api.listen());
    out.put("password", api.passwordEnv.isEmpty() ? api.password : QString());
    out.put("password_env", api.passwordEnv);
    out.put("read_only_password", api.readOnlyPasswordEnv.isEmpty() ? api.readOnlyPassword : QString());
    out.put("read_only_password_env", api.readOnlyPasswordEnv);
    out.put("certificate", api.certificate);
    out.put("key", api.key);
    out.putIf(api.allowPlainHttp, "allow_plain_http", "true");
    out.put("announce", api.announce);
}

void writeStorage(Writer& out, const StorageSettings& storage) {
    const StorageSettings standard;
    if (storage != standard)
        out.header("[storage]");
    out.put("pre_roll_s", storage.preRoll, standard.preRoll);
    out.put("post_roll_s", storage.postRoll, standard.postRoll);
    out.put("clip_length_s", storage.clipLength, standard.clipLength);
    out.put("keep_days", storage.keepDays.value_or(-1), -1);
    out.put("max_gb", storage.mostGigabytes, standard.mostGigabytes);
    out.put("min_free_gb", storage.freeGigabytes, standard.freeGigabytes);
    out.put("folder", storage.folder);
}

/// Blanks each password, and the login and path of each address, in comments too, unless `kept` has the same value.
QByteArray withoutSecrets(const QByteArray& toml, const QByteArray& kept) {
    static const QRegularExpression secret(
        R"re((password["']?\s*=\s*)?("""[\s\S]*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:[^"\\\n]|\\.)*"|(?<!\w)'[^'\n]*'|\w+://\S+))re");
    const QString text = QString::fromUtf8(toml);
    QString blanked;
    qsizetype copiedTo = 0;
    for (const QRegularExpressionMatch& match : secret.globalMatch(text)) {
        static const QRegularExpression quotes(R"(^["']+|["']+$)");
        const QString value = match.captured(2).remove(quotes);
        const bool isPassword = match.capturedLength(1) > 0;
        if ((!isPassword && !value.contains("://")) || kept.contains(inQuotes(value).toUtf8()))
            continue;
        blanked += text.mid(copiedTo, match.capturedStart(2) - copiedTo);
        blanked += inQuotes(isPassword ? "(removed)" : redact(value.simplified().remove(' ')));
        copiedTo = match.capturedEnd(2);
    }
    return (blanked + text.mid(copiedTo)).toUtf8();
}

} // namespace

QByteArray formatConfig(const Settings& settings) {
    Writer out;
    out.put("version", configVersion, 0);
    out.put("station", settings.station);
    writeLimits(out, "[timeouts]", settings.limits);
    writeStorage(out, settings.storage);
    if (!settings.model.isEmpty()) {
        out.header("[detection]");
        out.put("model", settings.model);
    }
    for (const CameraSettings& camera : settings.cameras) {
        if (camera.origin == Origin::File)
            writeCamera(out, camera);
    }
    for (const UplinkSettings& uplink : settings.uplinks) {
        if (uplink.origin == Origin::File)
            writeUplink(out, uplink);
    }
    for (const AlertSettings& alert : settings.alerts)
        writeAlert(out, alert, settings);
    if (!settings.heartbeat.url.isEmpty()) {
        out.header("[heartbeat]");
        out.put("url", settings.heartbeat.url);
        out.put("every_s", settings.heartbeat.every, HeartbeatSettings().every);
    }
    if (settings.api)
        writeApi(out, *settings.api);
    for (const RemoteSettings& remote : settings.remotes) {
        out.header("[[remote]]");
        out.put("url", remote.url);
        writeAccess(out, remote.access);
    }
    return out.bytes();
}

QString mistakeIn(const Settings& settings) try {
    static_cast<void>(parseConfig(formatConfig(settings), {}, Secrets::NotNeeded));
    return {};
} catch (const ConfigError& error) {
    return QString(error.what()).section(": ", 1);
}

void saveConfig(const Settings& settings, const QString& path) {
    const QByteArray text = formatConfig(settings);
    static_cast<void>(parseConfig(text, path)); // Never write what the next start would refuse.
    static const QRegularExpression typedInAComment(R"((#.*?pass(?:word)?\s*[:=]).*)",
                                                    QRegularExpression::CaseInsensitiveOption);
    const QString copy = path + ".bak";
    const QByteArray typed = QFile::exists(path) ? readConfigText(path) : QByteArray();
    if (typed.count('#') > formatConfig(parseConfig(typed, path)).count('#')) {
        writeAtomically(copy, redact(withoutSecrets(typed, {})).replace(typedInAComment, R"(\1 (removed))").toUtf8(),
                        Readers::Owner);
    } else if (QFile earlier(copy); earlier.open(QIODevice::ReadOnly)) {
        // This copy may be the owner's own, so it loses only the secrets that the configuration no longer has.
        const QByteArray before = earlier.readAll();
        if (const QByteArray after = withoutSecrets(before, text); after != before)
            writeAtomically(copy, after, Readers::Owner);
    }
    writeAtomically(path, text, Readers::Owner);
}

} // namespace watchpost
