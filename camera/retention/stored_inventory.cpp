#include "camera/retention/stored_inventory.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/net/http.h"
#include "camera/storage/copies.h"
#include "camera/storage/fetched_files.h"
#include "camera/storage/inventory_rows.h"
#include "camera/storage/protection.h"

#include <QDir>

namespace watchpost {

StoredInventory::StoredInventory(Store& store, const std::function<Room(const QString&)>& measure)
    : store_(store), deleting_(store.deleting) {
    protectedRanges = protection::current(store);
    stagedBytes = store.stagedBytes;
    if (store.cachedBytes > 0) // Another process may have emptied the folder of fetched files.
        store.cachedBytes = fetchedFiles::bytesIn(store.folder());
    cachedBytes = store.cachedBytes;
    openBytes = store.openBytes();
    diskIsMissing = !store.index.missingDisk().isEmpty();
    for (const char* name : {"/index.sqlite", "/index.sqlite-wal", "/index.sqlite-shm"})
        indexBytes += QFileInfo(store.folder() + name).size();
    disks.push_back(measure(store.folder()));
    // The demo's cameras can be made into real cameras, so a recent file says whether a camera is the demo's.
    std::vector<inventoryRows::CameraTotal> totals;
    store.index.use([&](Database& index) { totals = inventoryRows::cameraTotals(index); });
    for (const inventoryRows::CameraTotal& total : totals) {
        const QString folder = total.recentPath.section('/', 0, 1);
        if (folder.isEmpty() || store.index.diskIsMissing(folder))
            continue;
        const QString name = folder.section('/', 1);
        const bool demo = folder.startsWith("demo/") && !QFileInfo::exists(store.folder() + "/cameras/" + name);
        const Room room = measure(store.folder() + '/' + folder);
        const auto place = std::ranges::find(disks, room.device, &Room::device) - disks.begin();
        if (place == std::ssize(disks))
            disks.push_back(room);
        cameras.push_back({total.camera, name, demo, total.bytes, static_cast<std::size_t>(place), total.hasCutFiles});
    }
}

std::vector<StoredFile> StoredInventory::filesAfter(const FileList& list, const StoredFile* last, int count) {
    const inventoryRows::Cursor after =
        last ? inventoryRows::Cursor{last->made, std::abs(last->id)} : inventoryRows::Cursor();
    const bool ofCopies = !list.uplink.isEmpty();
    std::vector<StoredFile> files;
    store_.index.use([&](Database& index) {
        files = ofCopies ? inventoryRows::copiesAfter(index, list.uplink, after, count)
                         : inventoryRows::filesAfter(index, list.camera, list.waiting, list.tier, after, count);
    });
    for (StoredFile& file : files) // The rules tell a copy from a file by the sign of its id.
        file.id = ofCopies ? -file.id : file.id;
    ++store_.steps;
    return files;
}

void StoredInventory::expire(const StoredFile& copy) {
    store_.index.use([&](Database& index) { inventoryRows::expireCopy(index, -copy.id); });
}

/// The clip goes only once its pieces are safe. After a crash, `settleCuts` leaves either the clip or its pieces.
std::optional<qint64> StoredInventory::replaceByPieces(const StoredFile& file, const RangeSet<TimeRange>& kept,
                                                       Tier tier, ledger::Fate why) {
    deleting_.unlock();
    const std::scoped_lock cutting(store_.cutting);
    std::optional<qint64> keptBytes;
    try {
        keptBytes = copyOut(store_, file, kept, tier, stopCutting);
    } catch (const Stopped&) {
        isInterrupted = true;
    } catch (const Fault&) { // NOLINT(bugprone-empty-catch): a clip that cannot be cut is kept whole.
    }
    deleting_.lock();
    isInterrupted |= protection::current(store_) != protectedRanges;
    const bool isReplaced = keptBytes && !isInterrupted && erase(file, why);
    settleCuts(store_);
    return isReplaced ? std::optional(file.bytes - *keptBytes) : std::nullopt;
}

qint64 StoredInventory::cutDown(const StoredFile& file, Tier tier, ledger::Fate why) {
    const TimeRange whole{file.start, std::max(file.end, file.start + 1)};
    RangeSet<TimeRange> kept;
    store_.index.use([&](Database& index) { kept = timesKeptIn(tier, index, file.camera, whole, rolls); });
    qint64 keptMs = 0;
    for (const TimeRange& range : kept)
        keptMs += range.length();
    if (kept.empty() && erase(file, why))
        return file.bytes;
    if (const bool isWorthCutting = keptMs <= whole.length() * 4 / 5; isWorthCutting && !kept.empty()) {
        isInterrupted |= stopCutting.stop_requested();
        const std::optional<qint64> freed = isInterrupted ? std::nullopt : replaceByPieces(file, kept, tier, why);
        if (freed || isInterrupted)
            return freed.value_or(0);
    }
    store_.index.use([&](Database& index) { inventoryRows::setTier(index, file.path, tier); });
    return 0;
}

bool StoredInventory::erase(const StoredFile& file, ledger::Fate why) {
    ++store_.steps;
    const QString path = store_.pathOf(file);
    if (isGone(path)) { // Somebody else was first, unless an earlier round has noted its reason.
        erased_[file.path] = ledger::fateOfMissingFile(store_, file.path);
        return true;
    }
    try {
        store_.index.use([&](Database& index) { ledger::noteDeletion(index, file.path, why); });
        if (file.kind == FileKind::Clip) // A power cut must not keep the deletion and lose its reason.
            ledger::sync(store_);
    } catch (const Fault&) { // A disk too full for the note needs the deletion most.
        if (why == ledger::Fate::NoRoom)
            store_.erasedForRoom.insert(file.path);
    }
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
    if (protectedRanges.size() + ranges.size() > ProtectedRange::most)
        throw BadRequest(QString("at most %1 ranges can be protected").arg(ProtectedRange::most));
    protection::add(store_, ranges);
    protectedRanges = protection::current(store_);
}

void StoredInventory::forgetErased() {
    if (!erased_.empty())
        store_.index.transaction([this](Database& index) {
            for (const auto& [path, why] : erased_)
                ledger::forgetFile(index, path, why);
        });
    std::erase_if(store_.erasedForRoom, [this](const QString& path) {
        return store_.index.query("SELECT 1 FROM files WHERE path = ?", {path}).empty();
    });
}

} // namespace watchpost
