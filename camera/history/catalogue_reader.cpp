#include "camera/history/catalogue_reader.h"

#include "camera/base/fault.h"
#include "camera/history/camera_names.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/protection.h"
#include "camera/storage/records.h"

namespace watchpost {
namespace {

/// A motion's snapshot may be of the frame that raised it, which arrived a moment earlier.
constexpr WallTime snapshotLead = 1500;

Catalogue::Segment segmentOf(const StoredMotion& motion) {
    return {motion.start, motion.end, {}, motion.labels, motion.grid};
}

/// Clips may overlap, as when the sub-stream has stood in for a main stream that then delivered after all.
std::vector<Catalogue::Segment> joined(const CoverageSpans& recorded, TimeRange range, qint64 resolution) {
    std::vector<Catalogue::Segment> clips;
    for (const CoverageSpan& span : recorded) {
        if (span.to < range.from)
            continue;
        const bool covered = !clips.empty() && span.to <= clips.back().end;
        if (covered || (resolution > 0 && !clips.empty() && span.from - clips.back().end < resolution))
            clips.back().end = std::max(clips.back().end, span.to);
        else
            clips.push_back({span.from, span.to});
    }
    return clips;
}

std::vector<StoredMotion> motionsIn(LedgerReader& ledger, const QString& id, TimeRange range) {
    std::vector<StoredMotion> motions;
    ledger.forEachMotion(id, {0, range.to}, true, [&](const StoredMotion& motion) {
        if (motion.end >= range.from)
            motions.push_back(motion);
        return motion.start > range.from && motions.size() < Catalogue::mostEvents;
    });
    std::ranges::reverse(motions);
    return motions;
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

Catalogue readCatalogue(const QString& dataFolder, const Settings& settings, TimeRange range, qint64 resolution) {
    LedgerReader ledger(dataFolder);
    std::map<QString, std::vector<Catalogue::Segment>> snapshots;
    for (const StoredFile& file : ledger.motionSnapshots({range.from - coverageMargin, range.to + coverageMargin}))
        snapshots[file.camera].push_back({file.start, file.start, dataFolder + '/' + file.path});
    Catalogue catalogue;
    for (const QString& id : shownIds(ledger.cameras(), settings)) {
        const LedgerRows rows = ledger.rows(id, range.from, range.to);
        Catalogue::Timeline timeline{.clips = joined(rows.recorded, range, resolution),
                                     .outages = outagesOf(rows.states)};
        for (const StoredMotion& motion : motionsIn(ledger, id, range))
            timeline.motions.emplace_back(segmentOf(motion)).text = snapshotOf(motion, snapshots[id]);
        const bool hasAny = !timeline.clips.empty() || !timeline.motions.empty() || !timeline.outages.empty();
        if (hasAny)
            catalogue.cameras[shownName(id, settings)] = std::move(timeline);
        if (hasAny || settings.cameraWithId(id) || ledger.diskShare(id).bytes > 0)
            catalogue.names << shownName(id, settings);
    }
    catalogue.listEvents();
    try {
        catalogue.protectedRanges = protection::read(dataFolder);
    } catch (const Fault&) {
        return catalogue; // Retention raises the alarm, and the footage can still be seen.
    }
    for (ProtectedRange& one : catalogue.protectedRanges)
        one.camera = shownName(one.camera, settings).isEmpty() ? one.camera : shownName(one.camera, settings);
    return catalogue;
}

std::optional<Catalogue::Event> findEvent(const QString& dataFolder, const Settings& settings, WallTime from,
                                          Direction direction, const EventFilter& filter) {
    LedgerReader ledger(dataFolder);
    const bool back = direction == Direction::Back;
    TimeRange range = back ? TimeRange{.to = from} : TimeRange{.from = from + 1};
    std::optional<Catalogue::Event> nearest;
    for (const QString& id : shownIds(ledger.cameras(), settings)) {
        const QString name = shownName(id, settings);
        if (!filter.camera.isEmpty() && name != filter.camera)
            continue;
        ledger.forEachMotion(id, range, back, [&](const StoredMotion& motion) {
            if (!filter.admits(name, segmentOf(motion)))
                return true;
            nearest = {name, true, segmentOf(motion)};
            (back ? range.from : range.to) = motion.start;
            return false;
        });
    }
    return nearest;
}

} // namespace watchpost
