#include "camera/storage/backup_rows.h"

#include "camera/base/fault.h"
#include "camera/model/coverage.h"
#include "camera/storage/copies.h"
#include "camera/storage/index_place.h"
#include "camera/storage/stored_values.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace watchpost::backupRows {

namespace {

/// A column's entry is `anyText`, or the largest number that the column may hold. No number is below 0.
constexpr qint64 anyText = -1;
constexpr qint64 anyNumber = qint64{1} << 47;

template <class Enum>
constexpr qint64 upTo(Enum last) {
    return static_cast<qint64>(last);
}

struct BackupTable {
    const char* name;
    std::vector<qint64> columns;
    const char* select; ///< ?1 and ?2 are the range.
    const char* insert;
};

/// Defines `ids` as the cameras that a table has rows of, without reading all its rows.
#define WATCHPOST_CAMERAS_IN(table)                                                                                    \
    "WITH RECURSIVE ids (id) AS (SELECT min(camera) FROM " table " UNION ALL SELECT (SELECT min(camera) FROM " table   \
    " WHERE camera > id) FROM ids WHERE id IS NOT NULL) "

const std::vector<BackupTable>& backupTables() {
    static const std::vector<BackupTable> all{
        // The ids put restored runs before the runs of the station that takes them over. A run within another run comes
        // from a second computer.
        {"runs",
         {anyNumber, anyNumber, upTo(OutageKind::Blind)},
         "SELECT start_ms, end_ms, ending FROM runs WHERE start_ms < ?2 AND end_ms >= ?1",
         "INSERT OR IGNORE INTO runs SELECT ?1 - (1 << 50), ?1, ?2, ?3"
         " WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id < 0 AND start_ms <= ?1 AND end_ms >= ?2)"},
        // Where two computers have watched one camera, the state that is already there stands.
        {"states",
         {anyText, anyNumber, anyNumber, upTo(Coverage::Blind), upTo(OutageKind::Blind), 1, anyText},
         WATCHPOST_CAMERAS_IN(
             "states") "SELECT camera, start_ms, end_ms, state, trouble, missed, reason"
                       " FROM ids CROSS JOIN states ON camera = id WHERE start_ms < ?2 AND end_ms >= ?1"
                       " AND start_ms >= coalesce((SELECT max(start_ms) FROM states"
                       " WHERE camera = id AND start_ms <= ?1), ?1)",
         "INSERT OR IGNORE INTO states SELECT ?1, ?2, min(?3, coalesce((SELECT min(start_ms) FROM states"
         " WHERE camera = ?1 AND start_ms > ?2), ?3)), ?4, ?5, ?6, ?7, 0 WHERE ?2 >= coalesce((SELECT end_ms"
         " FROM states WHERE camera = ?1 AND start_ms < ?2 ORDER BY start_ms DESC LIMIT 1), 0) - 1000"},
        // Findings are cut to the range, so that a lost piece takes the evidence of quiet along with its events.
        {"findings",
         {anyText, anyNumber, upTo(Finding::Kind::MaskingBehind), anyNumber, anyText},
         "SELECT camera, max(start_ms, ?1), kind, min(end_ms, ?2), reason FROM findings INDEXED BY findings_by_end"
         " WHERE end_ms >= ?1 AND end_ms <= ?2 + 3600000 AND start_ms < ?2",
         "INSERT INTO findings VALUES (?, ?, ?, ?, ?)"
         " ON CONFLICT DO UPDATE SET end_ms = excluded.end_ms WHERE excluded.end_ms > end_ms"},
        {"events",
         {anyText, anyNumber, anyNumber, anyText, anyText, anyText},
         "SELECT camera, start_ms, end_ms, detail, grid, near_miss FROM events WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR IGNORE INTO events (camera, kind, start_ms, end_ms, detail, grid, near_miss)"
         " VALUES (?, " SQL_EVENT ", ?, ?, ?, ?, ?)"},
        {"unidentified",
         {anyText, anyNumber},
         "SELECT camera, start_ms FROM events WHERE end_ms >= ?1 AND end_ms < ?2 AND is_unidentified",
         "UPDATE events SET is_unidentified = 1 WHERE camera = ?1 AND kind = " SQL_EVENT " AND start_ms = ?2"},
        {"raised_by",
         {anyText, anyNumber, anyText},
         "SELECT camera, start_ms, raised_by FROM events WHERE end_ms >= ?1 AND end_ms < ?2 AND raised_by != ''",
         "UPDATE events SET raised_by = ?3 WHERE camera = ?1 AND kind = " SQL_EVENT
         " AND start_ms = ?2 AND raised_by = ''"},
        {"alerted",
         {anyText, anyNumber, anyText, anyText},
         "SELECT camera, time_ms, alert, outcome FROM alerted WHERE time_ms >= ?1 AND time_ms < ?2",
         "INSERT OR IGNORE INTO alerted VALUES (?, ?, ?, ?)"},
        {"visits",
         {anyText, anyNumber, anyNumber, anyNumber, anyText},
         "SELECT camera, start_ms, track, end_ms, visit FROM visits WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR IGNORE INTO visits VALUES (?, ?, ?, ?, ?)"},
        {"audit",
         {anyNumber, anyNumber, anyText, anyText, anyText, anyText, anyText, anyText, 1, anyNumber, anyNumber,
          anyNumber, anyNumber},
         "SELECT time_ms, id - time_ms * 1000, user, action, camera, detail, camera_name, address, failed, last_ms,"
         " repeats, from_ms, to_ms FROM audit WHERE last_ms >= ?1 AND last_ms < ?2",
         "INSERT INTO audit VALUES (?1 * 1000 + ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?1, ?10, ?11, ?12, ?13)"
         " ON CONFLICT DO UPDATE SET last_ms = excluded.last_ms, repeats = excluded.repeats,"
         " from_ms = excluded.from_ms, to_ms = excluded.to_ms WHERE excluded.last_ms > last_ms"},
        {"footage",
         {anyText, anyNumber, anyNumber, anyNumber, upTo(ledger::Fate::Unrecorded)},
         WATCHPOST_CAMERAS_IN("footage") "SELECT camera, clip_ms, start_ms, end_ms, fate"
                                         " FROM ids CROSS JOIN footage ON camera = id"
                                         " WHERE clip_ms >= ?1 AND clip_ms < ?2",
         "INSERT INTO footage SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS (SELECT 1 FROM footage WHERE camera = ?1"
         " AND clip_ms = ?2 AND start_ms != ?3 AND start_ms < ?4 AND end_ms > ?3)"
         " ON CONFLICT DO UPDATE SET end_ms = excluded.end_ms WHERE excluded.end_ms > end_ms AND fate = excluded.fate"},
        {"copies",
         {anyText, anyText, anyText, anyText, upTo(FileKind::LivePart), anyNumber, anyNumber, anyNumber},
         "SELECT uplink, folder, path, camera, kind, start_ms, end_ms, bytes FROM copies"
         " WHERE start_ms >= ?1 AND start_ms < ?2 AND +state != " SQL_MISSING,
         "INSERT OR IGNORE INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"},
        {"missing_copies",
         {anyText, anyText, anyText, anyText, upTo(FileKind::LivePart), anyNumber, anyNumber, anyNumber},
         "SELECT uplink, folder, path, camera, kind, start_ms, end_ms, bytes FROM copies"
         " WHERE start_ms >= ?1 AND start_ms < ?2 AND +state = " SQL_MISSING,
         "INSERT OR IGNORE INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"}};
    return all;
}

bool holdsCopies(const BackupTable& table) { return QByteArrayView(table.name).endsWith("copies"); }

bool fitsColumns(const QJsonArray& row, const std::vector<qint64>& columns) {
    return std::ranges::equal(row, columns, [](const QJsonValue& value, qint64 most) {
        return most == anyText ? value.isString() : value.toInteger(-1) >= 0 && value.toInteger() <= most;
    });
}

/// A copy is fetched and deleted by its name, so the name must have the form of our own files.
bool namesOurFile(const QJsonArray& copy) {
    static const QRegularExpression form(
        R"(\A[^/.][^/]*/cameras/[^/.][^/]*/\d{4}-\d\d-\d\d/[^/.][^/]*Z[\w.]*\.(jpg|mp4|mkv)\z)");
    return form.match(copy[1].toString() + '/' + copy[2].toString()).hasMatch() &&
           copy[2].toString().startsWith("cameras/");
}

qsizetype roughBytesOf(const QVariantList& row) {
    constexpr qsizetype bytesOfNumber = 14;
    qsizetype bytes = 0;
    for (const QVariant& value : row)
        bytes += value.typeId() == QMetaType::QString ? value.toString().size() : bytesOfNumber;
    return bytes;
}

/// The server is asked about each copy afresh, whatever it said to the old station.
void mergeCopy(Database& index, const BackupTable& table, QVariantList row, qint64 present, const Arrival& arrival) {
    const WallTime start = row[5].toLongLong();
    if (!arrival.superseded.within({{start, start + 1}}).empty())
        return;
    const bool isMissing = table.name == QLatin1String("missing_copies");
    row[0] = row[0] == arrival.oldUplink ? arrival.newUplink : row[0];
    row << present - std::max<qint64>(wallTimeNow() - row[6].toLongLong(), 0) << present
        << static_cast<int>(isMissing ? Copy::State::Missing : Copy::State::Unchecked);
    if (const qint64 id = index.number(table.insert, row); id != 0)
        index.run("INSERT INTO absent_copies VALUES (?1, ?2, ?3, ?3, 1, 1)", {id, row[0], present});
}

} // namespace

std::vector<QJsonObject> read(const QString& dataFolder, TimeRange range, qsizetype bytesPerPart) {
    Database index(indexPathOf(dataFolder), Database::Mode::ReadOnly);
    index.run("BEGIN");
    std::vector<QJsonObject> parts(1);
    qsizetype bytes = 0;
    for (const BackupTable& table : backupTables()) {
        QJsonArray rows;
        for (const QVariantList& row : index.run(table.select, {range.from, range.to})) {
            if (bytes > bytesPerPart) {
                parts.back()[table.name] = std::exchange(rows, {});
                parts.emplace_back();
                bytes = 0;
            }
            rows << QJsonArray::fromVariantList(row);
            bytes += roughBytesOf(row);
        }
        if (!rows.isEmpty())
            parts.back()[table.name] = rows;
    }
    return parts;
}

void check(const QJsonObject& rows) {
    for (const BackupTable& table : backupTables()) {
        for (const auto& row : rows[table.name].toArray()) {
            if (!fitsColumns(row.toArray(), table.columns) || (holdsCopies(table) && !namesOurFile(row.toArray())))
                throw Fault(Fault::Step::Stream, QString("it has an impossible entry among its %1").arg(table.name));
        }
    }
}

void merge(Store& store, const QJsonObject& rows, const Arrival& arrival) {
    const auto mergeAll = [&](Database& index, qint64 present) {
        for (const BackupTable& table : backupTables()) {
            for (const auto& json : rows[table.name].toArray()) {
                QVariantList row = json.toArray().toVariantList();
                if (table.name == QLatin1String("footage") && row[4].toLongLong() <= upTo(ledger::Fate::Growing))
                    row[4] = static_cast<int>(arrival.fateOfLocalFootage);
                if (holdsCopies(table))
                    mergeCopy(index, table, row, present, arrival);
                else
                    index.run(table.insert, row);
            }
        }
    };
    store.index.useWithClock(
        [&](ArchiveClock& clock, Database& index) { index.transaction([&] { mergeAll(index, clock.now()); }); });
}

void dropNeedlessUploads(Store& store) {
    constexpr qint64 filesAtOnce = 2000;
    const auto ends = store.index.query("SELECT (SELECT min(file) FROM outbox), (SELECT max(file) FROM outbox)");
    for (qint64 from = ends[0][0].toLongLong(); from <= ends[0][1].toLongLong(); from += filesAtOnce)
        store.index.query(
            "DELETE FROM outbox WHERE file BETWEEN ? AND ? AND EXISTS (SELECT 1 FROM files JOIN copies"
            " USING (path, bytes) WHERE files.id = file AND copies.uplink = outbox.uplink AND state != ?)",
            {from, from + filesAtOnce, static_cast<int>(Copy::State::Missing)});
}

} // namespace watchpost::backupRows
