#include "camera/history/catalogue.h"

namespace watchpost {
namespace {

/// A motion's snapshot may be of the frame that raised it, which arrived a moment earlier.
constexpr WallTime snapshotLead = 1500;

/// The sub-stream stands in for a stalled main stream, which may then deliver those seconds after all.
void dropCovered(std::vector<Catalogue::Segment>& clips) {
    std::ranges::sort(clips, {}, &Catalogue::Segment::start);
    std::vector<Catalogue::Segment> kept;
    for (Catalogue::Segment& clip : clips) {
        if (kept.empty() || clip.end > kept.back().end)
            kept.push_back(std::move(clip));
    }
    clips = std::move(kept);
}

} // namespace

Catalogue Catalogue::read(Store& store) {
    Catalogue catalogue;
    std::map<QString, std::vector<Segment>> snapshots;
    const auto addFile = [&](const StoredFile& file, WallTime end) {
        (file.kind == FileKind::Clip ? catalogue.cameras[file.camera].clips : snapshots[file.camera])
            .push_back({file.start, end, store.pathOf(file)});
    };
    const std::vector<StoredFile> growing = store.claimed();
    for (const auto& row : store.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files WHERE kind != ? ORDER BY start_ms",
                                       {static_cast<int>(FileKind::Snapshot)})) {
        if (const StoredFile file = fileOf(row); std::ranges::count(growing, file.path, &StoredFile::path) == 0)
            addFile(file, file.end);
    }
    for (const StoredFile& file : growing) {
        if (file.kind == FileKind::Clip)
            addFile(file, file.end);
    }
    for (auto& [camera, timeline] : catalogue.cameras)
        dropCovered(timeline.clips);

    for (const auto& row : store.query("SELECT camera, kind, start_ms, end_ms, detail FROM events ORDER BY start_ms")) {
        auto& [camera, timeline] = *catalogue.cameras.try_emplace(row[0].toString()).first;
        Event event{camera,
                    static_cast<Spell::Kind>(row[1].toInt()),
                    {row[2].toLongLong(), row[3].toLongLong(), row[4].toString()}};
        if (event.kind == Spell::Kind::Motion) {
            const auto& taken = snapshots[camera];
            const auto first = std::ranges::lower_bound(taken, event.segment.start - snapshotLead, {}, &Segment::start);
            event.segment.text = first != taken.end() && first->start <= event.segment.end ? first->text : QString();
        }
        (event.kind == Spell::Kind::Motion ? timeline.motions : timeline.outages).push_back(event.segment);
        catalogue.events.push_back(std::move(event));
    }
    std::ranges::reverse(catalogue.events);
    return catalogue;
}

const Catalogue::Segment* Catalogue::clipFrom(const QString& camera, WallTime time) const {
    if (!cameras.contains(camera))
        return nullptr;
    const auto& clips = cameras.at(camera).clips;
    const auto next = std::ranges::upper_bound(clips, time, {}, &Segment::start);
    if (next != clips.begin() && std::prev(next)->end > time)
        return &*std::prev(next);
    return next != clips.end() ? &*next : nullptr;
}

} // namespace watchpost
