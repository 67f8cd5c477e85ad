#include "camera/configuration/restore.h"

#include "camera/base/files.h"
#include "camera/base/secrets.h"
#include "camera/net/http.h"
#include "camera/settings/config_file.h"
#include "camera/storage/backup_place.h"
#include "camera/storage/backup_rows.h"
#include "camera/storage/protection.h"

#include <QDir>
#include <QHostAddress>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QUrl>

namespace watchpost {

namespace {

constexpr qint64 mostHours = 24LL * 366 * 100;

struct Generation {
    QString number;
    BackupSeal seal;
    QJsonObject head;
};

/// One server's backups of one station.
class BackupSource {
public:
    BackupSource(const RestoreRequest& request, const std::stop_token& stop)
        : passphrase_(request.passphrase), stop_(stop) {
        Address address = Address::ofUplink(request.url);
        const QString query = address.path.contains('?') ? '?' + address.path.section('?', 1) : QString();
        QStringList levels = address.path.section('?', 0, 0).split('/', Qt::SkipEmptyParts);
        if (levels.isEmpty() || address.scheme.startsWith("mqtt"))
            throw Fault(Fault::Step::Address,
                        "the address must be that of a web or S3 uplink, followed by the station's name");
        typedName_ = QUrl::fromPercentEncoding(levels.takeLast().toUtf8());
        address = address.loggedInWith(request.access);
        address.path = '/' + levels.join('/') + query;
        uplink = {.url = address.url(), .access = request.access};
        uplink.access.username = address.username;
        uplink.access.password = address.password;
        uplink.auth = address.username.isEmpty() && !address.password.isEmpty() ? Auth::Bearer : Auth::Basic;
        // An S3 address does not say which it is, and a key is safe without TLS only on this machine.
        uplink.tls = address.scheme != "s3" || !QHostAddress(address.host).isLoopback() || speaksTls();
        uplink.region = qEnvironmentVariable("WATCHPOST_REGION", regionOf(address.host));
        server_.emplace(uplink, stop);
    }

    /// Those that no later one includes, oldest first.
    std::vector<Generation> generations(QStringList& remarks) {
        std::vector<QByteArray> heads;
        for (const QString& name : {safeName(typedName_), typedName_}) { // The name, or else its folder.
            if (heads.empty() && !name.contains('/') && !name.startsWith('.')) {
                folder = name;
                heads = readHeads();
            }
        }
        std::vector<Generation> wanted;
        QStringList included;
        for (auto number = std::ssize(heads); number > 0; --number) {
            Generation one{QString::number(number)};
            if (included.contains(one.number))
                continue;
            one.seal = BackupSeal::of(heads[number - 1], passphrase_);
            try {
                one.head = one.seal.open(BackupPlace::nameOf(one.number, "head"), heads[number - 1]);
            } catch (const WrongPassphrase&) {
                const bool hasOpenedOne =
                    std::ranges::any_of(wanted, [](const auto& other) { return other.seal.encrypts(); });
                if (wanted.empty() || (!passphrase_.isEmpty() && !hasOpenedOne))
                    throw;
                remarks << QString(
                               "An earlier station of this name (backup %1) has another passphrase, and was left out.")
                               .arg(number);
                continue;
            }
            if (one.head.isEmpty())
                continue;
            included << one.head["includes"].toVariant().toStringList();
            wanted.insert(wanted.begin(), one);
        }
        if (wanted.empty())
            throw Fault(
                Fault::Step::Path,
                "the server has no backup of a station called " + typedName_ +
                    " at this address; its name is that of its folder there, which is usually the old computer's name");
        return wanted;
    }

    QJsonObject piece(const Generation& generation, const QString& which) {
        const QString name = BackupPlace::nameOf(generation.number, which);
        const std::optional<QByteArray> bytes = server_->read(folder + '/' + name, BackupSeal::largestPiece);
        if (!bytes)
            throw Fault(Fault::Step::Path, "the backup's piece " + name + " is missing");
        const QJsonObject rows = generation.seal.open(name, *bytes);
        backupRows::check(rows, name);
        return rows;
    }

    UplinkSettings uplink;
    QString folder;

private:
    static QString regionOf(const QString& host) {
        static const QRegularExpression named(R"((?:^|\.)s3[.-]([a-z]{2}-[a-z]+-\d+)\.)");
        const QString region = named.match(host).captured(1);
        return region.isEmpty() ? UplinkSettings().region : region;
    }

    [[nodiscard]] bool speaksTls() const try {
        static_cast<void>(RemoteFolder(uplink, stop_).sizeOf(safeName(typedName_)));
        return true;
    } catch (const Fault& fault) {
        return fault.step() != Fault::Step::Connection;
    }

    std::vector<QByteArray> readHeads() {
        std::vector<QByteArray> heads;
        for (int number = 1; number <= BackupPlace::mostGenerations; ++number) {
            const auto head = server_->read(folder + '/' + BackupPlace::nameOf(QString::number(number), "head"),
                                            BackupSeal::largestPiece / 8);
            if (!head)
                break;
            heads.push_back(*head);
        }
        return heads;
    }

    QString passphrase_;
    std::stop_token stop_;
    QString typedName_;
    std::optional<RemoteFolder> server_;
};

QStringList piecesOf(const Generation& generation) {
    QStringList pieces;
    for (const auto& run : generation.head["hours"].toArray()) {
        const qint64 first = run.toArray().at(0).toInteger(-1);
        const qint64 last = run.toArray().at(1).toInteger(-1);
        if (first < 0 || last < first || last - first + pieces.size() > mostHours)
            throw Fault(Fault::Step::Stream, "the backup's list of hours is damaged");
        for (qint64 hour = first; hour <= last; ++hour)
            pieces << QString::number(hour);
    }
    return pieces << "recent";
}

/// Takes out all that names a file, a variable or a keyring entry of this machine.
Settings settingsOf(const Generation& generation, QStringList& remarks) try {
    Settings settings =
        parseConfig(generation.head["config"].toString().toUtf8(), "the backup's configuration", Secrets::NotNeeded);
    for (Access* login : settings.logins()) {
        if (!login->passwordEnv.isEmpty() || !login->keyringId.isEmpty())
            *login = {};
    }
    for (CameraSettings& camera : settings.cameras) {
        for (QString* url : {&camera.url, &camera.subUrl}) {
            if (!url->isEmpty() && Address::parse(*url).host.isEmpty()) {
                *url = '/' + QString(hiddenMark);
                camera.paused = true;
            }
        }
    }
    if (!settings.model.isEmpty())
        remarks << "Choose or download the model again, in Settings → Objects.";
    const bool apiNamesNothing =
        settings.api &&
        (settings.api->certificate + settings.api->passwordEnv + settings.api->readOnlyPasswordEnv).isEmpty();
    if (!apiNamesNothing || !generation.seal.encrypts())
        settings.api.reset();
    if (generation.head["had_api"].toBool() && !settings.api)
        remarks << "Set up the API again.";
    settings.model.clear();
    settings.storage.folder.clear();
    settings.backup = {};
    return settings;
} catch (const ConfigError& error) {
    throw Fault(Fault::Step::Stream, error.what());
}

/// The newest generation's, with the cameras that only earlier stations of this name had.
Settings mergedSettings(const std::vector<Generation>& generations, QStringList& remarks) {
    Settings settings = settingsOf(generations.back(), remarks);
    for (const Generation& generation : generations) {
        for (const CameraSettings& camera : settingsOf(generation, remarks).cameras) {
            if (!settings.cameraWithId(camera.id()) && !settings.camera(camera.name))
                settings.cameras.push_back(camera);
        }
    }
    return settings;
}

void listWhatToType(const Settings& settings, const Generation& newest, QStringList& remarks) {
    const QStringList hadLogins = newest.head["had_logins"].toVariant().toStringList();
    const auto note = [&](const char* noun, const auto& entries) {
        for (const auto& entry : entries) {
            QStringList missing;
            if (entry.url.endsWith(hiddenMark))
                missing << "address";
            if (hadLogins.contains(entry.id()) &&
                (entry.access.password + Address::parse(entry.url).password).isEmpty())
                missing << "login";
            if (!missing.isEmpty())
                remarks << QString("Type the %1 of the %2 %3 again.").arg(missing.join(" and the "), noun, entry.name);
        }
    };
    note("camera", settings.cameras);
    note("uplink", settings.uplinks);
    note("alert", settings.alerts);
    if (settings.heartbeat.url.endsWith(hiddenMark))
        remarks << "Type the address of the heartbeat again.";
    for (const RemoteSettings& remote : settings.remotes) {
        if (remote.access.password.isEmpty())
            remarks << "Type the password of the station " + Address::ofWeb(remote.url).authority() + " again.";
    }
}

std::vector<ProtectedRange> protectedRangesOf(const std::vector<Generation>& generations) {
    std::vector<ProtectedRange> ranges;
    for (const Generation& generation : generations) {
        for (const auto& json : generation.head["protected"].toArray()) {
            const QJsonArray row = json.toArray();
            const ProtectedRange one{
                row.at(0).toString(), {row.at(1).toInteger(), row.at(2).toInteger()}, row.at(3).toString()};
            if (one.camera.isEmpty() || one.range.to <= one.range.from)
                throw Fault(Fault::Step::Stream, "the backup's protected ranges are damaged");
            if (std::ranges::count(ranges, one) == 0)
                ranges.push_back(one);
        }
    }
    return ranges;
}

} // namespace

Restored restoreStation(Store& store, const RestoreRequest& request, const Progress& progress,
                        const std::stop_token& stop) {
    rememberSecret(request.passphrase);
    Restored restored;
    BackupSource source(request, stop);
    const std::vector<Generation> generations = source.generations(restored.remarks);
    Settings& settings = restored.settings = mergedSettings(generations, restored.remarks);
    const auto uplink =
        std::ranges::find(settings.uplinks, generations.back().head["uplink"].toString(), &UplinkSettings::name);
    if (uplink == settings.uplinks.end())
        throw Fault(Fault::Step::Stream, "the backup does not name its own uplink");
    std::tie(uplink->url, uplink->access, uplink->auth, uplink->tls, uplink->region) =
        std::tie(source.uplink.url, source.uplink.access, source.uplink.auth, source.uplink.tls, source.uplink.region);
    settings.backup.passphrase = request.passphrase;
    listWhatToType(settings, generations.back(), restored.remarks);
    restored.remarks.removeDuplicates();
    if (const QString mistake = mistakeIn(settings); !mistake.isEmpty())
        throw Fault(Fault::Step::Stream, "the backup's configuration cannot be used: " + mistake);
    std::vector<ProtectedRange> ranges = protectedRangesOf(generations);

    std::vector<std::pair<const Generation*, QString>> pieces;
    QStringList numbers;
    for (const Generation& generation : generations) {
        numbers << generation.number << generation.head["includes"].toVariant().toStringList();
        for (const QString& piece : piecesOf(generation))
            pieces.emplace_back(&generation, piece);
    }
    makeFolderOf(store.folder() + "/.restore");
    const QTemporaryDir staging(store.folder() + "/.restore");
    if (!staging.isValid())
        throw Fault(Fault::Step::Disk, "cannot write to " + store.folder() + ": " + staging.errorString());
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const QJsonObject rows = source.piece(*pieces[index].first, pieces[index].second);
        writeAtomically(staging.filePath(QString::number(index)), QJsonDocument(rows).toJson(QJsonDocument::Compact));
        *progress = 0.9 * static_cast<double>(index) / static_cast<double>(pieces.size());
    }

    store.index.check();
    {
        const std::scoped_lock lock(store.deleting);
        std::ranges::copy(protection::read(store.folder()), std::back_inserter(ranges));
        protection::save(store.folder(), ranges);
    }
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        if (stop.stop_requested())
            throw Stopped();
        const QJsonObject rows = readJsonIfThere(staging.filePath(QString::number(index))).value_or(QJsonObject());
        backupRows::restore(store, rows, rows["uplink"].toString(), uplink->name);
    }
    store.index.query("INSERT OR IGNORE INTO routes VALUES (?)", {uplink->name});
    BackupPlace::noteIncluded(store, *uplink, source.folder, numbers);
    *progress = 1;
    return restored;
}

} // namespace watchpost
