// Where a station's backup lies on one server. The names are stored:
//
//     STATION/backup/GENERATION/head.bin     the configuration, the protected ranges, and which hours there are
//     STATION/backup/GENERATION/HOUR.bin     the index's rows of one hour, which is counted from 1970
//     STATION/backup/GENERATION/recent.bin   the rows of the last minutes
//
// Each index takes the first generation that is free, so none overwrites another's. Calls block and throw a `Fault`.
#pragma once

#include "camera/storage/backup_seal.h"
#include "camera/storage/remote_folder.h"
#include "camera/storage/store.h"

namespace watchpost {

struct BackupPlace {
    static constexpr int mostGenerations = 1000;

    /// Takes up the generation that the index knows, or else a new one. The earlier place saves deriving the key again.
    static BackupPlace open(Store& store, RemoteFolder& server, const UplinkSettings& uplink, const Settings& station,
                            const std::optional<BackupPlace>& earlier);
    /// The index holds all that these generations do, so a restore can pass over them once it has been backed up.
    static void noteIncluded(Store& store, const UplinkSettings& uplink, const QString& folder,
                             const QStringList& generations);
    /// Below the station's folder.
    [[nodiscard]] static QString nameOf(const QString& generation, const QString& piece) {
        return "backup/" + generation + '/' + piece + ".bin";
    }

    void put(RemoteFolder& server, const QString& piece, const QJsonObject& content) const;
    /// The server has every change up to this one.
    void noteSerial(Store& store, qint64 reached) const;

    QString id; ///< In the index.
    QString folder;
    QString generation;
    QStringList includes;
    qint64 serial = 0;
    QString passphrase;
    BackupSeal seal;
};

} // namespace watchpost
