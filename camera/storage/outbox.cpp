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
    store.withIndex([&](Database& index) {
        index.transaction([&] {
            for (const auto& row : index.run("SELECT name FROM uplinks WHERE url_hash = ?", {hash})) {
                if (std::ranges::count(routes, row[0].toString(), &Route::uplink) == 0)
                    index.run("UPDATE OR REPLACE outbox SET uplink = ? WHERE uplink = ?", {uplink, row[0]});
            }
            index.run("INSERT OR REPLACE INTO uplinks VALUES (?, ?)", {uplink, hash});
            index.run("UPDATE outbox SET parked = '' WHERE uplink = ? AND parked != ''", {uplink});
        });
    });
}

Summary summary(Store& store, const QString& uplink) {
    Summary summary;
    store.withIndex([&](Database& index) {
        const auto next = index.run("SELECT " WATCHPOST_FILE_COLUMNS " FROM outbox JOIN files ON files.id = file"
                                    " WHERE uplink = ? AND parked = '' ORDER BY rank, file LIMIT 1",
                                    {uplink});
        if (!next.empty())
            summary.next = fileOf(next[0]);
        for (const auto& row : index.run("SELECT parked, count(*) FROM outbox WHERE uplink = ? GROUP BY 1", {uplink})) {
            (row[0].toString().isEmpty() ? summary.waiting : summary.parked) += row[1].toLongLong();
            summary.parkedReason = row[0].toString();
        }
    });
    return summary;
}

void markSent(Store& store, const QString& uplink, const StoredFile& file) {
    store.query("DELETE FROM outbox WHERE file = ? AND uplink = ?", {file.id, uplink});
}

void defer(Store& store, const QString& uplink, const StoredFile& file) {
    store.query("UPDATE outbox SET rank = rank + 1 WHERE file = ? AND uplink = ?", {file.id, uplink});
}

void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason) {
    store.query("UPDATE outbox SET parked = ? WHERE file = ? AND uplink = ?", {reason, file.id, uplink});
}

} // namespace watchpost::outbox
