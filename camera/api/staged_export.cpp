#include "camera/api/staged_export.h"

#include "camera/api/call.h"
#include "camera/base/files.h"
#include "camera/export/range_export.h"
#include "camera/storage/ledger_reader.h"

#include <QDir>
#include <QScopeGuard>
#include <QStorageInfo>

namespace watchpost {
namespace {

QString stagingFolderIn(const QString& dataFolder) { return dataFolder + "/.export"; }

/// Each clip's share of the range, with a margin for uneven bit rates and the keyframe before.
qint64 likelyBytesOf(const QString& dataFolder, const QString& cameraId, TimeRange range) {
    constexpr qint64 marginMs = 15'000;
    qint64 bytes = 0;
    for (const LedgerReader::ClipPart& part : LedgerReader(dataFolder).clipParts(cameraId, range)) {
        const qint64 wanted = std::min(part.range.to, range.to) - std::max(part.range.from, range.from) + marginMs;
        const qint64 whole = std::max<qint64>(part.range.to - part.clipStart, 1);
        bytes += QFileInfo(part.path).size() * std::min(wanted, whole) / whole;
    }
    return bytes;
}

} // namespace

void removeStagedExports(const QString& dataFolder) { QDir(stagingFolderIn(dataFolder)).removeRecursively(); }

StagedExport stageExport(const std::shared_ptr<Store>& store, const QString& cameraId, const Settings& settings,
                         ExportRequest request, const std::stop_token& stop) {
    const QString& folder = store->folder();
    store->index.check();
    const qint64 bytes = likelyBytesOf(folder, cameraId, request.range);
    if (bytes > 0 &&
        bytes > QStorageInfo(folder).bytesAvailable() - std::llround(settings.storage.freeGigabytes * 1e9 / 2))
        throw HttpError(
            507, "the station's disk has no room for this export; choose a shorter range, or use --export there");
    request.path = stagingFolderIn(folder) + '/' + request.path;
    store->borrowedBytes += bytes;
    const std::shared_ptr<QFile> file(new QFile(request.path), [store, bytes](QFile* closed) {
        delete closed;
        store->borrowedBytes -= bytes;
    });
    const auto tidy = qScopeGuard([&] { removeStagedExports(folder); });
    makeFolderOf(request.path);
    Exported exported = exportRange({folder, cameraId, settings.stationName()}, request, makeProgress(), stop);
    if (!file->open(QIODevice::ReadOnly))
        throw Fault(Fault::Step::Disk, "cannot read the export back: " + file->errorString());
    exported.path.clear();
    return {exported, file};
}

} // namespace watchpost
