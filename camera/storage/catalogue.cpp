#include "camera/storage/catalogue.h"

namespace watchpost {
namespace {

/// A motion's snapshot may be of the frame that raised it, which arrived a moment earlier.
constexpr WallTime snapshotLead = 1500;

/// The sub-stream stands in for a stalled main stream, which may then deliver those seconds after all.
void dropCovered(std::vector<Catalogue::Stretch>& clips) {
    std::ranges::sort(clips, {}, &Catalogue::Stretch::start);
    std::vector<Catalogue::Stretch> kept;
    for (Catalogue::Stretch& clip : clips) {
        if (kept.empty() || clip.end > kept.back().end)
            kept.push_back(std::move(clip));
    }
    clips = std::move(kept);
}

} // namespace

Catalogue Catalogue::read(Store& store) {
    Catalogue catalogue;
    std::map<QString, std::vector<Stretch>> snapshots;
    const auto shelve = [&](const StoredFile& file, WallTime end) {
        (file.kind == FileKind::Clip ? catalogue.cameras[file.camera].clips : snapshots[file.camera])
            .push_back({file.start, end, store.pathOf(file)});
    };
    const std::vector<StoredFile> growing = store.claimed();
    for (const auto& row : store.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE kind != ? ORDER BY start_ms",
                                       {static_cast<int>(FileKind::Snapshot)})) {
        if (const StoredFile file = fileOf(row); std::ranges::count(growing, file.path, &StoredFile::path) == 0)
            shelve(file, file.end);
    }
    for (const StoredFile& file : growing) {
        if (file.kind == FileKind::Clip)
            shelve(file, file.end);
    }
    for (auto& [camera, shelf] : catalogue.cameras)
        dropCovered(shelf.clips);

    for (const auto& row : store.query("SELECT camera, kind, start_ms, end_ms, detail FROM events ORDER BY start_ms")) {
        auto& [camera, shelf] = *catalogue.cameras.try_emplace(row[0].toString()).first;
        Event event{camera,
                    static_cast<Spell::Kind>(row[1].toInt()),
                    {row[2].toLongLong(), row[3].toLongLong(), row[4].toString()}};
        if (event.kind == Spell::Kind::Motion) {
            const auto& taken = snapshots[camera];
            const auto first = std::ranges::lower_bound(taken, event.stretch.start - snapshotLead, {}, &Stretch::start);
            event.stretch.text = first != taken.end() && first->start <= event.stretch.end ? first->text : QString();
        }
        (event.kind == Spell::Kind::Motion ? shelf.motions : shelf.outages).push_back(event.stretch);
        catalogue.events.push_back(std::move(event));
    }
    std::ranges::reverse(catalogue.events);
    return catalogue;
}

const Catalogue::Stretch* Catalogue::clipFrom(const QString& camera, WallTime time) const {
    if (!cameras.contains(camera))
        return nullptr;
    const auto& clips = cameras.at(camera).clips;
    const auto next = std::ranges::upper_bound(clips, time, {}, &Stretch::start);
    if (next != clips.begin() && std::prev(next)->end > time)
        return &*std::prev(next);
    return next != clips.end() ? &*next : nullptr;
}

} // namespace watchpost
