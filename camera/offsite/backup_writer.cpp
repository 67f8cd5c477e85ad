#include "camera/offsite/backup_writer.h"

#include "camera/base/files.h"
#include "camera/base/randomness.h"
#include "camera/offsite/piece_reader.h"
#include "camera/settings/config_file.h"
#include "camera/settings/masking.h"
#include "camera/storage/backup_rows.h"
#include "camera/storage/protection.h"
#include "core/thread_condition.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

namespace watchpost {
namespace {

using backupNames::hourMs;
using backupNames::ringSize;
using Kind = BackupPiece::Kind;

/// A part goes into the index in one transaction, which must not hold up the recorders.
constexpr qsizetype bytesPerPart = 1'000'000;
/// A recent piece names the hours that are newer than the settings, and must stay small.
constexpr std::size_t mostHoursInRecent = 200;
/// R2 refuses a second write to a name within a second.
constexpr Duration betweenWritesOfAName = 1100ms;

QStringList namesWithLogins(const Settings& settings) {
    QStringList names;
    const auto note = [&](const auto& entries) {
        for (const auto& entry : entries) {
            const Address address = Address::parse(entry.url);
            const Access& access = entry.access;
            if (!(access.password + access.passwordEnv + access.keyringId + address.password).isEmpty())
                names << entry.id();
        }
    };
    note(settings.cameras);
    note(settings.uplinks);
    note(settings.alerts);
    return names;
}

QByteArray configForBackup(Settings settings, bool isEncrypted) {
    settings.station = settings.stationName();
    for (Access* login : settings.logins()) { // Another computer has neither the variables nor the keyring.
        login->passwordEnv.clear();
        login->keyringId.clear();
    }
    if (settings.api) {
        settings.api->passwordEnv.clear();
        settings.api->readOnlyPasswordEnv.clear();
    }
    settings.backup = {};
    return formatConfig(isEncrypted ? settings : withoutLogins(settings));
}

QString randomId() { return QString("%1").arg(randomness().generate64(), 16, 16, QChar('0')); }

QByteArray sha256Of(const QByteArray& bytes) { return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256); }

/// Returns the id of the backup's home. The id's file outlives the index, so that a new index knows which backup was
/// its own. A copy of the folder is another home.
QString homeOf(const QString& dataFolder) {
    const QString path = dataFolder + "/backup-id.json";
    QString id = readJsonIfThere(path).value_or(QJsonObject())["id"].toString();
    if (id.isEmpty()) {
        id = randomId();
        writeAtomically(path, QJsonDocument({{"version", 1}, {"id", id}}).toJson());
    }
    const QString place = id + QFileInfo(dataFolder).canonicalFilePath();
    return sha256Of(place.toUtf8() + QSysInfo::machineUniqueId()).toHex().left(16);
}

QJsonArray listOfHours(const std::vector<BackupPiece>& pieces) {
    std::map<std::pair<qint64, qint64>, qint64> parts; // Counts the parts by hour and sequence.
    for (const BackupPiece& piece : pieces)
        ++parts[{piece.number, piece.sequence}];
    QJsonArray list;
    for (const auto& [key, count] : parts)
        list << QJsonArray{key.first, key.second, count};
    return list;
}

/// The file days.txt is only a hint, so a server may refuse to replace it.
void putDays(RemoteFolder& server, const QString& path, const backupNames::NewestSettings& days) {
    for (int tries = 0; tries < 2; ++tries) {
        try {
            server.put(path, backupNames::formatDays(days));
            return;
        } catch (const Refusal& refusal) {
            if (refusal.permanent || !pauseUntil(now() + betweenWritesOfAName, server.stop()))
                return;
        }
    }
}

/// A name may also be taken if the server does not tell whether it has the file.
bool mayBeTaken(RemoteFolder& server, const QString& path) { return server.ask(path).presence != Presence::Absent; }

bool isTaken(RemoteFolder& server, const QString& path) { return server.ask(path).presence == Presence::There; }

} // namespace

BackupWriter::BackupWriter(std::shared_ptr<Store> store, const QString& uplinkId, const QString& stationName,
                           BackupKeys& keys)
    : store_(std::move(store)), uplink_(uplinkId) {
    static ThreadMutex choosing; // All uplinks must arrive at the same writer.
    const std::scoped_lock lock(choosing);
    identity_ = backupState::writer(*store_).value_or(WriterIdentity());
    seal_ = keys.withSalt(BackupSeal::saltOf(identity_.keyCheck));
    const QString home = homeOf(store_->folder());
    if (identity_.keyCheck == seal_.keyCheck() && identity_.home == home && identity_.folder == safeName(stationName))
        return;
    identity_ = {randomId(), seal_.keyCheck(), home, safeName(stationName)};
    backupState::replaceWriter(*store_, identity_);
}

BackupPiece BackupWriter::put(RemoteFolder& server, const QString& name, QJsonObject content, BackupPiece piece) const {
    content["writer"] = identity_.id;
    content["uplink"] = uplink_;
    content["sequence"] = piece.sequence;
    content["written"] = wallTimeNow();
    piece.path = pathOf(name);
    piece.isPlain = !seal_.encrypts();
    if (piece.kind == Kind::Hour)
        pieces().addObsolete(piece);
    piece.version = server.put(piece.path, seal_.seal(name, content));
    return piece;
}

QJsonObject BackupWriter::describeSettings(const Settings& station) const {
    QJsonArray ranges;
    for (const ProtectedRange& one : protection::remembered(*store_))
        ranges << QJsonArray{one.camera, one.range.from, one.range.to, one.note};
    QJsonObject tookOver;
    for (const auto& [writer, predecessor] : backupState::predecessors(*store_))
        tookOver[writer] = QJsonArray{predecessor.until, predecessor.isWhole};
    const auto uplink = std::ranges::find(station.uplinks, uplink_, &UplinkSettings::id);
    return {{"home", identity_.home},
            {"day", backupNames::dayOf(wallTimeNow()).toString(Qt::ISODate)},
            {"config", QString::fromUtf8(configForBackup(station, seal_.encrypts()))},
            {"had_logins", QJsonArray::fromStringList(namesWithLogins(station))},
            {"had_api", station.api.has_value()},
            {"keep_days", uplink != station.uplinks.end() ? uplink->keepDays : 0},
            {"protected", ranges},
            {"took_over", tookOver}};
}

/// Returns the first of two free names for a pair of settings, and fills `days` with what days.txt says.
backupNames::SettingsName BackupWriter::freeSettingsName(RemoteFolder& server,
                                                         backupNames::NewestSettings& days) const {
    constexpr int mostTaken = 2000;
    PieceReader reader(server, identity_.folder, {});
    days = reader.readDays();
    if (!reader.hasServed()) {
        putDays(server, pathOf(backupNames::days), {{identity_.id, {backupNames::dayOf(wallTimeNow())}}});
        days = reader.readDays();
    }
    backupNames::SettingsName name{backupNames::dayOf(wallTimeNow())};
    std::vector<backupNames::SettingsName> known;
    for (const auto& [writer, first] : days) {
        if (writer != identity_.id)
            known.push_back({first.day, first.number + 1});
    }
    for (const BackupPiece& piece : pieces().current(Kind::Settings))
        known.push_back(
            backupNames::SettingsName::parse(piece.path.section('/', -1)).value_or(backupNames::SettingsName()));
    for (const backupNames::SettingsName& one : known)
        name.number = one.day == name.day ? std::max(name.number, one.number + 1) : name.number;
    if (!reader.hasServed()) {
        name.writer = identity_.id;
        return name;
    }
    for (int taken = 0; isTaken(server, pathOf(name.name())) ||
                        isTaken(server, pathOf(backupNames::SettingsName{name.day, name.number + 1}.name()));
         ++taken) {
        ++name.number;
        if (taken == mostTaken)
            throw Refusal(Fault::Step::Path, "the server says of every name that it is taken", true);
    }
    return name;
}

bool BackupWriter::refreshSettings(RemoteFolder& server, const Settings& station) const {
    QJsonObject content = describeSettings(station);
    const QByteArray hash = sha256Of(QJsonDocument(content).toJson() + identity_.keyCheck.toLatin1());
    const auto revision = static_cast<qint64>(qFromBigEndian<quint64>(hash.constData()) >> 1);
    const std::vector<BackupPiece> pair = pieces().current(Kind::Settings);
    if (std::ranges::count(pair, revision, &BackupPiece::revision) == 2 &&
        pieces().current(Kind::Hour, mostHoursInRecent + 1, pair.front().sequence).size() <= mostHoursInRecent)
        return false;

    backupNames::NewestSettings days;
    const backupNames::SettingsName first = freeSettingsName(server, days);
    const backupNames::SettingsName second{first.day, first.number + 1, first.writer};
    const qint64 round = nextRecentNumber() / ringSize;
    pieces().retireOld((round - 2) * ringSize);
    const qint64 sequence = backupState::nextSequence(*store_);
    content["hours"] = listOfHours(pieces().current(Kind::Hour));
    content["round"] = std::max<qint64>(round - 1, 0);
    content["pair"] = QJsonArray{first.fileName(), second.fileName()};
    std::vector<BackupPiece> written;
    for (const backupNames::SettingsName& name : {first, second})
        written.push_back(
            put(server, name.name(), content,
                {.kind = Kind::Settings, .number = name.number, .revision = revision, .sequence = sequence}));
    pieces().replaceWith(written);

    const QByteArray daysBefore = backupNames::formatDays(days);
    days[identity_.id] = first;
    for (const auto& [writer, predecessor] : backupState::predecessors(*store_)) {
        if (predecessor.until == Predecessor::forGood && days.contains(writer) &&
            days[writer].day.addDays(2) < first.day)
            days.erase(writer);
    }
    if (backupNames::formatDays(days) != daysBefore)
        putDays(server, pathOf(backupNames::days), days);
    return true;
}

void BackupWriter::putHour(RemoteFolder& server, backupState::ChangedHour changed) const {
    const TimeRange range{changed.hour * hourMs, (changed.hour + 1) * hourMs};
    const backupNames::HourPieces names{changed.hour, backupState::nextSequence(*store_)};
    std::vector<BackupPiece> written;
    for (QJsonObject& rows : backupRows::read(store_->folder(), range, bytesPerPart)) {
        rows["from"] = range.from;
        rows["to"] = range.to;
        written.push_back(put(server, names.nameOfPart(identity_.id, std::ssize(written)), rows,
                              {.number = changed.hour, .revision = changed.serial, .sequence = names.sequence}));
    }
    pieces().replaceWith(written);
}

qint64 BackupWriter::nextRecentNumber() const {
    const std::vector<BackupPiece> newest = pieces().current(Kind::Recent, 1);
    if (newest.empty())
        return 0;
    const qint64 next = newest.front().number + 1;
    return next % ringSize == 0 ? next - ringSize : next;
}

void BackupWriter::putRecent(RemoteFolder& server, WallTime from) const {
    const TimeRange range{from, wallTimeNow() + toMilliseconds(3min)};
    const std::vector<QJsonObject> parts = backupRows::read(store_->folder(), range, 8 * bytesPerPart);
    // The sequence is taken after the rows, so that a piece of an hour never passes for newer than it is.
    const qint64 sequence = backupState::nextSequence(*store_);
    QJsonObject content = parts.back(); // The last part has the copies.
    content["is_partial"] = parts.size() > 1;
    content["from"] = range.from;
    content["to"] = range.to;
    const std::vector<BackupPiece> settings = pieces().current(Kind::Settings, 1);
    content["hours"] = listOfHours(pieces().current(Kind::Hour, -1, settings.empty() ? 0 : settings.front().sequence));
    const auto putAs = [&](qint64 number, qint64 inSequence) {
        pieces().replaceWith({put(server, backupNames::recent(identity_.id, number), content,
                                  {.kind = Kind::Recent, .number = number, .revision = 1, .sequence = inSequence})});
    };
    const auto putOrMoveOn = [&](qint64 inSequence) {
        const qint64 number = nextRecentNumber();
        try {
            putAs(number, inSequence);
        } catch (const Refusal& refusal) {
            if (!refusal.permanent || !mayBeTaken(server, pathOf(backupNames::recent(identity_.id, number))))
                throw;
            putAs(((number / ringSize) + 1) * ringSize, inSequence); // This server lets nothing be replaced.
        }
    };
    const bool isFirst = pieces().current(Kind::Recent, 1).empty();
    putOrMoveOn(sequence);
    if (!isFirst)
        return;
    // A ring that is full from the start lets a restore notice the loss of any piece, even the newest.
    const TimePoint firstMayBeReplaced = now() + betweenWritesOfAName;
    for (qint64 count = 1; count < ringSize; ++count)
        putOrMoveOn(backupState::nextSequence(*store_));
    if (server.isS3())
        pauseUntil(firstMayBeReplaced, server.stop());
}

/// A plain piece must really go. Any other piece does no harm, so it stays if the server refuses to delete it.
void BackupWriter::remove(RemoteFolder& server, const BackupPiece& piece) const {
    const bool isInUse = piece.kind != Kind::Hour && pieces().isInUse(piece.path);
    const bool mustGo = piece.isPlain && seal_.encrypts();
    try {
        if (!isInUse || !piece.version.isEmpty())
            server.remove(piece.path,
                          piece.version.isEmpty() || (mustGo && !isInUse) ? QStringList() : QStringList(piece.version),
                          isInUse || mustGo ? RemoteFolder::IfLocked::Refuse : RemoteFolder::IfLocked::Hide);
    } catch (const Refusal& refusal) {
        if (!refusal.permanent || (mustGo && server.ask(piece.path).presence != Presence::Absent))
            throw;
    }
    pieces().forget(piece);
}

int BackupWriter::removeObsolete(RemoteFolder& server) const {
    constexpr int mostAtOnce = 50;
    constexpr qint64 settingsKeptSeconds = 2 * 24 * 3600;
    // Whichever one piece a restore lacks, all that the other pieces name must still be there.
    const std::vector<BackupPiece> recent = pieces().current(Kind::Recent, 2);
    const qint64 rowsBefore = recent.size() < 2 ? 2 : recent.back().sequence;
    int count = 0;
    for (const BackupPiece& piece : pieces().obsolete(rowsBefore, std::max<qint64>(rowsBefore - settingsKeptSeconds, 2),
                                                      seal_.encrypts(), mostAtOnce)) {
        remove(server, piece);
        ++count;
    }
    return count;
}

QString BackupWriter::removePlain(RemoteFolder& server) const try {
    if (!seal_.encrypts())
        return {};
    for (auto plain = pieces().obsoletePlain(); !plain.empty(); plain = pieces().obsoletePlain()) {
        for (const BackupPiece& piece : plain)
            remove(server, piece);
    }
    return {};
} catch (const Refusal& refusal) {
    if (!refusal.permanent)
        throw;
    return QString("pieces of the earlier backup, which is not encrypted, remain on the server, such as %1, since %2")
        .arg(pieces().obsoletePlain().at(0).path, refusal.what());
}

} // namespace watchpost
