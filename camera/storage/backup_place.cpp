#include "camera/storage/backup_place.h"

#include <QCryptographicHash>

namespace watchpost {

namespace {

QString placeIdOf(const UplinkSettings& uplink, const QString& folder) {
    QString url = Address::ofUplink(uplink.url).url();
    url += (url.endsWith('/') ? "" : "/") + folder;
    return QCryptographicHash::hash(url.toUtf8(), QCryptographicHash::Sha256).toHex();
}

bool canBeReadBack(RemoteFolder& server, const QString& folder) {
    const QString path = folder + "/backup/about.txt";
    const QByteArray text =
        "This is a backup of a Watchpost station. Restore it from the window, or with watchpost --restore.\n";
    server.put(path, text);
    try {
        return server.read(path, 100'000) == text;
    } catch (const Refusal& refusal) {
        if (!refusal.permanent)
            throw;
        return false;
    }
}

QString freeGeneration(RemoteFolder& server, const QString& folder) {
    // Where we may only write, no number is known to be free.
    if (!canBeReadBack(server, folder))
        return isoTime(wallTimeNow()).replace(':', '-');
    for (int number = 1; number <= BackupPlace::mostGenerations; ++number) {
        if (!server.read(folder + '/' + BackupPlace::nameOf(QString::number(number), "head"), BackupSeal::largestPiece))
            return QString::number(number);
    }
    throw Fault(Fault::Step::Path, "the server has too many backups of this station's name");
}

} // namespace

BackupPlace BackupPlace::open(Store& store, RemoteFolder& server, const UplinkSettings& uplink, const Settings& station,
                              const std::optional<BackupPlace>& earlier) {
    BackupPlace place{.folder = safeName(station.stationName()), .passphrase = station.backup.passphrase};
    place.id = placeIdOf(uplink, place.folder);
    const auto rows =
        store.index.query("SELECT generation, key_check, includes, serial FROM backups WHERE place = ?", {place.id});
    const QVariantList known = rows.empty() ? QVariantList{"", "", "", 0} : rows.front();
    place.generation = known[0].toString();
    place.includes = known[2].toString().split(' ', Qt::SkipEmptyParts);
    place.serial = known[3].toLongLong();
    place.seal = earlier && earlier->passphrase == place.passphrase
                     ? earlier->seal
                     : BackupSeal(place.passphrase, BackupSeal::saltOf(known[1].toString()));
    if (!place.generation.isEmpty() && place.seal.keyCheck() == known[1].toString())
        return place;

    // The pieces of a generation have one key, so a new passphrase begins another.
    if (!place.generation.isEmpty())
        place.includes << place.generation;
    place.generation = freeGeneration(server, place.folder);
    place.serial = 0;
    place.put(server, "head", {}); // An empty head claims the number.
    store.index.query("INSERT OR REPLACE INTO backups VALUES (?, ?, ?, ?, 0)",
                      {place.id, place.generation, place.seal.keyCheck(), place.includes.join(' ')});
    return place;
}

void BackupPlace::noteIncluded(Store& store, const UplinkSettings& uplink, const QString& folder,
                               const QStringList& generations) {
    store.index.query("INSERT OR REPLACE INTO backups VALUES (?, '', '', ?, 0)",
                      {placeIdOf(uplink, folder), generations.join(' ')});
}

void BackupPlace::put(RemoteFolder& server, const QString& piece, const QJsonObject& content) const {
    const QString name = nameOf(generation, piece);
    server.put(folder + '/' + name, seal.seal(name, content));
}

void BackupPlace::noteSerial(Store& store, qint64 reached) const {
    store.index.query("UPDATE backups SET serial = ? WHERE place = ?", {reached, id});
}

} // namespace watchpost
