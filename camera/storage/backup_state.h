// What the index remembers of its backup: who writes it, whose backups it has taken over, and which pieces each uplink
// has. Any thread may call; calls block and throw a `Fault`.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

/// One index, under one passphrase, station name and computer. Each writer's pieces have names of their own.
struct WriterIdentity {
    QString id;
    QString keyCheck; ///< See `BackupSeal::keyCheck`.
    QString home;   ///< The home tells this data folder on this computer from any other, whatever happens to its index.
    QString folder; ///< The station's folder on the servers.
};

/// A writer whose rows this index has too.
struct Predecessor {
    /// As `until`, this value says that the writer was an earlier index or passphrase of this data folder,
    /// and so writes no more.
    static constexpr WallTime forGood = WallTime{1} << 46;

    WallTime until = 0;  ///< The time of the last piece that was taken over.
    bool isWhole = true; ///< No piece was left out that its server may still have.
};
using Predecessors = std::map<QString, Predecessor>; ///< The key is the writer's id.

struct BackupPiece {
    /// The values are stored.
    enum class Kind : std::uint8_t { Settings, Hour, Recent };

    qint64 id = 0;
    QString path; ///< The path is relative to the uplink's address.
    Kind kind = Kind::Hour;
    qint64 number = 0; ///< The hour since 1970, or the piece's number in its day or its ring.
    /// What the piece was made from: the hour's serial, or a hash of the settings. A lost piece has 0.
    qint64 revision = 0;
    qint64 sequence = 0; ///< Later pieces have larger sequence numbers, which keep pace with the seconds since 1970.
    QString version;     ///< The piece's version, if the bucket keeps versions.
    bool isPlain = false;
};

struct Rehearsal {
    /// Whether the last rehearsal came to its end, and found that the server lets nothing be read.
    [[nodiscard]] bool isUnreadable() const { return !settingsHash.isEmpty() && triedAt != workedAt; }

    QString settingsHash; ///< A hash of the uplink and the writer that the rehearsal was made for.
    WallTime triedAt = 0;
    WallTime workedAt = 0; ///< The time is zero if no rehearsal has worked.
    QStringList remarks;   ///< The remarks are sentences for the owner.
};

namespace backupState {

struct ChangedHour {
    qint64 hour = 0;
    qint64 serial = 0;
};

[[nodiscard]] std::optional<WriterIdentity> writer(Store& store);
/// The previous writer becomes a predecessor.
void replaceWriter(Store& store, const WriterIdentity& next);
[[nodiscard]] qint64 nextSequence(Store& store);
[[nodiscard]] Predecessors predecessors(Store& store);
void addPredecessors(Store& store, const Predecessors& more);
/// Whether this index has put a piece at this path of the uplink, under any writer.
[[nodiscard]] bool hasWritten(Store& store, const QString& uplink, const QString& path);

[[nodiscard]] Rehearsal rehearsalOf(Database& index, const QString& uplink);
void saveRehearsal(Store& store, const QString& uplink, const Rehearsal& rehearsal);

} // namespace backupState

/// The pieces that one writer has on one uplink. A piece is *obsolete* once no restore needs it, until it is deleted.
class BackupPieces {
public:
    using Kind = BackupPiece::Kind;

    BackupPieces(std::shared_ptr<Store> store, QString uplink, QString writer)
        : store_(std::move(store)), uplink_(std::move(uplink)), writer_(std::move(writer)) {}

    /// Returns the pieces that are not obsolete and whose sequence is above `after`, newest first.
    [[nodiscard]] std::vector<BackupPiece> current(Kind kind, int most = -1, qint64 after = 0) const;
    /// Returns the hours whose present rows the uplink lacks, newest first. The changes up to `afterSerial` are known
    /// to be on the uplink.
    [[nodiscard]] std::vector<backupState::ChangedHour> changedHours(qint64 afterSerial) const;
    /// Returns the pieces, of any writer of this index, that became obsolete before the given sequence for their kind.
    [[nodiscard]] std::vector<BackupPiece> obsolete(qint64 rowsBefore, qint64 settingsBefore, bool onlyEncrypted,
                                                    int most) const;
    [[nodiscard]] std::vector<BackupPiece> obsoletePlain() const;
    /// Whether a piece that is not obsolete has this path.
    [[nodiscard]] bool isInUse(const QString& path) const;

    /// Notes a piece as obsolete. The piece is either another writer's, or is about to be written and must be deleted
    /// if the write is torn.
    void addObsolete(const BackupPiece& piece) const;
    /// Notes pieces that have been written. They replace the pieces of the same hour or number, or
    /// all earlier settings.
    void replaceWith(const std::vector<BackupPiece>& pieces) const;
    /// A lost piece is to be written again.
    void markLost(const BackupPiece& piece) const;
    void markAllHoursLost() const;
    /// Whatever the server holds under the piece's name is to be deleted.
    void makeObsolete(const BackupPiece& piece) const;
    /// Makes obsolete the hours that the index has forgotten, and the recent pieces numbered below `firstRecent`.
    void retireOld(qint64 firstRecent) const;
    void retireEarlierWriters() const;
    void forget(const BackupPiece& piece) const;

private:
    [[nodiscard]] std::vector<BackupPiece> select(const QByteArray& condition, const QVariantList& values) const;
    void insert(Database& index, const BackupPiece& piece, qint64 obsoleteSince) const;

    std::shared_ptr<Store> store_;
    QString uplink_;
    QString writer_;
};

} // namespace watchpost
