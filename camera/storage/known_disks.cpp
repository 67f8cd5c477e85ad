#include "camera/storage/known_disks.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/storage/room.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>
#include <QStorageInfo>

namespace watchpost {
namespace {

constexpr const char* afreshFile = "/start-afresh";

/// Of the disk that the path is on, or would be made on.
QString mountPointOf(const QString& path) {
    const QStorageInfo disk(nearestExisting(path));
    return disk.device().isEmpty() ? "/" : disk.rootPath(); // A chroot's own root is in no list of mounts.
}

/// A folder that has been moved to yet another disk is not missing. One that shows the disk beneath its own is.
bool lacksItsDisk(const QString& path, const QString& knownMountPoint) {
    const QString mountPoint = mountPointOf(path);
    const bool beneath = mountPoint == "/" || knownMountPoint.startsWith(mountPoint + '/');
    return mountPoint != knownMountPoint && (beneath || !QFileInfo::exists(path));
}

} // namespace

void KnownDisks::askToStartAfresh(const QString& dataFolder) { writeAtomically(dataFolder + afreshFile, {}); }

QString KnownDisks::notePath() const {
    const QString chosen = qEnvironmentVariable("XDG_STATE_HOME");
    const QByteArray hash = QCryptographicHash::hash(dataFolder_.toUtf8(), QCryptographicHash::Sha256);
    return (chosen.isEmpty() ? QDir::homePath() + "/.local/state" : chosen) + "/watchpost/disks-" +
           hash.toHex().left(16) + ".json";
}

void KnownDisks::readNote() {
    const QJsonObject known = readJsonIfThere(notePath()).value_or(QJsonObject())["mount_points"].toObject();
    for (const QString& folder : known.keys())
        mountPoints_[folder] = known[folder].toString();
    noteRead_ = true;
}

void KnownDisks::writeNote() const {
    QJsonObject known;
    for (const auto& [folder, mountPoint] : mountPoints_)
        known[folder] = mountPoint;
    const QJsonObject note{{"version", 1}, {"data_folder", dataFolder_}, {"mount_points", known}};
    try {
        writeAtomically(notePath(), QJsonDocument(note).toJson());
    } catch (const Fault& fault) { // A user with no home can still record, and is guarded until the next start.
        qWarning("watchpost: cannot remember which disk holds the recordings: %s", fault.what());
    }
}

void KnownDisks::review() {
    if (!noteRead_)
        readNote();
    const std::map<QString, QString> before = mountPoints_;
    const auto pathOf = [this](const QString& folder) { return QDir::cleanPath(dataFolder_ + '/' + folder); };
    if (QFile::remove(dataFolder_ + afreshFile))
        mountPoints_.clear();

    missing_.clear();
    for (const auto& [folder, mountPoint] : mountPoints_) {
        if (lacksItsDisk(pathOf(folder), mountPoint))
            missing_[folder] =
                QString("the disk of %1 is not mounted at %2, and Watchpost waits for it; to record "
                        "without it, press “Start afresh” in the window, or run watchpost --start-afresh")
                    .arg(pathOf(folder), mountPoint);
    }
    QStringList folders{"", "cameras"};
    for (const QString& name : QDir(pathOf("cameras")).entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        folders << "cameras/" + name;
    for (const QString& folder : std::as_const(folders)) {
        if (!whyMissing(folder).isEmpty())
            continue;
        // Reading the list of mounts is slow, and needless for a plain folder on the disk of the one above it.
        const QString path = pathOf(folder);
        const bool mayHaveOwnDisk = !folder.contains('/') || QFileInfo(path).isSymLink() ||
                                    Room::of(path).device != Room::of(pathOf("cameras")).device;
        const QString mountPoint = mayHaveOwnDisk ? mountPointOf(path) : QString();
        if (mayHaveOwnDisk && mountPoint != (folder.isEmpty() ? "/" : mountPointOf(QFileInfo(path).path())))
            mountPoints_[folder] = mountPoint;
        else
            mountPoints_.erase(folder);
    }
    if (mountPoints_ != before)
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
