#include "camera/storage/reconcile.h"

#include "camera/fault.h"
#include "camera/settings/settings.h"
#include "camera/source/demuxer.h"

#include <QDirIterator>
#include <QSet>
#include <QtEndian>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

/// Smaller than any header and one frame.
constexpr qint64 onlyAHeader = 1200;

/// A crash may have come between two writes of one fragment.
void cutTornFragment(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite) || file.peek(8).mid(4) != "ftyp")
        return;
    qint64 whole = 0;
    for (qint64 at = 0; file.seek(at);) {
        const QByteArray header = file.read(8);
        const qint64 size = header.size() == 8 ? qFromBigEndian<quint32>(header.constData()) : 0;
        if (size < 8 || at + size > file.size())
            break;
        at += size;
        whole = header.endsWith("moof") ? whole : at;
    }
    // Only the tail of a crash is cut. Damage further in is left for a repair tool.
    if (whole > 0 && whole < file.size() && file.size() - whole < largestPart / 8)
        file.resize(whole);
}

/// Empty if it holds no frame.
std::optional<Milliseconds> lengthOf(const QString& path) {
    std::optional<Milliseconds> length;
    try {
        const auto input = openVideoFile(path);
        Demuxer demuxer(*input);
        while (const auto packet = demuxer.next()) {
            const double seconds =
                static_cast<double>(std::max<qint64>(packet->data->pts, 0)) * packet->track->secondsPerTick;
            length = std::max(length.value_or(1ms), Milliseconds(std::llround(seconds * 1000)));
        }
    } catch (const Fault&) {
        return std::nullopt;
    }
    return length;
}

/// Returns false for a clip that never got a frame, which it removes.
bool prepare(const Store& store, StoredFile& file) {
    if (file.kind != FileKind::Clip)
        return true;
    const QString path = store.pathOf(file);
    cutTornFragment(path);
    const auto length = lengthOf(path);
    file.end = file.start + length.value_or(0ms).count();
    return length || QFileInfo(path).size() > onlyAHeader || !QFile::remove(path);
}

/// Not merely out of reach.
bool isGone(const QString& path) { return access(QFile::encodeName(path).constData(), F_OK) != 0 && errno == ENOENT; }

bool isClaimed(const Store& store, const QString& path) {
    return std::ranges::count(store.claimed(), path, &StoredFile::path) > 0;
}

} // namespace

void removeIfEmpty(const QString& path) {
    if (QFileInfo(path).size() == 0)
        QFile::remove(path);
}

Reconciled reconcile(Store& store, const QStringList& cameraNames, const std::stop_token& stop) {
    QSet<QString> unseen;
    for (const auto& row : store.query("SELECT path FROM files"))
        unseen << row[0].toString();
    QHash<QString, QString> names;
    for (const QString& name : cameraNames)
        names[safeName(name)] = name;

    Reconciled result;
    for (const char* top : {"/cameras", "/demo"}) {
        for (QDirIterator walk(store.folder() + top, QDir::Files | QDir::NoSymLinks, QDirIterator::Subdirectories);
             walk.hasNext() && !stop.stop_requested();) {
            const QString path = walk.next().mid(store.folder().size() + 1);
            if (unseen.remove(path) || isClaimed(store, path))
                continue;
            // Claimed and indexed while we walked, it is not ours to touch.
            auto file = StoredFile::recognise(path);
            if (!file || !store.query("SELECT 1 FROM files WHERE path = ?", {path}).empty() || !prepare(store, *file))
                continue;
            file->camera = names.value(file->camera, file->camera);
            result.recovered.push_back(store.add(*file));
        }
    }
    for (const QString& path : std::as_const(unseen)) {
        if (!stop.stop_requested() && isGone(store.folder() + '/' + path)) {
            store.query("DELETE FROM files WHERE path = ?", {path});
            ++result.vanished;
        }
    }
    return result;
}

} // namespace watchpost
