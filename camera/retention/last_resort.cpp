#include "camera/retention/last_resort.h"

#include "camera/storage/fetched_files.h"
#include "camera/storage/protection.h"
#include "camera/storage/room.h"

#include <QDirIterator>

namespace watchpost {

void makeRoomForIndex(Store& store) {
    constexpr std::size_t mostErased = 8;
    if (!store.index.holdsFolder() || !Room::of(store.folder()).isFull())
        return;
    fetchedFiles::trimTo(store.folder(), 0);
    const std::scoped_lock lock(store.deleting);
    const protection::Cover cover(protection::read(store.folder()));
    const dev_t device = Room::of(store.folder()).device;
    std::map<std::pair<WallTime, QString>, StoredFile> oldest;
    for (QDirIterator entries(store.folder(), QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
         entries.hasNext();) {
        std::optional<StoredFile> file = StoredFile::recognise(entries.next().mid(store.folder().size() + 1));
        if (!file || file->start > wallTimeNow() - toMilliseconds(10min))
            continue;
        file->end = file->start + longestClip; // Only the index knows the file's real end.
        if (!cover.holds(*file))
            oldest[{file->start, file->path}] = *file;
        if (oldest.size() > mostErased)
            oldest.erase(std::prev(oldest.end()));
    }
    for (const auto& [order, file] : oldest) {
        const Room room = Room::of(store.pathOf(file));
        if (room.device != device || !room.isFull())
            continue;
        QFile::remove(store.pathOf(file));
        store.erasedForRoom.insert(file.path);
    }
}

} // namespace watchpost
