#include "camera/storage/retention.h"

#include "camera/storage/files.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace watchpost {
namespace {

constexpr int mostAtOnce = 200;
constexpr double gigabyte = 1e9;
constexpr WallTime day = 86'400'000;
/// When others have filled the disk, deleting each recording as it is made would help nobody.
constexpr WallTime sparedForFreeSpace = 600'000;

void erase(Store& store, const StoredFile& file) {
    const QString path = store.pathOf(file);
    if (unlink(QFile::encodeName(path).constData()) != 0 && errno != ENOENT)
        throwDiskFault("cannot delete " + path);
    store.query("DELETE FROM files WHERE id = ?", {file.id});
    if (file.start < wallTimeNow() - (2 * day)) // A recorder may be about to write into a newer day's folder.
        QDir().rmdir(QFileInfo(path).path());
}

std::vector<StoredFile> oldest(Store& store, bool waiting) {
    QJsonArray uplinks;
    for (const Route& route : store.routes())
        uplinks << route.uplink;
    std::vector<StoredFile> files;
    for (const auto& row :
         store.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE ? = EXISTS (SELECT 1 FROM outbox WHERE"
                     " file = files.id AND +uplink IN (SELECT value FROM json_each(?))) ORDER BY start_ms LIMIT ?",
                     {waiting, QString(QJsonDocument(uplinks).toJson()), mostAtOnce}))
        files.push_back(fileOf(row));
    return files;
}

} // namespace

Swept sweep(Store& store, const StorageSettings& limits, WallTime now, qint64 freeBytes) {
    Swept swept{.use = {store.query("SELECT coalesce(sum(bytes), 0) FROM files")[0][0].toLongLong(), freeBytes}};
    const WallTime expiry = limits.keepDays > 0 ? now - std::llround(limits.keepDays * day) : 0;
    store.query("DELETE FROM events WHERE end_ms < ?", {expiry});
    const auto overSize = [&] {
        return limits.mostGigabytes > 0 && static_cast<double>(swept.use.ours) > limits.mostGigabytes * gigabyte;
    };
    const auto lacksRoom = [&] { return static_cast<double>(swept.use.free) < limits.freeGigabytes * gigabyte; };

    for (const bool waiting : {false, true}) {
        if (swept.more || (waiting && !overSize() && !lacksRoom()))
            break;
        int erased = 0;
        for (const StoredFile& file : oldest(store, waiting)) {
            const bool expired = !waiting && file.end < expiry;
            const bool spared = file.end > now - sparedForFreeSpace;
            if (!expired && !overSize() && (!lacksRoom() || spared))
                continue;
            erase(store, file);
            swept.use = {swept.use.ours - file.bytes, swept.use.free + file.bytes};
            swept.more = ++erased == mostAtOnce;
            if (waiting)
                swept.unsent.push_back(file);
        }
    }
    return swept;
}

} // namespace watchpost
