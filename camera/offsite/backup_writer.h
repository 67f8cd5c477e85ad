// Writes the pieces of one station's backup to one server. The writer keeps no state outside the index, so a copy may
// go to any thread. Calls block and throw a `Fault`.
#pragma once

#include "camera/offsite/backup_names.h"
#include "camera/offsite/backup_seal.h"
#include "camera/offsite/remote_folder.h"
#include "camera/storage/backup_state.h"

namespace watchpost {

class BackupWriter {
public:
    /// Goes on as the writer that the index knows, or as a new writer if the passphrase, the station's name or the
    /// computer has changed.
    BackupWriter(std::shared_ptr<Store> store, const QString& uplinkId, const QString& stationName, BackupKeys& keys);

    /// Writes a pair of settings pieces if the pair on the server is from another day or out of date. Returns whether a
    /// pair was written.
    bool refreshSettings(RemoteFolder& server, const Settings& station) const;
    void putHour(RemoteFolder& server, backupState::ChangedHour changed) const;
    /// Writes a recent piece, which holds the rows from the time `from` on.
    void putRecent(RemoteFolder& server, WallTime from) const;
    /// Deletes a bounded number of the pieces that no restore needs. Returns how many pieces were dealt with.
    int removeObsolete(RemoteFolder& server) const;
    /// Tries to delete the plain pieces that remain although there is a passphrase. Returns why some remain, or an
    /// empty text if none does.
    [[nodiscard]] QString removePlain(RemoteFolder& server) const;

    [[nodiscard]] const WriterIdentity& identity() const { return identity_; }
    [[nodiscard]] bool encrypts() const { return seal_.encrypts(); }
    [[nodiscard]] BackupPieces pieces() const { return {store_, uplink_, identity_.id}; }
    [[nodiscard]] Store& store() const { return *store_; }
    [[nodiscard]] const QString& uplink() const { return uplink_; }

private:
    /// Writes one piece, with the fields that every piece has about itself, and notes where the piece lies.
    BackupPiece put(RemoteFolder& server, const QString& name, QJsonObject content, BackupPiece piece) const;
    [[nodiscard]] QJsonObject describeSettings(const Settings& station) const;
    [[nodiscard]] backupNames::SettingsName freeSettingsName(RemoteFolder& server,
                                                             backupNames::NewestSettings& days) const;
    [[nodiscard]] qint64 nextRecentNumber() const;
    void remove(RemoteFolder& server, const BackupPiece& piece) const;
    [[nodiscard]] QString pathOf(const QString& name) const { return identity_.folder + '/' + name; }

    std::shared_ptr<Store> store_;
    QString uplink_;
    WriterIdentity identity_;
    BackupSeal seal_;
};

} // namespace watchpost
