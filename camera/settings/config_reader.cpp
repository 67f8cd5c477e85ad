#include "camera/settings/config_file.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/base/secrets.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <toml++/toml.h>

#include <set>

namespace watchpost {
namespace {

constexpr qint64 largestFile = 1024 * 1024;

/// One table of the file. It knows which keys were asked for, so the rest are typing mistakes.
class Section {
public:
    Section(const toml::table& table, QString path) : table_(table), path_(std::move(path)) {}

    [[noreturn]] void fail(std::string_view key, const QString& cause) const {
        const toml::node* node = table_.get(key);
        const auto line = (node ? node->source() : table_.source()).begin.line;
        throw ConfigError(QString("%1:%2: %3").arg(path_, QString::number(line), cause));
    }

    const toml::node* find(const char* key) {
        known_ << key;
        return table_.get(key);
    }

    QString text(const char* key, const QString& otherwise = {}) {
        const toml::node* node = find(key);
        if (node && !node->is_string())
            fail(key, QString("%1 must be text in quotes").arg(key));
        return node ? QString::fromStdString(node->as_string()->get()) : otherwise;
    }

    bool flag(const char* key, bool otherwise) {
        const toml::node* node = find(key);
        if (node && !node->is_boolean())
            fail(key, QString("%1 must be true or false").arg(key));
        return node ? node->as_boolean()->get() : otherwise;
    }

    double number(const char* key, double otherwise, double least, double most) {
        const toml::node* node = find(key);
        if (!node)
            return otherwise;
        const auto value = node->is_number() ? node->value<double>() : std::nullopt;
        if (!value || std::isnan(*value) || *value < least || *value > most)
            fail(key, QString("%1 must be a number from %2 to %3, without quotes or a unit")
                          .arg(key)
                          .arg(least, 0, 'g', 10)
                          .arg(most, 0, 'g', 10));
        return *value;
    }

    Milliseconds span(const char* key, Milliseconds otherwise, Milliseconds least, Milliseconds most) {
        const double unit = std::string_view(key).ends_with("_ms") ? 1 : 1000;
        const auto inUnits = [unit](Milliseconds value) { return static_cast<double>(value.count()) / unit; };
        return Milliseconds(std::llround(number(key, inUnits(otherwise), inUnits(least), inUnits(most)) * unit));
    }

    /// The first choice is the default.
    template <class Enum>
    Enum choice(const char* key, const QStringList& words) {
        const qsizetype index = words.indexOf(text(key, words.first()).trimmed().toLower());
        if (index < 0)
            fail(key, QString("%1 must be \"%2\"").arg(key, words.join("\" or \"")));
        return static_cast<Enum>(index);
    }

    void table(const char* key, const std::function<void(Section&)>& read) {
        if (const toml::node* node = find(key)) {
            if (!node->is_table())
                fail(key, QString("%1 must be a table, written [%1]").arg(key));
            readWhole(*node->as_table(), read);
        }
    }

    void tables(const char* key, std::size_t most, const std::function<void(Section&)>& read) {
        const toml::node* node = find(key);
        if (!node || (node->is_array() && node->as_array()->empty()))
            return;
        if (!node->is_array_of_tables())
            fail(key, QString("write each %1 as [[%1]], with two brackets").arg(key));
        if (node->as_array()->size() > most)
            fail(key, QString("more than %1 of [[%2]]").arg(most).arg(key));
        for (const toml::node& element : *node->as_array())
            readWhole(*element.as_table(), read);
    }

    void refuseUnknownKeys() const {
        for (const auto& [key, value] : table_) {
            const QString name = QString::fromStdString(std::string(key.str()));
            if (!known_.contains(name))
                fail(key.str(), QString("unknown key \"%1\"; here the keys are %2").arg(name, known_.join(", ")));
        }
    }

    [[nodiscard]] QDir folder() const { return QFileInfo(path_).absoluteDir(); }

private:
    void readWhole(const toml::table& table, const std::function<void(Section&)>& read) const {
        Section section(table, path_);
        read(section);
        section.refuseUnknownKeys();
    }

    const toml::table& table_;
    QString path_;
    QStringList known_;
};

Limits readLimits(Section& parent, bool forCamera) {
    Limits limits;
    parent.table("timeouts", [&](Section& section) {
        for (const LimitInfo& info : allLimits()) {
            if (const auto value = section.span(info.key, 0ms, shortestLimit, longestLimit); value > 0ms)
                limits.set[info.limit] = value;
            if (forCamera && info.reach != LimitInfo::Reach::Camera && limits.set.contains(info.limit))
                section.fail(info.key, QString("%1 is for the whole station; move it to [timeouts]").arg(info.key));
        }
    });
    return limits;
}

QString readName(Section& section, const char* key, QStringList& taken) {
    QString name = section.text(key).trimmed();
    if (name.size() > Settings::longestName)
        section.fail(key, QString("a name has at most %1 characters").arg(Settings::longestName));
    if (!name.isEmpty() && taken.contains(name))
        section.fail(key, QString("the name \"%1\" is used twice").arg(name));
    taken << name;
    return name;
}

QString readUrl(Section& section, const char* key, Address (*parse)(const QString&)) {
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

Access readAccess(Section& section) {
    Access access{.username = section.text("username"),
                  .password = section.text("password"),
                  .passwordEnv = section.text("password_env"),
                  .keyringId = section.text("password_keyring"),
                  .certificatePin = section.text("certificate_pin").trimmed()};
    if (!access.password.isEmpty()) // One that is typed in wins, and must survive the next save.
        access.keyringId.clear();
    if (!access.passwordEnv.isEmpty()) {
        const QByteArray variable = access.passwordEnv.toUtf8();
        if (!access.password.isEmpty())
            section.fail("password_env", "give password or password_env, not both");
        if (!qEnvironmentVariableIsSet(variable))
            section.fail("password_env", "the environment variable that password_env names is not set");
        access.password = qEnvironmentVariable(variable);
    }
    if (!access.certificatePin.isEmpty() && !access.certificatePin.startsWith("sha256//"))
        section.fail("certificate_pin", "certificate_pin must begin with sha256//");
    rememberSecret(access.password);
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

std::vector<QPolygonF> readPolygons(Section& section, const char* key) {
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

CameraSettings readCamera(Section& section, QStringList& names, QStringList& ids) {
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
    camera.transport = section.choice<Transport>("transport", {"tcp", "udp"});
    camera.record = section.choice<Recording>("record", {"motion", "always", "off"});
    camera.snapshotEvery = section.span("snapshot_every_s", camera.snapshotEvery, 0s, 24h * 7);
    camera.poll = section.span("poll_ms", camera.poll, 20ms, 1h);
    camera.paused = section.flag("paused", false);
    camera.motion.sensitivity = static_cast<int>(section.number("sensitivity", camera.motion.sensitivity, 0, 100));
    camera.motion.zones = readPolygons(section, "zones");
    camera.motion.masks = readPolygons(section, "masks");
    camera.limits = readLimits(section, true);
    return camera;
}

UplinkSettings readUplink(Section& section, QStringList& names) {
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

void readStorage(Section& section, StorageSettings& storage) {
    storage.preRoll = section.span("pre_roll_s", storage.preRoll, 0s, 60s);
    storage.postRoll = section.span("post_roll_s", storage.postRoll, 0s, 10min);
    storage.clipLength = section.span("clip_length_s", storage.clipLength, 1s, 1h);
    storage.keepDays = section.number("keep_days", storage.keepDays, 0, 36500);
    storage.mostGigabytes = section.number("max_gb", storage.mostGigabytes, 0, 1e6);
    storage.freeGigabytes = section.number("min_free_gb", storage.freeGigabytes, 0, 1e6);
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

Settings parseConfig(const QByteArray& text, const QString& path) {
    const toml::table root = parseToml(text, path);
    Section top(root, path);
    if (top.number("version", configVersion, 1, 1e6) != configVersion)
        top.fail("version", QString("this Watchpost reads only version %1").arg(configVersion));

    Settings settings;
    QStringList stationNames;
    QStringList cameraNames;
    QStringList cameraIds;
    QStringList uplinkNames;
    settings.station = readName(top, "station", stationNames);
    settings.limits = readLimits(top, false);
    top.table("storage", [&](Section& section) { readStorage(section, settings.storage); });
    top.tables("camera", Settings::mostCameras,
               [&](Section& section) { settings.cameras.push_back(readCamera(section, cameraNames, cameraIds)); });
    top.tables("uplink", Settings::mostUplinks,
               [&](Section& section) { settings.uplinks.push_back(readUplink(section, uplinkNames)); });
    top.refuseUnknownKeys();

    const auto nameTheNameless = [&](auto& list) {
        for (auto& entry : list) {
            if (entry.name.isEmpty())
                entry.name = settings.freeNameFor(entry.url);
        }
    };
    nameTheNameless(settings.cameras);
    nameTheNameless(settings.uplinks);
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
