// Finds what every station of one name has written to a server: by listing where the server can, and otherwise by the
// pieces' dates. A search may be kept, and brought up to date. Calls block and throw a `Fault`.
#pragma once

#include "camera/model/protected_range.h"
#include "camera/offsite/piece_reader.h"
#include "camera/storage/backup_state.h"

#include <set>

namespace watchpost {

/// One writer's backup.
struct FoundBackup {
    /// The pieces that hold one hour, or the last minutes.
    struct Rows {
        QStringList names;
        qint64 sequence = 0;
        std::optional<qint64> hour;
    };

    /// Returns the backup's sets of rows, the newest first.
    [[nodiscard]] std::vector<Rows> rows() const;
    [[nodiscard]] Predecessors predecessors() const;
    /// Returns the protected ranges in the backup's settings, without the damaged entries.
    [[nodiscard]] std::vector<ProtectedRange> protectedRanges() const;

    QString writer;
    QString generation;   ///< Only a backup of version 1 has a generation.
    QJsonObject settings; ///< The newest settings that are whole; empty if there are none.
    QStringList settingsNames;
    bool isEncrypted = false;
    WallTime written = 0; ///< When the writer wrote its last piece, by its own clock.
    std::map<qint64, backupNames::HourPieces> hours;
    std::vector<Rows> recent;
};

/// Why each piece that should be there cannot be used, by its name.
using Losses = std::map<QString, ReadPiece>;

class BackupSearch {
public:
    /// A sample costs some dozens of requests, and finds the writers that are active or that days.txt names.
    enum class Depth : std::uint8_t { Sample, Whole };

    void findSettings(PieceReader& reader, Depth depth);
    /// Looks only for the settings that have been written today since the last look.
    void findNewSettings(PieceReader& reader);
    /// Finds out which pieces of rows this writer has now.
    void findRows(PieceReader& reader, const QString& writer);

    /// Returns the backups, first those that no other writer has taken over, and among equals the latest written first.
    [[nodiscard]] std::vector<const FoundBackup*> inOrder() const;

    std::map<QString, FoundBackup> backups; ///< The key is the writer.
    Losses losses;

private:
    /// Returns whether a piece has this name.
    bool readSettings(PieceReader& reader, const backupNames::SettingsName& name, bool isExpected);
    void probeDay(PieceReader& reader, QDate day, int mostMisses);
    void probeDays(PieceReader& reader, bool goesFar);
    void probeAfterHighest(PieceReader& reader, QDate day);
    void readTwins(PieceReader& reader);
    /// Finds the backups of version 1, which lie in generations.
    void findGenerations(PieceReader& reader, const QStringList& listed, int mostMisses);
    bool readGeneration(PieceReader& reader, const QString& generation);
    void findRowsOfGeneration(PieceReader& reader, FoundBackup& backup);
    void readRing(PieceReader& reader, FoundBackup& backup, qint64 round);
    void listHours(PieceReader& reader, FoundBackup& backup);
    void noteLoss(const QString& name, const ReadPiece& piece);

    std::set<QString> read_;
    std::map<QDate, qint64> highestNumbers_;
};

} // namespace watchpost
