#include "camera/base/files.h"

#include "camera/base/fault.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QSaveFile>

#include <QCryptographicHash>
#include <fcntl.h>
#include <sys/stat.h>

namespace watchpost {

void throwDiskFault(const QString& what) { throw Fault(Fault::Step::Disk, what + ": " + qt_error_string()); }

bool leadsTo(const QString& path, const Descriptor& opened) {
    struct stat named{};
    struct stat held{};
    return stat(QFile::encodeName(path).constData(), &named) == 0 && fstat(opened.get(), &held) == 0 &&
           named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

void makeFolderOf(const QString& path) {
    const QString folder = QFileInfo(path).absolutePath();
    if (!QDir().mkpath(folder))
        throwDiskFault("cannot make the folder " + folder);
}

bool trySyncFolderOf(const QString& path) {
    const Descriptor folder(open(QFile::encodeName(QFileInfo(path).path()).constData(), O_RDONLY | O_CLOEXEC));
    // A folder that may be written but not read cannot be synced, and some file systems sync no folder.
    return folder.valid() ? fsync(folder.get()) == 0 || errno == EINVAL : errno == EACCES;
}

void syncFolderOf(const QString& path) {
    if (!trySyncFolderOf(path))
        throwDiskFault("cannot write the folder of " + path);
}

void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers) {
    makeFolderOf(path);
    QSaveFile file(path);
    const bool opened = file.open(QIODevice::WriteOnly) &&
                        (readers == Readers::Usual || file.setPermissions(QFile::ReadOwner | QFile::WriteOwner));
    if (!opened || file.write(bytes) != bytes.size() || !file.flush())
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    if (fdatasync(file.handle()) != 0) // QSaveFile syncs too, but ignores a failure.
        throwDiskFault("cannot write " + path);
    if (!file.commit())
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    syncFolderOf(QFileInfo(path).canonicalFilePath());
}

bool isGone(const QString& path) { return access(QFile::encodeName(path).constData(), F_OK) != 0 && errno == ENOENT; }

std::optional<QJsonObject> readJsonIfThere(const QString& path) {
    if (isGone(path))
        return std::nullopt;
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).object() : QJsonObject();
}

QString unusedPath(const QString& path) {
    const QFileInfo wanted(path);
    QString unused = path;
    for (int number = 2; QFileInfo::exists(unused); ++number)
        unused =
            wanted.path() + '/' + wanted.completeBaseName() + '_' + QString::number(number) + '.' + wanted.suffix();
    return unused;
}

QString stateFileOf(const QString& kind, const QString& subject) {
    const QString chosen = qEnvironmentVariable("XDG_STATE_HOME");
    const QByteArray hash = QCryptographicHash::hash(subject.toUtf8(), QCryptographicHash::Sha256);
    return (chosen.isEmpty() ? QDir::homePath() + "/.local/state" : chosen) + "/watchpost/" + kind + '-' +
           hash.toHex().left(16) + ".json";
}

bool writeStateOrWarn(const QString& path, const QJsonObject& state, const char* what) {
    try {
        writeAtomically(path, QJsonDocument(state).toJson());
        return true;
    } catch (const Fault& fault) {
        qWarning("watchpost: cannot remember %s: %s", what, fault.what());
        return false;
    }
}

} // namespace watchpost
