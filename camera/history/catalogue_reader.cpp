#include "camera/history/catalogue_reader.h"

#include "camera/base/fault.h"
#include "camera/contract/wire_forms.h"
#include "camera/history/camera_names.h"
#include "camera/history/visit_reader.h"
#include "camera/model/events.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/protection.h"
#include "camera/storage/records.h"

#include <QDir>
#include <QImageReader>
#include <QTransform>

namespace watchpost {
namespace {

/// A motion's snapshot may be of the frame that raised it, which arrived a moment earlier.
constexpr WallTime snapshotLead = 1500;

Catalogue::Segment segmentOf(const StoredEvent& motion) {
    return {motion.start,   motion.end,  {},
            motion.labels,  motion.grid, motion.labels.isEmpty() ? motion.nearMiss : QString(),
            motion.raisedBy};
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

std::vector<StoredEvent> motionsIn(LedgerReader& ledger, const QString& id, TimeRange range) {
    std::vector<StoredEvent> motions;
    ledger.forEachEvent(id, {0, range.to}, true, [&](const StoredEvent& motion) {
        if (motion.end >= range.from)
            motions.push_back(motion);
        return motion.start > range.from && motions.size() < Catalogue::mostSegments;
    });
    std::ranges::reverse(motions);
    return motions;
}

/// A motion gets its first snapshot. A motion with labels gets its last, since the best frame is saved after the first.
void offerSnapshot(std::vector<Catalogue::Segment>& motions, const StoredFile& snapshot) {
    auto motion = std::ranges::lower_bound(motions, snapshot.start, {}, &Catalogue::Segment::end);
    for (; motion != motions.end() && motion->start - snapshotLead <= snapshot.start; ++motion) {
        if (motion->text.isEmpty() || !motion->labels.isEmpty())
            motion->text = snapshot.path;
    }
}

/// Each alert has one line for a motion. If the alert was sent for any part of the motion, that outcome overrides every
/// reason for not sending.
void addOutcomes(std::vector<Catalogue::Segment>& motions, const std::vector<Catalogue::Decision>& decisions) {
    constexpr WallTime slowestLabel = 5000;
    for (const Catalogue::Decision& one : decisions) {
        const auto next = std::ranges::upper_bound(motions, one.time + snapshotLead, {}, &Catalogue::Segment::start);
        if (next == motions.begin() || std::prev(next)->end + slowestLabel < one.time)
            continue;
        QStringList& lines = std::prev(next)->alerts;
        const QString lead = one.alert + ": ";
        if (!lines.contains(lead + event::AlertDecided::told)) {
            lines.removeIf([&](const QString& line) { return line.startsWith(lead); });
            lines << lead + one.outcome;
        }
    }
}

/// The camera's states, and the times at which it would have been recorded had Watchpost been running.
CoverageSpans withAbsences(const LedgerRows& rows, TimeRange range, WallTime present) {
    CoverageSpans spans = rows.states;
    std::ranges::copy_if(conditionsOf(rows, range.from, std::min(range.to, present), present),
                         std::back_inserter(spans), [](const CoverageSpan& span) {
                             return span.state == Coverage::NotRunning && span.missed &&
                                    span.trouble >= OutageKind::Shutdown;
                         });
    std::ranges::sort(spans, {}, [](const CoverageSpan& span) { return std::pair(span.from, span.to); });
    return spans;
}

/// One outage is one segment, under its first reason, however often the reason changed.
std::vector<Catalogue::Segment> outagesOf(const CoverageSpans& states) {
    std::vector<Catalogue::Segment> outages;
    for (const CoverageSpan& span : states) {
        const bool absent = span.state == Coverage::NotRunning && span.trouble >= OutageKind::Shutdown;
        const bool lost = span.trouble != OutageKind::None && span.trouble < OutageKind::MainStream;
        if ((!absent && !lost) || span.length() == 0)
            continue;
        if (absent)
            outages.push_back({span.from, span.to, span.reason, {Catalogue::notRunning}});
        else if (!outages.empty() && outages.back().end == span.from && outages.back().labels.isEmpty())
            outages.back().end = span.to;
        else
            outages.push_back({span.from, span.to, span.reason});
    }
    if (outages.size() > Catalogue::mostSegments)
        outages.erase(outages.begin(), outages.end() - Catalogue::mostSegments);
    return outages;
}

Catalogue::Timeline timelineOf(LedgerReader& ledger, const QString& id, TimeRange range, qint64 resolution) {
    LedgerRows rows = ledger.rows(id, range.from, range.to);
    if (!rows.offSite.empty()) {
        rows.recorded.insert(rows.recorded.end(), rows.offSite.begin(), rows.offSite.end());
        std::ranges::sort(rows.recorded, {}, &CoverageSpan::from);
    }
    Catalogue::Timeline timeline{.clips = joined(rows.recorded, range, resolution),
                                 .outages = outagesOf(withAbsences(rows, range, ledger.present()))};
    while (timeline.clips.size() > Catalogue::mostSegments) {
        resolution = std::max<qint64>(2 * resolution, 1000);
        timeline.clips = joined(rows.recorded, range, resolution);
    }
    for (const StoredEvent& motion : motionsIn(ledger, id, range))
        timeline.motions.push_back(segmentOf(motion));
    for (const StoredOutcome& one :
         ledger.alertOutcomes(id, {range.from - coverageMargin, range.to}, Catalogue::mostSegments))
        timeline.decisions.push_back({one.time, one.alert, one.outcome});
    addOutcomes(timeline.motions, timeline.decisions);
    return timeline;
}

QStringList idsAmong(const QStringList& names, LedgerReader& ledger, const Settings& settings) {
    QStringList ids = shownIds(ledger.cameras(), settings);
    ids.removeIf([&](const QString& id) { return !names.isEmpty() && !names.contains(shownName(id, settings)); });
    return ids;
}

} // namespace

QImage readThumbnail(const CopyCache& cache, const QString& snapshot, QSize size, QRectF part,
                     const std::stop_token& stop) {
    const QString& dataFolder = cache.dataFolder;
    QFileInfo file(QDir(dataFolder), snapshot);
    if (!file.exists() && snapshot.endsWith(".jpg")) {
        if (const std::vector<Copy> copies = LedgerReader(dataFolder).copiesOfFile(snapshot); !copies.empty())
            file.setFile(cache.fetch(copies.front(), makeProgress(), stop));
    }
    const QString path = file.canonicalFilePath();
    const QString inside = QFileInfo(dataFolder).canonicalFilePath() + '/';
    if (inside.size() == 1 || !path.startsWith(inside) || !path.endsWith(".jpg"))
        throw NotFound("the data folder has no such snapshot");
    size = size.expandedTo({1, 1}).boundedTo({1024, 1024});
    QImageReader reader(path);
    const QRect whole({}, reader.size());
    const QRect wanted =
        QTransform::fromScale(whole.width(), whole.height()).mapRect(part & QRectF(0, 0, 1, 1)).toRect() & whole;
    if (wanted != whole && !wanted.isEmpty()) {
        reader.setClipRect(wanted);
        reader.setScaledSize(wanted.size().scaled(size, Qt::KeepAspectRatio));
        return reader.read();
    }
    reader.setScaledSize(reader.size().scaled(size, Qt::KeepAspectRatioByExpanding));
    return reader.read().copy(QRect({}, size));
}

/// A page's number is the position of its first camera in the list of cameras.
Catalogue readCatalogue(const QString& dataFolder, const Settings& settings, TimeRange range, qint64 resolution,
                        int page, const QStringList& cameras) {
    LedgerReader ledger(dataFolder);
    const QStringList ids = idsAmong(cameras, ledger, settings);
    Catalogue catalogue;
    std::map<QString, Catalogue::Timeline*> byId;
    std::size_t segmentsOnPage = 0;
    for (int place = std::max(page, 0); place < ids.size() && !catalogue.nextPage; ++place) {
        const QString& id = ids[place];
        Catalogue::Timeline timeline = timelineOf(ledger, id, range, resolution);
        const std::size_t segments =
            timeline.clips.size() + timeline.motions.size() + timeline.outages.size() + timeline.decisions.size();
        if (segments > 0)
            byId[id] = &catalogue.cameras.emplace(shownName(id, settings), std::move(timeline)).first->second;
        if (segments > 0 || settings.cameraWithId(id) || ledger.diskShare(id).bytes > 0)
            catalogue.names << shownName(id, settings);
        segmentsOnPage += segments;
        if (segmentsOnPage >= Catalogue::mostSegments && place + 1 < ids.size())
            catalogue.nextPage = place + 1;
    }
    ledger.forEachMotionSnapshot({range.from - coverageMargin, range.to + coverageMargin}, [&](const StoredFile& file) {
        if (const auto found = byId.find(file.camera); found != byId.end())
            offerSnapshot(found->second->motions, file);
    });
    try {
        catalogue.protectedRanges = protection::read(dataFolder);
    } catch (const Fault&) {
        return catalogue; // Retention raises the alarm, and the footage can still be seen.
    }
    for (ProtectedRange& one : catalogue.protectedRanges)
        one.camera = shownName(one.camera, settings).isEmpty() ? one.camera : shownName(one.camera, settings);
    return catalogue;
}

std::vector<Card> readCards(const QString& dataFolder, const Settings& settings, TimeRange range,
                            const QStringList& cameras) {
    Catalogue whole{.nextPage = 0};
    while (whole.nextPage) {
        Catalogue page = readCatalogue(dataFolder, settings, range, range.length(), *whole.nextPage, cameras);
        whole.cameras.merge(page.cameras);
        whole.nextPage = page.nextPage;
    }
    return cardsOf(whole, readVisits(dataFolder, settings, range, cameras));
}

std::optional<Catalogue::Event> findEvent(const QString& dataFolder, const Settings& settings, WallTime from,
                                          Direction direction, const EventFilter& filter, const QStringList& cameras) {
    LedgerReader ledger(dataFolder);
    const bool back = direction == Direction::Back;
    TimeRange range = back ? TimeRange{.to = from} : TimeRange{.from = from + 1};
    std::optional<Catalogue::Event> nearest;
    for (const QString& id : idsAmong(cameras, ledger, settings)) {
        const QString name = shownName(id, settings);
        if (!filter.camera.isEmpty() && name != filter.camera)
            continue;
        ledger.forEachEvent(id, range, back, [&](const StoredEvent& motion) {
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
