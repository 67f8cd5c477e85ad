#include "camera/storage/copy_cache.h"

#include "camera/base/deletion.h"
#include "camera/base/files.h"
#include "camera/storage/remote_folder.h"
#include "camera/storage/room.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QSaveFile>

namespace watchpost {

namespace {

QFileInfoList newestFirst(const QString& dataFolder) {
    return QDir(dataFolder + "/.fetched").entryInfoList(QDir::Files, QDir::Time);
}

void makeRoomInCache(const QString& dataFolder, qint64 bytes) {
    constexpr qsizetype mostFiles = 5000;
    const QFileInfoList files = newestFirst(dataFolder);
    qint64 total = bytes;
    for (qsizetype index = 0; index < files.size(); ++index) {
        total += files[index].size();
        // A file with a second suffix is still being fetched, unless a crash has left it.
        const bool isComing = files[index].completeSuffix().contains('.') &&
                              files[index].lastModified() > QDateTime::currentDateTime().addSecs(-60);
        if ((total > CopyCache::mostBytes || index >= mostFiles) && !isComing)
            QFile::remove(files[index].filePath());
    }
    if (const Room room = Room::of(dataFolder); room.freeBytes - bytes < room.bytesForRecording())
        throw Fault(Fault::Step::Disk, "the disk has no room to fetch a clip of " + formatSize(bytes));
}

} // namespace

QString CopyCache::pathOf(const QString& dataFolder, const QString& pathInFolder) {
    const QByteArray hash =
        QCryptographicHash::hash(pathInFolder.toUtf8(), QCryptographicHash::Sha256).toHex().left(32);
    return dataFolder + "/.fetched/" + hash + '.' + pathInFolder.section('.', -1);
}

qint64 CopyCache::bytesIn(const QString& dataFolder) {
    qint64 bytes = 0;
    for (const QFileInfo& file : newestFirst(dataFolder))
        bytes += file.size();
    return bytes;
}

QString CopyCache::fetch(const Copy& copy, const Progress& progress, const std::stop_token& stop) const {
    const QString path = pathOf(dataFolder, copy.file.path);
    if (QFileInfo::exists(path))
        return path;
    const auto uplink = std::ranges::find(uplinks, copy.uplink, &UplinkSettings::name);
    if (uplink == uplinks.end())
        throw Fault(Fault::Step::Path, "it is on the uplink " + copy.uplink + ", which is not in the configuration");
    makeRoomInCache(dataFolder, copy.file.bytes);
    makeFolderOf(path);
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    const bool mayHaveGrown = copy.file.kind == FileKind::LivePart;
    const bool isThere = RemoteFolder(*uplink, stop).get(copy.remotePath(), [&](QByteArrayView bytes) {
        if (file.pos() + bytes.size() > (mayHaveGrown ? mostBytes : copy.file.bytes))
            throw CopyMissing(copy.uplink);
        file.write(bytes.data(), bytes.size());
        *progress = std::min(static_cast<double>(file.pos()) / static_cast<double>(copy.file.bytes), 1.0);
    });
    if (!isThere || (file.pos() < copy.file.bytes && file.error() == QFile::NoError)) {
        if (store)
            copies::setState(*store, copy, Copy::State::Missing);
        throw CopyMissing(copy.uplink);
    }
    if (!file.commit())
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    if (store)
        store->cachedBytes = bytesIn(dataFolder);
    return path;
}

} // namespace watchpost
