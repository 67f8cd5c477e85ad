#include "camera/storage/inventory_rows.h"

#include "camera/storage/stored_values.h"

namespace watchpost::inventoryRows {

std::vector<CameraTotal> cameraTotals(Database& index) {
    std::vector<CameraTotal> totals;
    for (const QVariantList& row :
         index.run("SELECT camera, bytes, coalesce((SELECT path FROM files WHERE camera = totals.camera"
                   " ORDER BY waiting DESC, tier DESC, end_ms + skew_ms DESC LIMIT 1), ''), EXISTS (SELECT 1 FROM files"
                   " WHERE camera = totals.camera AND waiting IN (0, 1) AND tier > " SQL_EVERYTHING
                   ") FROM camera_totals AS totals"))
        totals.push_back({row[0].toString(), row[1].toLongLong(), row[2].toString(), row[3].toBool()});
    return totals;
}

std::vector<StoredFile> filesAfter(Database& index, const QString& camera, bool waiting, Tier tier, Cursor after,
                                   int most) {
    std::vector<StoredFile> files;
    for (const QVariantList& row :
         index.run("SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE camera = ?1 AND waiting = ?2 AND tier = ?3"
                   " AND end_ms + skew_ms >= ?4 AND (end_ms + skew_ms > ?4 OR id > ?5)"
                   " ORDER BY end_ms + skew_ms, id LIMIT ?6",
                   {camera, waiting, static_cast<int>(tier), after.made, after.id, most}))
        files.push_back(fileOf(row));
    return files;
}

std::vector<StoredFile> copiesAfter(Database& index, const QString& uplink, Cursor after, int most) {
    std::vector<StoredFile> files;
    index.forEach("SELECT id, camera, start_ms, end_ms, bytes, made_ms, found_ms FROM copies INDEXED BY copies_by_age"
                  " WHERE uplink = ?1 AND state < " SQL_EXPIRED " AND made_ms >= ?2 AND (made_ms > ?2 OR id > ?3)"
                  " ORDER BY made_ms, id LIMIT ?4",
                  {uplink, after.made, after.id, most}, [&](const Database::Row& row) {
                      files.push_back({.id = row.number(0),
                                       .camera = row.text(1),
                                       .start = row.number(2),
                                       .end = row.number(3),
                                       .bytes = row.number(4),
                                       .made = row.number(5),
                                       .found = row.number(6)});
                  });
    return files;
}

std::vector<Copy> copiesBefore(Database& index, WallTime start, qint64 made) {
    return copies::select(index, "INDEXED BY copies_by_time WHERE start_ms < ? AND made_ms < ? LIMIT 1000",
                          {start, made});
}

void expireCopy(Database& index, qint64 id) {
    index.run("UPDATE copies SET state = " SQL_EXPIRED " WHERE id = ?", {id});
}

void forgetCopy(Database& index, qint64 id) { index.run("DELETE FROM copies WHERE id = ?", {id}); }

void setTier(Database& index, const QString& path, Tier tier) {
    index.run("UPDATE files SET tier = ? WHERE path = ?", {static_cast<int>(tier), path});
}

WallTime forgetEventsBefore(Database& index, WallTime time) {
    const WallTime before = index.number("SELECT min(?1, coalesce((SELECT min(start_ms) FROM files), ?1),"
                                         " coalesce((SELECT min(start_ms) FROM copies), ?1))",
                                         {time});
    index.run("DELETE FROM events WHERE end_ms < ?", {before});
    index.run("DELETE FROM visits WHERE end_ms < ?", {before});
    index.run("DELETE FROM alerted WHERE time_ms < ?", {before});
    return before;
}

StoredState state(Database& index) {
    const Database::Rows rows = index.run("SELECT state FROM retention");
    return {rows.empty() ? QString() : rows[0][0].toString(), Milliseconds(index.number("SELECT wait_ms FROM clock"))};
}

void saveState(Database& index, const StoredState& state) {
    index.transaction([&] {
        index.run("INSERT OR REPLACE INTO retention VALUES (1, ?)", {state.json});
        index.run("UPDATE clock SET wait_ms = ?", {qint64{state.noticeLeft.count()}});
    });
}

} // namespace watchpost::inventoryRows
