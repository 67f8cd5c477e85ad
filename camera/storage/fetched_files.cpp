#include "camera/storage/fetched_files.h"

#include "camera/base/wall_clock.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>

namespace watchpost::fetchedFiles {
namespace {

QFileInfoList newestFirst(const QString& dataFolder) {
    return QDir(dataFolder + "/.fetched").entryInfoList(QDir::Files, QDir::Time);
}

} // namespace

QString pathOf(const QString& dataFolder, const QString& pathInFolder) {
    const QByteArray hash =
        QCryptographicHash::hash(pathInFolder.toUtf8(), QCryptographicHash::Sha256).toHex().left(32);
    return dataFolder + "/.fetched/" + hash + '.' + pathInFolder.section('.', -1);
}

qint64 bytesIn(const QString& dataFolder) {
    qint64 bytes = 0;
    for (const QFileInfo& file : newestFirst(dataFolder))
        bytes += file.size();
    return bytes;
}

void trimTo(const QString& dataFolder, qint64 bytes) {
    constexpr qsizetype mostFiles = 5000;
    const QFileInfoList files = newestFirst(dataFolder);
    qint64 total = 0;
    for (qsizetype index = 0; index < files.size(); ++index) {
        total += files[index].size();
        // A file with a second suffix is still being fetched, unless a crash has left it.
        const bool isComing = files[index].completeSuffix().contains('.') &&
                              Milliseconds(wallTimeNow() - files[index].lastModified().toMSecsSinceEpoch()) < 1min;
        if ((total > bytes || index >= mostFiles) && !isComing)
            QFile::remove(files[index].filePath());
    }
}

} // namespace watchpost::fetchedFiles
