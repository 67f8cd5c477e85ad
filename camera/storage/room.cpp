#include "camera/storage/room.h"

#include "camera/base/files.h"
#include "camera/model/deletion.h"

#include <QFileInfo>

#include <sys/stat.h>
#include <sys/statvfs.h>

namespace watchpost {
namespace {

constexpr qint64 asGoodAsNoBytes = 1'000'000;
/// The index alone needs three inodes.
constexpr qint64 asGoodAsNoInodes = 4;

} // namespace

QString nearestExisting(QString path) {
    while (!QFileInfo::exists(path) && path != QFileInfo(path).path())
        path = QFileInfo(path).path();
    return path;
}

Room Room::of(const QString& path) {
    if (roomSeam)
        return roomSeam(path);
    const QByteArray name = QFile::encodeName(nearestExisting(path));
    struct stat entry{};
    struct statvfs disk{};
    if (stat(name.constData(), &entry) != 0 || statvfs(name.constData(), &disk) != 0)
        throwDiskFault("cannot measure " + path);
    return {path,
            entry.st_dev,
            static_cast<qint64>(disk.f_blocks * disk.f_frsize),
            static_cast<qint64>(disk.f_bavail * disk.f_frsize),
            static_cast<qint64>(disk.f_files),
            static_cast<qint64>(disk.f_favail)};
}

qint64 Room::bytesForRecording() const { return std::clamp<qint64>(bytes / 16, 2 * asGoodAsNoBytes, 256'000'000); }

qint64 Room::inodesForRecording() const { return std::min<qint64>(inodes / 4, 1000); }

bool Room::isFull() const { return freeBytes < asGoodAsNoBytes || (inodes > 0 && freeInodes < asGoodAsNoInodes); }

QString Room::whyFull() const {
    return freeBytes < asGoodAsNoBytes ? "the disk is full, or nearly: " + formatSize(freeBytes) + " free"
                                       : "the disk has room left, but no inodes for new files";
}

} // namespace watchpost
