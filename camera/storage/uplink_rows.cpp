#include "camera/storage/uplink_rows.h"

#include "camera/storage/backup_state.h"
#include "camera/storage/copies.h"
#include "camera/storage/outbox.h"
#include "camera/storage/protection.h"
#include "camera/storage/stored_values.h"

#include <QCryptographicHash>

namespace watchpost::uplinkRows {
namespace {

constexpr int mostQueuedAtOnce = 20;

QString addressHashOf(const UplinkSettings& uplink) {
    return QCryptographicHash::hash(Address::ofUplink(uplink.url).url().toUtf8(), QCryptographicHash::Sha256).toHex();
}

/// Returns the SQL condition that a row of `files` was never sent to the uplink ?1. A piece that was cut from a clip is
/// not needed on an uplink that has the clip.
QByteArray isUnsent() {
    return QString("path NOT LIKE 'demo/%' AND NOT EXISTS (SELECT 1 FROM outbox WHERE file = files.id AND uplink = ?1)"
                   " AND NOT EXISTS (SELECT 1 FROM copies WHERE path = files.path AND uplink = ?1)"
                   " AND (tier = " SQL_EVERYTHING " OR NOT EXISTS (SELECT 1 FROM copies INDEXED BY copies_by_camera"
                   " WHERE camera = files.camera AND kind = files.kind AND uplink = ?1 AND state != %1"
                   " AND start_ms BETWEEN files.start_ms - %2 AND files.start_ms AND end_ms >= files.end_ms - 1000))")
        .arg(static_cast<int>(Copy::State::Missing))
        .arg(longestClip)
        .toUtf8();
}

} // namespace

bool open(Store& store, const UplinkSettings& uplink) {
    const QString hash = addressHashOf(uplink);
    store.index.useWithClock(
        [&](ArchiveClock& clock, Database& index) { outbox::followRoutes(index, store.routes(), clock.now()); });
    for (const auto& row :
         store.index.query("SELECT name FROM uplinks WHERE url_hash = ? AND name NOT IN routes", {hash}))
        takeOver(store, row[0].toString(), uplink.id());
    const bool hasMoved =
        !store.index.query("SELECT 1 FROM uplinks WHERE name = ? AND url_hash != ?", {uplink.id(), hash}).empty();
    if (hasMoved)
        copies::forgetVersions(store, uplink.id());
    store.index.query("INSERT OR REPLACE INTO uplinks VALUES (?, ?, ?)", {uplink.id(), hash, uplink.name});
    return hasMoved;
}

void noteRestored(Store& store, const UplinkSettings& uplink) {
    store.index.transaction([&](Database& index) {
        index.run("INSERT OR IGNORE INTO routes VALUES (?)", {uplink.id()});
        index.run("INSERT OR REPLACE INTO uplinks VALUES (?, ?, ?)", {uplink.id(), addressHashOf(uplink), uplink.name});
    });
}

QStringList formerIds(Store& store) {
    QStringList ids;
    for (const auto& row : store.index.query(
             "WITH RECURSIVE ids (id) AS (SELECT min(uplink) FROM copies UNION ALL SELECT (SELECT min(uplink)"
             " FROM copies WHERE uplink > ids.id) FROM ids WHERE id IS NOT NULL)"
             " SELECT id FROM ids WHERE id IS NOT NULL AND id NOT IN routes"))
        ids << row[0].toString();
    return ids;
}

void takeOver(Store& store, const QString& formerId, const QString& id) {
    constexpr int rowsAtOnce = 1000;
    if (formerId == id)
        return;
    store.index.transaction([&](Database& index) {
        index.run("DELETE FROM outbox WHERE uplink = ?2 AND (file IN (SELECT file FROM outbox WHERE uplink = ?1)"
                  " OR EXISTS (SELECT 1 FROM files JOIN copies USING (path) WHERE files.id = file AND uplink = ?1))",
                  {id, formerId});
        index.run("UPDATE outbox SET uplink = ?, parked = '' WHERE uplink = ?", {id, formerId});
        index.run("UPDATE absent_copies SET uplink = ? WHERE uplink = ?", {id, formerId});
        // The new id may have written some of the backup meanwhile.
        index.run("UPDATE backup_pieces AS old SET obsolete_since = sequence WHERE uplink = ?2 AND obsolete_since = 0"
                  " AND EXISTS (SELECT 1 FROM backup_pieces WHERE uplink = ?1 AND writer = old.writer"
                  " AND kind = old.kind AND obsolete_since = 0 AND (number = old.number OR kind = ?3))",
                  {id, formerId, static_cast<int>(BackupPiece::Kind::Settings)});
        index.run("UPDATE backup_pieces SET uplink = ? WHERE uplink = ?", {id, formerId});
        index.run("DELETE FROM rehearsals WHERE uplink = ?", {formerId});
    });
    // The copies count as found now, so that a shorter term of the new uplink gives notice.
    for (bool more = true; more; ++store.steps)
        store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
            more = !index
                        .run("UPDATE OR REPLACE copies SET uplink = ?, found_ms = ? WHERE id IN (SELECT id FROM copies"
                             " WHERE uplink = ? LIMIT ?) RETURNING 1",
                             {id, clock.now(), formerId, rowsAtOnce})
                        .empty();
        });
    store.index.query("DELETE FROM uplinks WHERE name = ?", {formerId});
}

Search queueUnsent(Store& store, const QString& id, Term term, Search search) {
    constexpr int mostLookedAt = 500;
    const QByteArray sql = "SELECT id, path, end_ms + skew_ms > ?4 AND " + isUnsent() +
                           " FROM files WHERE id < ?2 ORDER BY id DESC LIMIT ?3";
    Database::Rows rows;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        // A file at the very end of its term would be deleted as soon as it had arrived.
        rows = index.run(sql.constData(),
                         {id, search.belowId, mostLookedAt, clock.earlierBy(term / 20 * 19, clock.now())});
    });
    Search next;
    for (const QVariantList& row : rows) {
        if (next.queued == mostQueuedAtOnce)
            break;
        next.belowId = row[0].toLongLong();
        if (row[2].toBool()) {
            outbox::sendAgain(store, id, row[1].toString());
            ++next.queued;
        }
    }
    return next;
}

qint64 queueUnsentProtected(Store& store, const QString& id) {
    constexpr qint64 step = toMilliseconds(24h);
    const QByteArray sql = "SELECT path FROM files INDEXED BY files_by_time WHERE start_ms BETWEEN ?2 AND ?3"
                           " AND end_ms >= ?4 AND camera IN (?5, ?6) AND " +
                           isUnsent();
    qint64 queued = 0;
    for (const auto& [camera, range, note] : protection::remembered(store)) {
        for (WallTime from = range.from - longestClip; queued < 10 * mostQueuedAtOnce; from += step, ++store.steps) {
            const auto next =
                store.index.query("SELECT start_ms FROM files WHERE start_ms BETWEEN ? AND ? ORDER BY start_ms LIMIT 1",
                                  {from, range.to});
            if (next.empty())
                break;
            from = next[0][0].toLongLong();
            for (const auto& row : store.index.query(sql.constData(), {id, from, std::min(from + step, range.to),
                                                                       range.from, camera, safeName(camera)})) {
                outbox::sendAgain(store, id, row[0].toString());
                ++queued;
            }
        }
    }
    return queued;
}

} // namespace watchpost::uplinkRows
