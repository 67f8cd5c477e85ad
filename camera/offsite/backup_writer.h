// Writes the pieces of one station's backup to one server. It keeps no state outside the index, so a copy may go to any
// thread. Calls block and throw a `Fault`.
#pragma once

#include "camera/offsite/backup_names.h"
#include "camera/offsite/backup_seal.h"
#include "camera/offsite/remote_folder.h"
#include "camera/storage/backup_state.h"

namespace watchpost {

class BackupWriter {
public:
    /// Goes on as the writer that the index knows, or as a new one if the passphrase, the station's name or the
    /// computer has changed.
    BackupWriter(std::shared_ptr<Store> store, const QString& uplinkId, const QString& stationName, BackupKeys& keys);

    /// Writes a pair if the server's are from another day or out of date. Returns whether it did.
    bool refreshSettings(RemoteFolder& server, const Settings& station) const;
    void putHour(RemoteFolder& server, backupState::ChangedHour changed) const;
    /// It holds the rows from that time on.
    void putRecent(RemoteFolder& server, WallTime from) const;
    /// Deletes a bounded number of the pieces that no restore needs. Returns how many it has dealt with.
    int removeObsolete(RemoteFolder& server) const;
    /// Why plain pieces remain although there is a passphrase; empty if none does. It tries to delete them.
    [[nodiscard]] QString removePlain(RemoteFolder& server) const;

    [[nodiscard]] const WriterIdentity& identity() const { return identity_; }
    [[nodiscard]] bool encrypts() const { return seal_.encrypts(); }
    [[nodiscard]] BackupPieces pieces() const { return {store_, uplink_, identity_.id}; }
    [[nodiscard]] Store& store() const { return *store_; }
    [[nodiscard]] const QString& uplink() const { return uplink_; }

private:
    /// Adds what every piece says of itself, and notes where it lies.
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
