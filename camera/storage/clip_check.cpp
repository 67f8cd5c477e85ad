#include "camera/storage/clip_check.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/base/randomness.h"
#include "camera/media/demuxer.h"
#include "camera/media/frame_rhythm.h"
#include "camera/storage/ledger.h"

#include <QFileInfo>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

constexpr int newestPerRound = 16;
constexpr int othersPerRound = 64;
/// Few files are measured, since each has to be read whole.
constexpr int mostMeasuredPerRound = 4;

/// Returns whether footage has been lost.
bool measureAgain(Store& store, StoredFile file) {
    const std::scoped_lock lock(store.deleting);
    if (isGone(store.pathOf(file))) {
        bool wasIndexed = false;
        store.index.transaction(
            [&](Database& index) { wasIndexed = ledger::forgetMissingFile(store, index, file.path); });
        return wasIndexed;
    }
    if (access(QFile::encodeName(store.pathOf(file)).constData(), R_OK) != 0)
        return false; // The file is out of reach, which says nothing of what it holds.
    file.bytes = QFileInfo(store.pathOf(file)).size();
    if (file.kind == FileKind::Clip)
        measureClip(store.pathOf(file), file);
    bool lostFootage = false;
    store.index.transaction([&](Database& index) { lostFootage = ledger::noteChangedFile(index, file); });
    return lostFootage;
}

} // namespace

bool measureClip(const QString& path, StoredFile& clip) {
    std::vector<WallTime> frames;
    qint64 lastLength = 0;
    try {
        const auto input = openVideoFile(path);
        Demuxer demuxer(*input);
        while (const auto packet = demuxer.next()) {
            if (!packet->track->video || (packet->data->flags & AV_PKT_FLAG_CORRUPT) != 0)
                continue;
            frames.push_back(std::llround(std::max(packet->stamp().value_or(0), 0.0) * 1000));
            lastLength =
                std::llround(static_cast<double>(packet->data->duration) * packet->track->secondsPerTick * 1000);
        }
    } catch (const Fault&) { // NOLINT(bugprone-empty-catch): the frames before the damage still count.
    }
    clip.holes.clear();
    qint64 reached = 0;
    for (const TimeRange& range : unbrokenRangesOf(frames)) {
        if (Milliseconds(range.from - reached) >= FrameRhythm::shortestHole)
            clip.holes.push_back({reached, range.from});
        reached = range.to;
    }
    // A long last frame is the pause of a slow camera. In a clip with holes, it may be one more hole.
    const bool isSlow = Milliseconds(lastLength) >= FrameRhythm::shortestHole && clip.holes.empty();
    clip.end = clip.start + reached + (isSlow ? lastLength : 0);
    return !frames.empty();
}

qint64 FileCheck::nextRound(Store& store) {
    const auto filesWhere = [&](const char* condition, const QVariantList& values) {
        const QByteArray sql = "SELECT " WATCHPOST_FILE_COLUMNS " FROM files " + QByteArray(condition);
        std::vector<StoredFile> files;
        for (const QVariantList& row : store.index.query(sql.constData(), values))
            files.push_back(fileOf(row));
        return files;
    };
    std::vector<StoredFile> doubtful;
    for (const QString& path : store.takeSuspects(mostMeasuredPerRound))
        std::ranges::copy(filesWhere("WHERE path = ?", {path}), std::back_inserter(doubtful));

    std::vector<StoredFile> sample = filesWhere("ORDER BY id DESC LIMIT ?", {newestPerRound});
    if (lastId_ < 0) // A station that is often restarted must not look at the same files each time.
        lastId_ = sample.empty() ? 0 : randomness().bounded(sample.front().id);
    const std::vector<StoredFile> others =
        filesWhere("WHERE id > ? ORDER BY id LIMIT ?", {lastId_.load(), othersPerRound});
    lastId_ = std::ssize(others) < othersPerRound ? 0 : others.back().id;
    sample.insert(sample.end(), others.begin(), others.end());
    for (const StoredFile& file : sample) {
        const QFileInfo onDisk(store.pathOf(file));
        if (std::ranges::count(doubtful, file.id, &StoredFile::id) > 0 ||
            (onDisk.exists() && onDisk.size() == file.bytes))
            continue;
        if (!onDisk.exists() || doubtful.size() < mostMeasuredPerRound)
            doubtful.push_back(file);
        else
            store.suspect(store.pathOf(file));
    }
    return std::ranges::count_if(doubtful, [&](const StoredFile& file) {
        return !store.index.diskIsMissing(file.path) && measureAgain(store, file);
    });
}

} // namespace watchpost
