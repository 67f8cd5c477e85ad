#include "camera/history/catalogue_reader.h"

#include "camera/history/camera_names.h"
#include "camera/storage/ledger_reader.h"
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

/// An event with labels saves its best frame after the first.
QString snapshotOf(const StoredMotion& motion, const std::vector<Catalogue::Segment>& taken) {
    const auto first = std::ranges::lower_bound(taken, motion.start - snapshotLead, {}, &Catalogue::Segment::start);
    const auto after = std::ranges::upper_bound(taken, motion.end, {}, &Catalogue::Segment::start);
    if (first >= after)
        return {};
    return (motion.labels.isEmpty() ? first : std::prev(after))->text;
}

/// One outage is one segment, under its first reason, however often that changed.
std::vector<Catalogue::Segment> outagesOf(const CoverageSpans& states) {
    std::vector<Catalogue::Segment> outages;
    for (const CoverageSpan& span : states) {
        if (span.trouble == Trouble::None || span.trouble >= Trouble::MainStream || span.length() == 0)
            continue;
        if (!outages.empty() && outages.back().end == span.from)
            outages.back().end = span.to;
        else
            outages.push_back({span.from, span.to, span.reason});
    }
    return outages;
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

    for (const StoredMotion& stored : records::motions(store.index)) {
        const QString& name = nameOf(stored.camera);
        catalogue.cameras[name].motions.push_back(
            {stored.start, stored.end, snapshotOf(stored, snapshots[name]), stored.labels});
    }
    LedgerReader ledger(store.folder());
    for (const QString& id : ledger.cameras()) {
        if (auto outages = outagesOf(ledger.rows(id, 0, ledger.present()).states); !outages.empty())
            catalogue.cameras[nameOf(id)].outages = std::move(outages);
    }
    catalogue.cameras.erase(QString());
    for (const auto& [name, timeline] : catalogue.cameras) {
        for (const bool motion : {true, false}) {
            for (const Catalogue::Segment& segment : motion ? timeline.motions : timeline.outages)
                catalogue.events.push_back({name, motion, segment});
        }
    }
    std::ranges::sort(catalogue.events, std::greater(), [](const Catalogue::Event& one) { return one.segment.start; });
    return catalogue;
}

} // namespace watchpost
