#include "camera/storage/backup_rows.h"

#include "camera/base/coverage.h"
#include "camera/base/fault.h"
#include "camera/storage/index_place.h"
#include "camera/storage/ledger.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace watchpost::backupRows {

namespace {

/// A column is a text, or a number from 0 up to its entry.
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

const std::vector<BackupTable>& backupTables() {
    static const std::vector<BackupTable> all{
        // The ids put them before the runs of the station that takes them over.
        {"runs",
         {anyNumber, anyNumber, upTo(Trouble::Blind)},
         "SELECT start_ms, end_ms, ending FROM runs WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR REPLACE INTO runs VALUES (?1 - (1 << 50), ?1, ?2, ?3)"},
        {"states",
         {anyText, anyNumber, anyNumber, upTo(Coverage::Blind), upTo(Trouble::Blind), 1, anyText},
         "SELECT camera, start_ms, end_ms, state, trouble, missed, reason FROM states WHERE end_ms >= ?1 AND end_ms < "
         "?2",
         "INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?, ?, ?, ?, 0)"},
        {"findings",
         {anyText, anyNumber, upTo(Finding::Kind::Dark), anyNumber, anyText},
         "SELECT camera, start_ms, kind, end_ms, reason FROM findings WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?)"},
        {"events",
         {anyText, anyNumber, anyNumber, anyText, anyText, anyText},
         "SELECT camera, start_ms, end_ms, detail, grid, near_miss FROM events WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR REPLACE INTO events (camera, kind, start_ms, end_ms, detail, grid, near_miss) VALUES (?, 0, ?, ?, "
         "?, ?, ?)"},
        {"raised_by",
         {anyText, anyNumber, anyText},
         "SELECT camera, start_ms, raised_by FROM events WHERE end_ms >= ?1 AND end_ms < ?2 AND raised_by != ''",
         "UPDATE events SET raised_by = ?3 WHERE camera = ?1 AND kind = 0 AND start_ms = ?2"},
        {"alerted",
         {anyText, anyNumber, anyText, anyText},
         "SELECT camera, time_ms, alert, outcome FROM alerted WHERE time_ms >= ?1 AND time_ms < ?2",
         "INSERT OR REPLACE INTO alerted VALUES (?, ?, ?, ?)"},
        {"visits",
         {anyText, anyNumber, anyNumber, anyNumber, anyText},
         "SELECT camera, start_ms, track, end_ms, visit FROM visits WHERE end_ms >= ?1 AND end_ms < ?2",
         "INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?, ?)"},
        {"footage",
         {anyText, anyNumber, anyNumber, anyNumber, upTo(ledger::Fate::LeftBehind)},
         "WITH RECURSIVE ids (id) AS (SELECT min(camera) FROM footage UNION ALL"
         " SELECT (SELECT min(camera) FROM footage WHERE camera > id) FROM ids WHERE id IS NOT NULL)"
         " SELECT camera, clip_ms, start_ms, end_ms, fate FROM ids CROSS JOIN footage ON camera = id"
         " WHERE clip_ms >= ?1 AND clip_ms < ?2",
         "INSERT OR REPLACE INTO footage VALUES (?1, ?2, ?3, ?4, iif(?5 <= 1, 8, ?5))"},
        {"copies",
         {anyText, anyText, anyText, anyText, upTo(FileKind::LivePart), anyNumber, anyNumber, anyNumber},
         "SELECT uplink, folder, path, camera, kind, start_ms, end_ms, bytes FROM copies WHERE start_ms >= ?1 AND "
         "start_ms < ?2",
         "INSERT OR REPLACE INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)"}};
    return all;
}

bool fitsColumns(const QJsonArray& row, const std::vector<qint64>& columns) {
    return std::ranges::equal(row, columns, [](const QJsonValue& value, qint64 most) {
        return most == anyText ? value.isString() : value.toInteger(-1) >= 0 && value.toInteger() <= most;
    });
}

/// A copy is fetched and deleted by its name, so that must be one of ours.
bool namesOurFile(const QJsonArray& copy) {
    static const QRegularExpression form(
        R"(\A[^/.][^/]*/cameras/[^/.][^/]*/\d{4}-\d\d-\d\d/[^/.][^/]*Z[\w.]*\.(jpg|mp4|mkv)\z)");
    return form.match(copy[1].toString() + '/' + copy[2].toString()).hasMatch() &&
           copy[2].toString().startsWith("cameras/");
}

} // namespace

QJsonObject read(const QString& dataFolder, TimeRange range) {
    Database index(indexPathOf(dataFolder), Database::Mode::ReadOnly);
    index.run("BEGIN");
    QJsonObject tables;
    for (const BackupTable& table : backupTables()) {
        QJsonArray rows;
        for (const QVariantList& row : index.run(table.select, {range.from, range.to}))
            rows << QJsonArray::fromVariantList(row);
        tables[table.name] = rows;
    }
    return tables;
}

void check(const QJsonObject& rows, const QString& name) {
    for (const BackupTable& table : backupTables()) {
        for (const auto& row : rows[table.name].toArray()) {
            if (!fitsColumns(row.toArray(), table.columns) ||
                (table.name == QLatin1String("copies") && !namesOurFile(row.toArray())))
                throw Fault(Fault::Step::Stream,
                            QString("the backup's piece %1 is damaged: it has an impossible entry among its %2")
                                .arg(name, table.name));
        }
    }
}

void restore(Store& store, const QJsonObject& rows, const QString& oldName, const QString& newName) {
    const auto restoreAll = [&](const ArchiveClock& clock, Database& index) {
        for (const BackupTable& table : backupTables()) {
            for (const auto& json : rows[table.name].toArray()) {
                QVariantList row = json.toArray().toVariantList();
                if (table.name == QLatin1String("copies")) {
                    row[0] = row[0] == oldName ? newName : row[0];
                    row << clock.now() - std::max<qint64>(wallTimeNow() - row[6].toLongLong(), 0) << clock.now();
                }
                index.run(table.insert, row);
            }
        }
    };
    store.index.useWithClock(
        [&](ArchiveClock& clock, Database& index) { index.transaction([&] { restoreAll(clock, index); }); });
}

} // namespace watchpost::backupRows
