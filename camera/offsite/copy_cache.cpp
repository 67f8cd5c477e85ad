#include "camera/offsite/copy_cache.h"

#include "camera/base/files.h"
#include "camera/model/deletion.h"
#include "camera/net/http.h"
#include "camera/offsite/remote_folder.h"
#include "camera/storage/fetched_files.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/room.h"

#include <QFileInfo>
#include <QSaveFile>

namespace watchpost {
namespace {

void makeRoomToFetch(const CopyCache& cache, qint64 bytes) {
    fetchedFiles::trimTo(cache.dataFolder, fetchedFiles::mostBytes - bytes);
    const auto shortfall = [&] {
        const Room room = Room::of(cache.dataFolder);
        return room.bytesForRecording() + bytes - room.freeBytes;
    };
    cache.giveWay(shortfall());
    if (shortfall() > 0)
        throw Fault(Fault::Step::Disk, "the disk has no room to fetch a clip of " + formatSize(bytes));
}

/// The ledger says at once what a viewer has seen, and the uplink's worker asks again soon.
[[noreturn]] void failForMissing(const CopyCache& cache, const Copy& copy) {
    if (cache.store) {
        copies::noteAbsent(*cache.store, copy, 10s, false);
        copies::doubtNeighbours(*cache.store, copy);
    }
    throw CopyMissing("the uplink " + cache.nameOfUplink(copy.uplink) + " no longer has it");
}

void download(const CopyCache& cache, const Copy& copy, const QString& path, const Progress& progress,
              const std::stop_token& stop) {
    const auto uplink = std::ranges::find(cache.uplinks, copy.uplink, &UplinkSettings::id);
    if (uplink == cache.uplinks.end())
        throw Fault(Fault::Step::Path, "it is on the uplink " + copy.uplink + ", which is not in the configuration");
    makeRoomToFetch(cache, copy.file.bytes);
    makeFolderOf(path);
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly))
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    const qint64 mostBytes = copy.file.kind == FileKind::LivePart ? fetchedFiles::mostBytes : copy.file.bytes;
    RemoteFolder server(*uplink, stop);
    server.readLimit = {infoOf(Limit::Fetch).scope, cache.limit};
    Presence presence = Presence::There;
    // The function returns false if the server sends another size than the copy's.
    const auto fetchVersion = [&](const QString& version) {
        file.seek(0);
        try {
            presence = server.get(
                copy.remotePath(),
                [&](QByteArrayView bytes) {
                    if (file.pos() + bytes.size() > mostBytes)
                        throw EnoughCame();
                    file.write(bytes.data(), bytes.size());
                    *progress = std::min(static_cast<double>(file.pos()) / static_cast<double>(copy.file.bytes), 1.0);
                },
                version);
        } catch (const EnoughCame&) {
            return false;
        }
        return presence != Presence::There || file.pos() >= copy.file.bytes || file.error() != QFile::NoError;
    };
    if (!fetchVersion({})) {
        const QString buried = server.versionOfSize(copy.remotePath(), copy.file.bytes);
        if (buried.isEmpty() || !fetchVersion(buried))
            failForMissing(cache, copy);
    }
    if (presence == Presence::Denied || presence == Presence::Untold) {
        if (cache.store && copy.state == Copy::State::Checked)
            copies::setState(*cache.store, copy, Copy::State::Unchecked);
        throw CopyMissing("the uplink " + uplink->name +
                          " does not give it out: it is gone, or this login may not read it");
    }
    if (presence == Presence::Absent)
        failForMissing(cache, copy);
    if (!file.commit())
        throw Fault(Fault::Step::Disk, "cannot write " + path + ": " + file.errorString());
    if (cache.store)
        cache.store->cachedBytes = fetchedFiles::bytesIn(cache.dataFolder);
}

} // namespace

QString CopyCache::fetch(const Copy& copy, const Progress& progress, const std::stop_token& stop) const {
    const QString path = fetchedFiles::pathOf(dataFolder, copy.file.path);
    if (QFileInfo::exists(path))
        return path;
    std::vector<Copy> sources = LedgerReader(dataFolder).copiesOfFile(copy.file.path);
    std::erase_if(sources, [&](const Copy& one) { return one.uplink == copy.uplink; });
    sources.insert(sources.begin(), copy);
    std::exception_ptr error;
    for (const Copy& source : sources) {
        try {
            download(*this, source, path, progress, stop);
            return path;
        } catch (const Stopped&) {
            throw;
        } catch (const CopyMissing&) { // An uplink that could not be asked may still have the file.
            error = error ? error : std::current_exception();
        } catch (const std::runtime_error&) {
            error = std::current_exception();
        }
    }
    std::rethrow_exception(error);
}

QString CopyCache::nameOfUplink(const QString& id) const {
    const auto uplink = std::ranges::find(uplinks, id, &UplinkSettings::id);
    return uplink != uplinks.end() ? uplink->name : id;
}

void CopyCache::giveWay(qint64 bytes) const {
    if (bytes <= 0)
        return;
    fetchedFiles::trimTo(dataFolder, fetchedFiles::bytesIn(dataFolder) - bytes);
    if (store)
        store->cachedBytes = fetchedFiles::bytesIn(dataFolder);
}

} // namespace watchpost
