#include "camera/storage/backup_state.h"

#include "camera/base/fault.h"

namespace watchpost {
namespace {

/// As `obsolete_since`, this value says that the piece may be deleted at once.
constexpr qint64 longAgo = 1;

QVariant storedKind(BackupPiece::Kind kind) { return static_cast<int>(kind); }

} // namespace

namespace backupState {

std::optional<WriterIdentity> writer(Store& store) {
    const auto rows = store.index.query("SELECT writer, key_check, home, folder FROM backup_writer");
    if (rows.empty())
        return std::nullopt;
    return WriterIdentity{rows[0][0].toString(), rows[0][1].toString(), rows[0][2].toString(), rows[0][3].toString()};
}

void replaceWriter(Store& store, const WriterIdentity& next) {
    store.index.transaction([&](Database& index) {
        // An index that was copied to another home leaves a writer behind that may go on.
        index.run("INSERT OR REPLACE INTO predecessors SELECT writer, iif(home = ?, ?, ?), 1 FROM backup_writer",
                  {next.home, Predecessor::forGood, wallTimeNow()});
        if (index.number("SELECT home != ? FROM backup_writer", {next.home}) != 0) {
            index.run("UPDATE predecessors SET until_ms = min(until_ms, ?)", {wallTimeNow()});
            index.run("DELETE FROM backup_pieces");
        }
        index.run("INSERT INTO backup_writer VALUES (1, ?1, ?2, ?3, ?4, 0)"
                  " ON CONFLICT DO UPDATE SET writer = ?1, key_check = ?2, home = ?3, folder = ?4",
                  {next.id, next.keyCheck, next.home, next.folder});
    });
}

qint64 nextSequence(Store& store) {
    // Following the clock keeps a name from being used twice after a power cut has taken the last writes.
    const auto rows = store.index.query("UPDATE backup_writer SET sequence = max(sequence + 1, ?) RETURNING sequence",
                                        {wallTimeNow() / 1000});
    if (rows.empty())
        throw Fault(Fault::Step::Disk, "the index has been made anew");
    return rows[0][0].toLongLong();
}

Predecessors predecessors(Store& store) {
    Predecessors all;
    for (const auto& row : store.index.query("SELECT writer, until_ms, is_whole FROM predecessors"))
        all[row[0].toString()] = {row[1].toLongLong(), row[2].toBool()};
    return all;
}

void addPredecessors(Store& store, const Predecessors& more) {
    store.index.transaction([&](Database& index) {
        for (const auto& [id, one] : more)
            index.run("INSERT INTO predecessors VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
                      " SET until_ms = max(until_ms, excluded.until_ms), is_whole = max(is_whole, excluded.is_whole)",
                      {id, one.until, one.isWhole});
    });
}

bool hasWritten(Store& store, const QString& uplink, const QString& path) {
    return !store.index.query("SELECT 1 FROM backup_pieces WHERE uplink = ? AND path = ?", {uplink, path}).empty();
}

Rehearsal rehearsalOf(Database& index, const QString& uplink) {
    const auto rows =
        index.run("SELECT settings_hash, tried_ms, worked_ms, remarks FROM rehearsals WHERE uplink = ?", {uplink});
    if (rows.empty())
        return {};
    return {rows[0][0].toString(), rows[0][1].toLongLong(), rows[0][2].toLongLong(),
            rows[0][3].toString().split('\n', Qt::SkipEmptyParts)};
}

void saveRehearsal(Store& store, const QString& uplink, const Rehearsal& rehearsal) {
    store.index.query(
        "INSERT OR REPLACE INTO rehearsals VALUES (?, ?, ?, ?, ?)",
        {uplink, rehearsal.settingsHash, rehearsal.triedAt, rehearsal.workedAt, rehearsal.remarks.join('\n')});
}

} // namespace backupState

std::vector<BackupPiece> BackupPieces::select(const QByteArray& condition, const QVariantList& values) const {
    const QByteArray sql =
        "SELECT id, path, kind, number, revision, sequence, version, is_plain FROM backup_pieces WHERE " + condition;
    std::vector<BackupPiece> pieces;
    for (const QVariantList& row : store_->index.query(sql.constData(), values))
        pieces.push_back({row[0].toLongLong(), row[1].toString(), static_cast<Kind>(row[2].toInt()),
                          row[3].toLongLong(), row[4].toLongLong(), row[5].toLongLong(), row[6].toString(),
                          row[7].toBool()});
    return pieces;
}

void BackupPieces::insert(Database& index, const BackupPiece& piece, qint64 obsoleteSince) const {
    index.run("INSERT INTO backup_pieces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              {uplink_, writer_, piece.path, storedKind(piece.kind), piece.number, piece.revision, piece.sequence,
               piece.version, piece.isPlain, obsoleteSince});
}

std::vector<BackupPiece> BackupPieces::current(Kind kind, int most, qint64 after) const {
    return select("uplink = ? AND writer = ? AND kind = ? AND obsolete_since = 0 AND sequence > ?"
                  " ORDER BY sequence DESC LIMIT ?",
                  {uplink_, writer_, storedKind(kind), after, most});
}

std::vector<backupState::ChangedHour> BackupPieces::changedHours(qint64 afterSerial) const {
    std::vector<backupState::ChangedHour> hours;
    for (const QVariantList& row : store_->index.query(
             "SELECT hour, serial FROM changed_hours INDEXED BY changed_hours_in_order WHERE serial > ?"
             " AND serial > coalesce((SELECT min(revision) FROM backup_pieces INDEXED BY backup_pieces_by_number"
             " WHERE uplink = ? AND writer = ? AND kind = ? AND obsolete_since = 0 AND number = hour), 0)"
             " ORDER BY hour DESC",
             {afterSerial, uplink_, writer_, storedKind(Kind::Hour)}))
        hours.push_back({row[0].toLongLong(), row[1].toLongLong()});
    return hours;
}

std::vector<BackupPiece> BackupPieces::obsolete(qint64 rowsBefore, qint64 settingsBefore, bool onlyEncrypted,
                                                int most) const {
    return select("uplink = ? AND obsolete_since > 0 AND obsolete_since < iif(kind = ?, ?, ?)"
                  " AND NOT (? AND is_plain) ORDER BY obsolete_since LIMIT ?",
                  {uplink_, storedKind(Kind::Settings), settingsBefore, rowsBefore, onlyEncrypted, most});
}

std::vector<BackupPiece> BackupPieces::obsoletePlain() const {
    return select("uplink = ? AND obsolete_since > 0 AND is_plain LIMIT 100", {uplink_});
}

bool BackupPieces::isInUse(const QString& path) const {
    return !select("uplink = ? AND writer = ? AND kind IN (?, ?) AND obsolete_since = 0 AND path = ?",
                   {uplink_, writer_, storedKind(Kind::Settings), storedKind(Kind::Recent), path})
                .empty();
}

void BackupPieces::addObsolete(const BackupPiece& piece) const {
    store_->index.transaction([&](Database& index) {
        if (index.number("SELECT 1 FROM backup_pieces WHERE uplink = ? AND obsolete_since > 0 AND obsolete_since = ?"
                         " AND path = ?",
                         {uplink_, longAgo, piece.path}) == 0)
            insert(index, piece, std::max(piece.sequence, longAgo));
    });
}

void BackupPieces::replaceWith(const std::vector<BackupPiece>& pieces) const {
    const BackupPiece& first = pieces.front();
    store_->index.transaction([&](Database& index) {
        index.run("UPDATE backup_pieces INDEXED BY backup_pieces_by_number SET obsolete_since = ? WHERE uplink = ?"
                  " AND writer = ? AND kind = ? AND obsolete_since = 0 AND number BETWEEN ? AND ?",
                  {first.sequence, uplink_, writer_, storedKind(first.kind),
                   first.kind == Kind::Settings ? 0 : first.number,
                   first.kind == Kind::Settings ? ArchiveClock::endOfTime : first.number});
        for (const BackupPiece& piece : pieces) {
            // Only a bucket with versions still holds what was written under this name before.
            index.run("DELETE FROM backup_pieces WHERE uplink = ? AND obsolete_since > 0 AND obsolete_since = ?"
                      " AND path = ? AND version = ''",
                      {uplink_, piece.sequence, piece.path});
            insert(index, piece, 0);
        }
    });
}

void BackupPieces::markLost(const BackupPiece& piece) const {
    store_->index.query("UPDATE backup_pieces SET revision = 0 WHERE id = ?", {piece.id});
}

void BackupPieces::markAllHoursLost() const {
    store_->index.query("UPDATE backup_pieces SET revision = 0 WHERE uplink = ? AND writer = ? AND kind = ?",
                        {uplink_, writer_, storedKind(Kind::Hour)});
}

void BackupPieces::makeObsolete(const BackupPiece& piece) const {
    store_->index.query("UPDATE backup_pieces SET obsolete_since = ?, version = '' WHERE id = ?", {longAgo, piece.id});
}

void BackupPieces::retireOld(qint64 firstRecent) const {
    store_->index.query("UPDATE backup_pieces SET obsolete_since = ? WHERE uplink = ? AND writer = ?"
                        " AND obsolete_since = 0 AND (kind = ? AND number NOT IN (SELECT hour FROM changed_hours)"
                        " OR kind = ? AND number < ?)",
                        {longAgo, uplink_, writer_, storedKind(Kind::Hour), storedKind(Kind::Recent), firstRecent});
}

void BackupPieces::retireEarlierWriters() const {
    store_->index.query("UPDATE backup_pieces SET obsolete_since = ? WHERE uplink = ? AND writer != ?",
                        {longAgo, uplink_, writer_});
}

void BackupPieces::forget(const BackupPiece& piece) const {
    store_->index.query("DELETE FROM backup_pieces WHERE id = ?", {piece.id});
}

} // namespace watchpost
