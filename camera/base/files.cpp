#include "camera/base/files.h"

#include "camera/base/fault.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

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

void writeAtomically(const QString& path, const QByteArray& bytes, Readers readers) {
    makeFolderOf(path);
    QSaveFile file(path);
    const bool opened = file.open(QIODevice::WriteOnly) &&
                        (readers == Readers::Usual || file.setPermissions(QFile::ReadOwner | QFile::WriteOwner));
    if (!opened || file.write(bytes) != bytes.size() || !file.commit())
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
}

void copyAtomically(const QString& from, const QString& to, const std::stop_token& stop) {
    QFile source(from);
    QSaveFile copy(to);
    bool going = source.open(QIODevice::ReadOnly) && copy.open(QIODevice::WriteOnly);
    while (going && !source.atEnd() && !stop.stop_requested())
        going = copy.write(source.read(1 << 20)) > 0;
    if (!going || stop.stop_requested() || !copy.commit())
        throw Fault(Fault::Step::Stream,
                    "cannot copy to " + to + ": " +
                        (source.error() != QFile::NoError ? source.errorString() : copy.errorString()));
}

} // namespace watchpost
