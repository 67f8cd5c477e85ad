#include "camera/storage/outbox.h"

#include <algorithm>

namespace watchpost::outbox {
namespace {

/// Files of a lower rank are sent first, and each failure adds one. So this is how often a file may fail before files
/// of the next kind overtake it.
constexpr int ranksPerKind = 3;
/// A file that is sent late, or again, lets new files of every kind go first.
constexpr int rankOfOldFile = ranksPerKind * (static_cast<int>(FileKind::Clip) + 1);

} // namespace

void enqueue(Database& index, const StoredFile& file, const std::vector<Route>& routes) {
    for (const Route& route : routes) {
        if (route.demo == file.demo() && (route.takesClips || file.kind != FileKind::Clip))
            index.run("INSERT INTO outbox (file, uplink, rank) VALUES (?, ?, ?)",
                      {file.id, route.uplink, ranksPerKind * static_cast<int>(file.kind)});
    }
}

void sendAgain(Store& store, const QString& uplink, const QString& path) {
    store.index.query("INSERT OR IGNORE INTO outbox (file, uplink, rank) SELECT id, ?, ? FROM files WHERE path = ?",
                      {uplink, rankOfOldFile, path});
}

void unpark(Store& store, const QString& uplink) {
    store.index.query("UPDATE outbox SET parked = '' WHERE uplink = ? AND parked > ''", {uplink});
}

void followRoutes(Database& index, const std::vector<Route>& routes, qint64 archiveTime) {
    std::vector<Route> added = routes;
    QStringList removed;
    for (const auto& row : index.run("SELECT uplink FROM routes")) {
        if (std::erase_if(added, [&](const Route& route) { return route.uplink == row[0].toString(); }) == 0)
            removed << row[0].toString();
    }
    if (added.empty() && removed.empty())
        return;
    index.transaction([&] {
        for (const Route& route : added) {
            index.run("INSERT INTO routes VALUES (?)", {route.uplink});
            for (const QString& earlier : std::as_const(removed))
                index.run("INSERT OR IGNORE INTO outbox (file, uplink, rank) SELECT file, ?, rank FROM outbox"
                          " JOIN files ON files.id = file WHERE uplink = ? AND (path LIKE 'demo/%') = ?"
                          " AND (? OR kind != ?)",
                          {route.uplink, earlier, route.demo, route.takesClips, static_cast<int>(FileKind::Clip)});
        }
        for (const QString& uplink : std::as_const(removed)) {
            index.run("DELETE FROM routes WHERE uplink = ?", {uplink});
            // Files that no remaining uplink waits for may be long overdue. Retention treats them as found now, and so
            // gives notice.
            index.run(
                "UPDATE files SET found_ms = ? WHERE id IN (SELECT file FROM outbox WHERE uplink = ?) AND NOT waiting",
                {archiveTime, uplink});
        }
    });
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
#define WATCHPOST_WHERE_PATH_AND_UPLINK " WHERE file = (SELECT id FROM files WHERE path = ?) AND uplink = ?"

void markSent(Store& store, const QString& uplink, const StoredFile& file) {
    store.index.query("DELETE FROM outbox" WATCHPOST_WHERE_PATH_AND_UPLINK, {file.path, uplink});
}

void defer(Store& store, const QString& uplink, const StoredFile& file) {
    store.index.query("UPDATE outbox SET rank = rank + 1" WATCHPOST_WHERE_PATH_AND_UPLINK, {file.path, uplink});
}

void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason) {
    // Each refusal puts the file behind every kind of file that has been refused less often.
    store.index.query("UPDATE outbox SET parked = ?, rank = rank + ?" WATCHPOST_WHERE_PATH_AND_UPLINK,
                      {reason, rankOfOldFile, file.path, uplink});
}

} // namespace watchpost::outbox
