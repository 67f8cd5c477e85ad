#include "camera/storage/reconcile.h"

#include "camera/base/files.h"
#include "camera/media/packet.h"
#include "camera/settings/settings.h"
#include "camera/storage/clip_check.h"
#include "camera/storage/clip_cut.h"
#include "camera/storage/ledger.h"

#include <QFileInfo>
#include <QSet>
#include <QtEndian>

#include <filesystem>
#include <unistd.h>

namespace watchpost {
namespace {

/// This size is smaller than any header with one frame.
constexpr qint64 onlyAHeader = 1200;
constexpr qsizetype rowsAtOnce = 500;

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

/// A clip that its writer has left may not be on the disk yet, and the index must not outlast it in a power cut.
void sync(const QString& path) {
    if (QFile file(path); file.open(QIODevice::ReadOnly))
        fdatasync(file.handle());
}

/// Removes a clip that never got a frame, or lost all in a power cut, and then returns false.
bool prepare(Store& store, StoredFile& file) {
    if (file.kind != FileKind::Clip)
        return true;
    const QString path = store.pathOf(file);
    cutTornFragment(path);
    if (measureClip(path, file) || QFileInfo(path).size() > onlyAHeader)
        return true;
    store.index.use([&file](Database& index) { ledger::forgetFootageOf(index, file); });
    return !QFile::remove(path);
}

/// Compares one folder at a time, so that neither memory nor the hold on the index grows with the archive.
class Comparison {
public:
    Comparison(Store& store, const std::stop_token& stop) : store_(store), stop_(stop) {}

    void run() {
        for (const char* top : {"cameras", "demo"}) {
            for (const QString& camera : entriesOf(top)) {
                for (const QString& day : entriesOf(camera))
                    compare(day);
            }
        }
        // Compare the folders that only the index knows. '0' is the character after '/'.
        for (QString from = ""; !stop_.stop_requested();) {
            const auto next =
                store_.index.query("SELECT path FROM files WHERE path >= ? ORDER BY path LIMIT 1", {from});
            if (next.empty())
                break;
            const QString folder = next[0][0].toString().section('/', 0, -2);
            if (!compared_.contains(folder))
                compare(folder);
            from = std::max<QString>(folder + '0', next[0][0].toString() + ' ');
        }
    }

    std::vector<StoredFile> unknown;
    qint64 vanished = 0;

private:
    /// Returns a folder's entries as paths within the data folder. Links are left out, except that a camera's folder
    /// may be a link to another disk.
    [[nodiscard]] QSet<QString> entriesOf(const QString& folder) const {
        QSet<QString> paths;
        std::error_code error;
        for (std::filesystem::directory_iterator
                 entry(QFile::encodeName(store_.folder() + '/' + folder).toStdString(), error),
             end;
             entry != end && !stop_.stop_requested(); entry.increment(error)) {
            if (folder == "cameras" || !entry->is_symlink(error))
                paths << folder + '/' + QFile::decodeName(entry->path().filename().c_str());
        }
        return paths;
    }

    void compare(const QString& folder) {
        compared_ << folder;
        QSet<QString> onDisk = entriesOf(folder);
        QStringList missing;
        for (const auto& row :
             store_.index.query("SELECT path FROM files WHERE path > ? AND path < ?", {folder + '/', folder + '0'})) {
            if (!onDisk.remove(row[0].toString()))
                missing << row[0].toString();
        }
        for (const QString& path : std::as_const(onDisk)) {
            if (const auto file = StoredFile::recognise(path))
                unknown.push_back(*file);
        }
        for (qsizetype first = 0; first < missing.size() && !stop_.stop_requested(); first += rowsAtOnce)
            forget(missing.mid(first, rowsAtOnce));
    }

    void forget(QStringList paths) {
        const std::scoped_lock lock(store_.deleting);
        paths.removeIf([this](const QString& path) {
            return store_.index.diskIsMissing(path) || !isGone(store_.folder() + '/' + path);
        });
        store_.index.transaction([&](Database& index) {
            for (const QString& path : std::as_const(paths))
                vanished += ledger::forgetMissingFile(store_, index, path) ? 1 : 0;
        });
    }

    Store& store_;
    const std::stop_token& stop_;
    QSet<QString> compared_;
};

/// A file that was claimed, indexed or deleted since the comparison is not ours to touch.
bool isStray(Store& store, const StoredFile& file) {
    return std::ranges::count(store.claimed(), file.path, &StoredFile::path) == 0 &&
           store.index.query("SELECT 1 FROM files WHERE path = ?", {file.path}).empty() &&
           QFileInfo(store.pathOf(file)).isFile();
}

} // namespace

void removeIfEmpty(const QString& path) {
    if (QFileInfo(path).size() == 0)
        QFile::remove(path);
}

Reconciled reconcile(Store& store, const QStringList& cameraIds, const std::stop_token& stop) {
    {
        const std::scoped_lock lock(store.cutting);
        settleCuts(store);
    }
    Comparison comparison(store, stop);
    comparison.run();
    // The oldest files are added first, so that retention, which runs meanwhile, never takes a newer
    // file for the oldest.
    std::ranges::sort(comparison.unknown, {}, &StoredFile::start);
    if (stop.stop_requested())
        return {};
    while (!comparison.unknown.empty() && !isStray(store, comparison.unknown.back()))
        comparison.unknown.pop_back(); // A clip that this run is writing says nothing of the last run.
    Store::Source source = Store::Source::Found;
    store.index.useWithClock([&](ArchiveClock& clock, Database&) {
        source = clock.knowsPast() ? Store::Source::Found : Store::Source::Rebuilding;
        clock.startFrom(comparison.unknown.empty() ? std::nullopt : std::optional(comparison.unknown.back().start));
    });

    QHash<QString, QString> names;
    for (const QString& name : cameraIds)
        names[safeName(name)] = name;
    Reconciled result{.vanished = comparison.vanished};
    for (StoredFile& file : comparison.unknown) {
        if (stop.stop_requested())
            break;
        file.camera = names.value(file.camera, file.camera);
        if (!isStray(store, file) || !prepare(store, file))
            continue;
        if (source == Store::Source::Found)
            sync(store.pathOf(file));
        result.recovered.push_back(store.addFound(file, source));
    }
    if (!stop.stop_requested())
        ledger::settleUnfinished(store);
    return result;
}

} // namespace watchpost
