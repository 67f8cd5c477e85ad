#include "camera/storage/retention.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace watchpost {
namespace {

constexpr int page = 200;
constexpr double gigabyte = 1e9;
constexpr WallTime day = 86'400'000;
/// When others have filled the disk, deleting each recording as it is made would help nobody.
constexpr WallTime sparedForFreeSpace = 600'000;

class Sweep {
public:
    Sweep(Store& store, const StorageSettings& limits, WallTime now, qint64 freeBytes)
        : store_(store), limits_(limits), now_(now),
          expiry_(limits.keepDays > 0 ? now - std::llround(limits.keepDays * day) : 0),
          swept_{.use = {store.query("SELECT coalesce(sum(bytes), 0) FROM files")[0][0].toLongLong(), freeBytes}} {}

    Swept run() {
        eraseOldest(false);
        if (!swept_.more && (overSize() || lacksRoom()))
            eraseOldest(true);
        // Only now is there room to write to the index.
        for (const qint64 id : erased_)
            store_.query("DELETE FROM files WHERE id = ?", {id});
        store_.query("DELETE FROM events WHERE end_ms < ?", {expiry_ > 0 ? expiry_ : now_ - eventsKeptWithNoLimit});
        return swept_;
    }

private:
    static constexpr WallTime eventsKeptWithNoLimit = 730 * day;

    [[nodiscard]] bool overSize() const {
        return limits_.mostGigabytes > 0 && static_cast<double>(swept_.use.ours) > limits_.mostGigabytes * gigabyte;
    }
    [[nodiscard]] bool lacksRoom() const {
        return static_cast<double>(swept_.use.free) < limits_.freeGigabytes * gigabyte;
    }

    [[nodiscard]] Database::Rows oldest(bool waiting, int skip) const {
        QJsonArray uplinks;
        for (const Route& route : store_.routes())
            uplinks << route.uplink;
        return store_.query(
            "SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE ? = EXISTS (SELECT 1 FROM outbox WHERE"
            " file = files.id AND +uplink IN (SELECT value FROM json_each(?))) ORDER BY start_ms LIMIT ? OFFSET ?",
            {waiting, QString(QJsonDocument(uplinks).toJson()), page, skip});
    }

    /// A file that cannot be deleted is stepped over, or it would stop retention for good.
    void eraseOldest(bool waiting) {
        for (int skip = 0; !swept_.more; skip += page) {
            const Database::Rows rows = oldest(waiting, skip);
            for (const QVariantList& row : rows) {
                const StoredFile file = fileOf(row);
                const bool expired = !waiting && file.end < expiry_;
                if (!expired && !overSize() && (!lacksRoom() || file.end > now_ - sparedForFreeSpace))
                    return;
                if (erase(file) && waiting)
                    swept_.unsent.push_back(file);
            }
            if (rows.size() < page)
                return;
            swept_.more = erased_.size() >= page;
        }
    }

    bool erase(const StoredFile& file) {
        const QString path = store_.pathOf(file);
        if (unlink(QFile::encodeName(path).constData()) != 0 && errno != ENOENT) {
            swept_.trouble = "cannot delete " + path + ": " + qt_error_string();
            return false;
        }
        erased_.push_back(file.id);
        swept_.use = {swept_.use.ours - file.bytes, swept_.use.free + file.bytes};
        if (file.start < now_ - (2 * day)) // A recorder may be about to write into a newer day's folder.
            QDir().rmdir(QFileInfo(path).path());
        return true;
    }

    Store& store_;
    const StorageSettings& limits_;
    WallTime now_;
    WallTime expiry_;
    Swept swept_;
    std::vector<qint64> erased_;
};

} // namespace

Swept sweep(Store& store, const StorageSettings& limits, WallTime now, qint64 freeBytes) {
    return Sweep(store, limits, now, freeBytes).run();
}

} // namespace watchpost
