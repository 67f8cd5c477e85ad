#include "camera/storage/index_place.h"

#include "camera/base/files.h"
#include "camera/storage/database.h"

#include <QFile>
#include <QJsonDocument>
#include <QRegularExpression>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

namespace watchpost {

namespace {

constexpr const char* placeNote = "/index-place.json";
constexpr const char* usualIndex = "/index.sqlite";

/// An automounted share lies on top of another mount at the same path, so the mount is found by its device.
QByteArray fileSystemOf(const QString& path) {
    struct stat entry{};
    QFile mounts("/proc/self/mountinfo");
    if (stat(QFile::encodeName(path + "/.").constData(), &entry) != 0 || !mounts.open(QIODevice::ReadOnly))
        return {};
    const QByteArray device = QByteArray::number(major(entry.st_dev)) + ':' + QByteArray::number(minor(entry.st_dev));
    for (const QByteArray& line : mounts.readAll().split('\n')) {
        const QByteArrayList fields = line.split(' ');
        if (fields.value(2) == device)
            return fields.value(fields.indexOf("-") + 1);
    }
    return {};
}

} // namespace

QString indexPathOf(const QString& dataFolder) {
    return readJsonIfThere(dataFolder + placeNote)
        .value_or(QJsonObject())
        .value("path")
        .toString(dataFolder + usualIndex);
}

bool isOnNetworkShare(const QString& path) {
    static const QByteArrayList shares{"nfs",  "nfs4",       "cifs",           "smb3",       "9p",
                                       "ceph", "fuse.sshfs", "fuse.glusterfs", "fuse.rclone"};
    return shares.contains(fileSystemOf(path));
}

void keepIndexApart(const QString& dataFolder) {
    const QString from = indexPathOf(dataFolder);
    const QString to = stateFileOf("index", dataFolder).replace(QRegularExpression("json$"), "sqlite");
    makeFolderOf(to);
    if (from == to)
        return;

    const auto remove = [](const QString& index) {
        for (const char* suffix : {"", "-wal", "-shm"})
            QFile::remove(index + suffix);
    };
    remove(to); // Until the note names `to`, a file there is only what a crash has left.
    const bool isThere = QFile::exists(from);
    if (isThere) {
        Database index(from);
        index.run("PRAGMA locking_mode = EXCLUSIVE"); // This mode reads the log without shared memory.
        index.run("VACUUM INTO ?", {to});
        const Descriptor copy(open(QFile::encodeName(to).constData(), O_RDONLY | O_CLOEXEC));
        if (fsync(copy.get()) != 0)
            throwDiskFault("cannot write " + to);
        syncFolderOf(to);
    }
    writeAtomically(dataFolder + placeNote, QJsonDocument({{"version", 1}, {"path", to}}).toJson());
    if (from == dataFolder + usualIndex) // An index anywhere else belongs to another user or machine.
        remove(from);
}

} // namespace watchpost
