#include "camera/storage/outbox.h"

#include <QCryptographicHash>

#include <algorithm>

namespace watchpost::outbox {
namespace {

/// How often a file may fail before those of the next kind overtake it.
constexpr int ranksPerKind = 3;

} // namespace

void enqueue(Database& index, const StoredFile& file, const std::vector<Route>& routes) {
    for (const Route& route : routes) {
        if (route.demo == file.demo() && (route.takesClips || file.kind != FileKind::Clip))
            index.run("INSERT INTO outbox (file, uplink, rank) VALUES (?, ?, ?)",
                      {file.id, route.uplink, ranksPerKind * static_cast<int>(file.kind)});
    }
}

void open(Store& store, const QString& uplink, const QString& url) {
    const QString hash = QCryptographicHash::hash(url.toUtf8(), QCryptographicHash::Sha256).toHex();
    const auto routes = store.routes();
    store.index.transaction([&](Database& index) {
        for (const auto& row : index.run("SELECT name FROM uplinks WHERE url_hash = ?", {hash})) {
            if (std::ranges::count(routes, row[0].toString(), &Route::uplink) > 0)
                continue;
            index.run("DELETE FROM outbox WHERE uplink = ?2 AND file IN (SELECT file FROM outbox WHERE uplink = ?1)",
                      {uplink, row[0]});
            index.run("UPDATE outbox SET uplink = ? WHERE uplink = ?", {uplink, row[0]});
            index.run("UPDATE OR IGNORE copies SET uplink = ? WHERE uplink = ?", {uplink, row[0]});
        }
        index.run("INSERT OR REPLACE INTO uplinks VALUES (?, ?)", {uplink, hash});
        index.run("UPDATE outbox SET parked = '' WHERE uplink = ? AND parked > ''", {uplink});
    });
}

bool followRoutes(Database& index, const std::vector<Route>& routes, qint64 archiveTime) {
    QStringList missing;
    for (const Route& route : routes)
        missing << route.uplink;
    const Database::Rows before = index.run("SELECT uplink FROM routes");
    for (const auto& row : before) {
        if (missing.removeOne(row[0].toString()))
            continue;
        // The removed uplink's files may be long overdue. Retention treats them as found now, and so gives notice.
        index.run("UPDATE files SET found_ms = ? WHERE id IN (SELECT file FROM outbox WHERE uplink = ?)",
                  {archiveTime, row[0]});
        index.run("DELETE FROM routes WHERE uplink = ?", {row[0]});
    }
    for (const QString& uplink : std::as_const(missing))
        index.run("INSERT INTO routes VALUES (?)", {uplink});
    return !missing.isEmpty() && before.size() + missing.size() > routes.size();
}

Summary summary(Store& store, const QString& uplink, int mostNext) {
    Summary summary;
    store.index.use([&](Database& index) {
        for (const auto& row : index.run("SELECT " WATCHPOST_FILE_COLUMNS " FROM outbox JOIN files ON files.id = file"
                                         " WHERE uplink = ? AND parked = '' ORDER BY rank, file LIMIT ?",
                                         {uplink, mostNext}))
            summary.next.push_back(fileOf(row));
        for (const auto& row : index.run("SELECT parked, files FROM backlog WHERE uplink = ?", {uplink}))
            (row[0].toBool() ? summary.parked : summary.waiting) = row[1].toLongLong();
        if (summary.parked > 0)
            summary.parkedReason =
                index.run("SELECT max(parked) FROM outbox WHERE uplink = ?", {uplink})[0][0].toString();
    });
    return summary;
}

std::optional<StoredFile> nextParked(Store& store, const QString& uplink) {
    const auto rows = store.index.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM outbox JOIN files ON files.id = file"
                                        " WHERE uplink = ? AND parked > '' ORDER BY rank, file LIMIT 1",
                                        {uplink});
    return rows.empty() ? std::nullopt : std::optional(fileOf(rows.front()));
}

// Files are matched by path, because an index that has been made anew gives the same ids to other files.
#define WATCHPOST_THAT_ROW " WHERE file = (SELECT id FROM files WHERE path = ?) AND uplink = ?"

void markSent(Store& store, const QString& uplink, const StoredFile& file) {
    store.index.query("DELETE FROM outbox" WATCHPOST_THAT_ROW, {file.path, uplink});
}

void defer(Store& store, const QString& uplink, const StoredFile& file) {
    store.index.query("UPDATE outbox SET rank = rank + 1" WATCHPOST_THAT_ROW, {file.path, uplink});
}

void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason) {
    // Each refusal puts it behind every kind of file that has been refused less often.
    store.index.query("UPDATE outbox SET parked = ?, rank = rank + ?" WATCHPOST_THAT_ROW,
                      {reason, 3 * ranksPerKind, file.path, uplink});
}

} // namespace watchpost::outbox
