#include "camera/storage/known_disks.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/room.h"

#include <QDir>
#include <QStorageInfo>

#include <sys/statvfs.h>

namespace watchpost {
namespace {

constexpr const char* afreshFile = "/start-afresh";

/// Identifies the disk that the path is on, or would be made on.
QString mountPointOf(const QString& path) {
    if (mountSeam)
        return mountSeam(path);
    const QStorageInfo disk(nearestExisting(path));
    return disk.device().isEmpty() ? "/" : disk.rootPath(); // A chroot's own root is in no list of mounts.
}

QString identityOf(const QString& path) {
    struct statvfs disk{};
    statvfs(QFile::encodeName(nearestExisting(path)).constData(), &disk);
    return QString::number(disk.f_fsid, 16);
}

} // namespace

/// A folder that has been moved to yet another disk is not missing. A folder is missing if it shows the disk that lies
/// beneath its own mount point.
bool KnownDisks::isMissing(const QString& path, const Disk& known) {
    const QString mountPoint = mountPointOf(path);
    // A service or a container gets its folder as a mount of its own, whichever disk lies behind the mount.
    if (mountPoint == known.mountPoint)
        return identityOf(path) != known.identity && QDir(path).isEmpty();
    return mountPoint == "/" || known.mountPoint.startsWith(mountPoint + '/') || !QFileInfo::exists(path);
}

void KnownDisks::askToStartAfresh(const QString& dataFolder) { writeAtomically(dataFolder + afreshFile, {}); }

QString KnownDisks::notePath() const { return stateFileOf("disks", dataFolder_); }

void KnownDisks::readNote() {
    const QJsonObject known = readJsonIfThere(notePath()).value_or(QJsonObject())["disks"].toObject();
    for (const QString& folder : known.keys())
        disks_[folder] = {known[folder]["mount_point"].toString(), known[folder]["identity"].toString()};
    noteRead_ = true;
}

void KnownDisks::writeNote() const {
    QJsonObject known;
    for (const auto& [folder, disk] : disks_)
        known[folder] = QJsonObject{{"mount_point", disk.mountPoint}, {"identity", disk.identity}};
    const QJsonObject note{{"version", 1}, {"data_folder", dataFolder_}, {"disks", known}};
    writeStateOrWarn(notePath(), note, "which disk holds the recordings");
}

void KnownDisks::review() {
    if (!noteRead_)
        readNote();
    const std::map<QString, Disk> before = disks_;
    const auto pathOf = [this](const QString& folder) { return QDir::cleanPath(dataFolder_ + '/' + folder); };
    if (QFile::remove(dataFolder_ + afreshFile))
        disks_.clear();

    missing_.clear();
    for (const auto& [folder, disk] : disks_) {
        if (isMissing(pathOf(folder), disk))
            missing_[folder] =
                QString("the disk of %1 is not mounted at %2, and Watchpost waits for it; to record "
                        "without it, press “Start afresh” in the window, or run watchpost --start-afresh")
                    .arg(pathOf(folder), disk.mountPoint);
    }
    QStringList folders{"", "cameras"};
    for (const QString& name : QDir(pathOf("cameras")).entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        folders << "cameras/" + name;
    for (const QString& folder : std::as_const(folders)) {
        if (!whyMissing(folder).isEmpty())
            continue;
        // Reading the list of mounts is slow, and needless for a plain folder on the same disk as its parent.
        const QString path = pathOf(folder);
        const bool mayHaveOwnDisk = !folder.contains('/') || QFileInfo(path).isSymLink() ||
                                    Room::of(path).device != Room::of(pathOf("cameras")).device;
        const QString mountPoint = mayHaveOwnDisk ? mountPointOf(path) : QString();
        if (mayHaveOwnDisk && mountPoint != (folder.isEmpty() ? "/" : mountPointOf(QFileInfo(path).path())))
            disks_[folder] = {mountPoint, identityOf(path)};
        else
            disks_.erase(folder);
    }
    if (disks_ != before)
        writeNote();
}

QString KnownDisks::whyMissing(const QString& folder) const {
    for (const auto& [missing, why] : missing_) {
        if (missing.isEmpty() || folder == missing || folder.startsWith(missing + '/'))
            return why;
    }
    return {};
}

} // namespace watchpost
