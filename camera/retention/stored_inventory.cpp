#include "camera/retention/stored_inventory.h"

#include "camera/storage/protection.h"

#include <QDir>

namespace watchpost {

StoredInventory::StoredInventory(Store& store, const std::function<Room(const QString&)>& measure) : store_(store) {
    protectedRanges = protection::read(store.folder());
    stagedBytes = store.stagedBytes;
    openBytes = store.openBytes();
    diskIsMissing = !store.index.missingDisk().isEmpty();
    for (const char* name : {"/index.sqlite", "/index.sqlite-wal", "/index.sqlite-shm"})
        indexBytes += QFileInfo(store.folder() + name).size();
    disks.push_back(measure(store.folder()));
    // The demo's cameras can be made into real ones, so the newest file says which a camera is.
    for (const QVariantList& row : store.index.query(
             "SELECT camera, bytes, coalesce((SELECT path FROM files WHERE camera = totals.camera"
             " ORDER BY waiting DESC, end_ms + skew_ms DESC LIMIT 1), '') FROM camera_totals AS totals")) {
        const QString folder = row[2].toString().section('/', 0, 1);
        if (folder.isEmpty() || store.index.diskIsMissing(folder))
            continue;
        const QString name = folder.section('/', 1);
        const bool demo = folder.startsWith("demo/") && !QFileInfo::exists(store.folder() + "/cameras/" + name);
        const Room room = measure(store.folder() + '/' + folder);
        const auto place = std::ranges::find(disks, room.device, &Room::device) - disks.begin();
        if (place == std::ssize(disks))
            disks.push_back(room);
        cameras.push_back({row[0].toString(), name, demo, row[1].toLongLong(), static_cast<std::size_t>(place)});
    }
}

std::vector<StoredFile> StoredInventory::filesAfter(const QString& camera, bool waiting, const StoredFile* last,
                                                    int count) {
    std::vector<StoredFile> files;
    for (const QVariantList& row : store_.index.query(
             "SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE camera = ?1 AND waiting = ?2"
             " AND end_ms + skew_ms >= ?3 AND (end_ms + skew_ms > ?3 OR id > ?4) ORDER BY end_ms + skew_ms, id LIMIT "
             "?5",
             {camera, waiting, last ? last->made : std::numeric_limits<qint64>::min(), last ? last->id : 0, count}))
        files.push_back(fileOf(row));
    return files;
}

bool StoredInventory::erase(const StoredFile& file, ledger::Fate why) {
    const QString path = store_.pathOf(file);
    if (unlink(QFile::encodeName(path).constData()) != 0 && errno != ENOENT) {
        trouble = "cannot delete " + path + ": " + qt_error_string();
        return false;
    }
    erased_[file.path] = why;
    // A recorder may be about to write into the folder of a day that is near.
    if (std::abs(file.start - wallTimeNow()) > toMilliseconds(48h))
        QDir().rmdir(QFileInfo(path).path());
    return true;
}

void StoredInventory::protect(const std::vector<ProtectedRange>& ranges) {
    std::vector<ProtectedRange> all = protectedRanges;
    all.insert(all.end(), ranges.begin(), ranges.end());
    protection::save(store_.folder(), all);
    protectedRanges = std::move(all);
}

void StoredInventory::forgetErased() {
    if (!erased_.empty())
        store_.index.transaction([this](Database& index) {
            for (const auto& [path, why] : erased_)
                ledger::forgetFile(index, path, why);
        });
}

} // namespace watchpost
