#include "camera/history/catalogue_reader.h"

#include "camera/contract/demo.h"
#include "camera/storage/records.h"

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

/// Empty for one that is left out.
QString shownName(const QString& id, const Settings& settings) {
    if (const CameraSettings* camera = settings.cameraWithId(id))
        return camera->name;
    if (std::ranges::any_of(DemoControls::names, [&](const char* name) { return id == name; }))
        return {};
    return settings.camera(id) ? id + " (removed)" : id;
}

} // namespace

Catalogue readCatalogue(Store& store, const Settings& settings) {
    std::map<QString, QString> names;
    const auto nameOf = [&](const QString& id) -> const QString& {
        return names.contains(id) ? names[id] : names[id] = shownName(id, settings);
    };
    Catalogue catalogue;
    std::map<QString, std::vector<Catalogue::Segment>> snapshots;
    for (const StoredFile& file : store.reviewable()) {
        const QString& name = nameOf(file.camera);
        (file.kind == FileKind::Clip ? catalogue.cameras[name].clips : snapshots[name])
            .push_back({file.start, file.end, store.pathOf(file)});
    }
    for (auto& [name, timeline] : catalogue.cameras)
        dropCovered(timeline.clips);

    for (const StoredEvent& stored : records::events(store.index)) {
        Catalogue::Event event{
            nameOf(stored.camera), stored.kind == StoredEvent::Kind::Motion, {stored.start, stored.end, stored.detail}};
        if (event.camera.isEmpty())
            continue;
        if (event.motion) {
            const auto& taken = snapshots[event.camera];
            const auto first =
                std::ranges::lower_bound(taken, stored.start - snapshotLead, {}, &Catalogue::Segment::start);
            event.segment.text = first != taken.end() && first->start <= stored.end ? first->text : QString();
        }
        Catalogue::Timeline& timeline = catalogue.cameras[event.camera];
        (event.motion ? timeline.motions : timeline.outages).push_back(event.segment);
        catalogue.events.push_back(std::move(event));
    }
    catalogue.cameras.erase(QString());
    std::ranges::reverse(catalogue.events);
    return catalogue;
}

} // namespace watchpost
