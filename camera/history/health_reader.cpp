#include "camera/history/health_reader.h"

#include "camera/history/camera_names.h"
#include "camera/storage/clip_cut.h"
#include "camera/storage/index_place.h"
#include "camera/storage/ledger_reader.h"

#include <QThread>

#include <future>

namespace watchpost {
namespace {

constexpr qint64 stripCells = 1440;
/// A shorter span that has cost nothing is only the edge of another outage.
constexpr qint64 shortestOutage = 750;
/// A rate from less recording than this would be a guess.
constexpr qint64 enoughForARate = 60'000;

/// Of the spans within one cell of the strip, the span with the greatest weight is shown.
std::pair<int, qint64> weightOf(const CoverageSpan& span) {
    if (span.missed || span.blind)
        return {span.trouble == OutageKind::Starting ? 2 : 3, span.length()};
    return {span.state == Coverage::Recorded || span.state == Coverage::Lost ? 1 : 0, span.length()};
}

/// Each span of the strip keeps its own times, so that a click finds the real span.
CoverageSpans stripOf(const CoverageSpans& spans, WallTime from, WallTime to) {
    const qint64 cell = std::max<qint64>((to - from) / stripCells, 1);
    CoverageSpans strip;
    WallTime cellEnd = from;
    for (const CoverageSpan& span : spans) {
        if (span.length() >= cell || span.from >= cellEnd) {
            strip.push_back(span);
            cellEnd = span.length() >= cell ? span.to : span.from + cell;
        } else if (weightOf(span) > weightOf(strip.back())) {
            strip.back() = span;
        }
    }
    return strip;
}

std::vector<OutageCause> causesOf(const CoverageSpans& conditions, const CoverageSpans& blindness,
                                  const CoverageSpans& coverage) {
    std::map<OutageKind, OutageCause> byKind;
    const auto countOutages = [&](const CoverageSpans& spans, const auto& counts) {
        WallTime began = 0;
        const CoverageSpan* before = nullptr;
        for (const CoverageSpan& span : spans) {
            const bool isNew = !before || before->trouble != span.trouble || span.from > before->to + 1000;
            before = &span;
            if (span.trouble == OutageKind::None || !counts(span))
                continue;
            OutageCause& cause = byKind[span.trouble];
            began = isNew ? span.from : began;
            cause = {span.trouble, cause.count + (isNew ? 1 : 0), std::max(cause.longestMs, span.to - began)};
        }
    };
    countOutages(conditions,
                 [](const CoverageSpan& span) { return span.state != Coverage::NotRunning || span.missed; });
    countOutages(blindness, [](const CoverageSpan&) { return true; });
    countOutages(coverage, [](const CoverageSpan& span) { return span.trouble == OutageKind::Unexplained; });
    for (const CoverageSpan& span : coverage) {
        if (span.missed && byKind.contains(span.trouble))
            byKind[span.trouble].missedMs += span.length();
        else if (span.blind && byKind.contains(OutageKind::Blind))
            byKind[OutageKind::Blind].missedMs += span.length();
    }
    std::vector<OutageCause> causes;
    for (const auto& [trouble, cause] : byKind) {
        const bool isHarmless = trouble == OutageKind::Starting || cause.longestMs < shortestOutage;
        if (!isHarmless || cause.missedMs > 0)
            causes.push_back(cause);
    }
    std::ranges::sort(causes, std::greater(),
                      [](const OutageCause& one) { return std::pair(one.missedMs, one.count); });
    return causes;
}

CameraHealth healthOf(const LedgerRows& rows, WallTime from, WallTime to, WallTime present) {
    const CoverageSpans coverage = coverageOf(rows, from, to, present);
    CoverageSpans blindness = blindnessOf(rows);
    std::erase_if(blindness, [&](const CoverageSpan& span) { return span.to <= from || span.from >= to; });
    CameraHealth health{.strip = stripOf(coverage, from, to),
                        .causes = causesOf(conditionsOf(rows, from, to, present), blindness, coverage)};
    for (const CoverageSpan& span : coverage) {
        health.stateMs.at(static_cast<std::size_t>(span.state)) += span.length();
        health.missedMs += span.missed ? span.length() : 0;
    }
    return health;
}

/// A month of 64 cameras is half a million rows, so up to four cores share the cameras.
std::vector<CameraHealth> healthOfEach(const QString& dataFolder, const QStringList& ids, WallTime from, WallTime to) {
    constexpr int mostReaders = 4;
    std::vector<CameraHealth> all(ids.size());
    std::atomic<qsizetype> next = 0;
    const auto read = [&] {
        LedgerReader ledger(dataFolder);
        for (qsizetype index = next++; index < ids.size(); index = next++)
            all[index] = healthOf(ledger.rows(ids[index], from, to), from, to, ledger.present());
    };
    std::vector<std::future<void>> readers(std::min<qsizetype>({QThread::idealThreadCount(), mostReaders, ids.size()}));
    for (std::future<void>& reader : readers)
        reader = std::async(std::launch::async, read);
    for (std::future<void>& reader : readers)
        reader.get();
    return all;
}

} // namespace

Health readHealth(const QString& dataFolder, const Settings& settings, qint64 freeBytes, WallTime from, WallTime to) {
    LedgerReader ledger(dataFolder);
    Health health{.from = from, .to = to};
    qint64 bytes = 0;
    qint64 bytesPerDay = 0;
    const QStringList ids = shownIds(ledger.cameras(), settings);
    std::vector<CameraHealth> all = healthOfEach(dataFolder, ids, from, to);
    for (qsizetype index = 0; index < ids.size(); ++index) {
        const QString& id = ids[index];
        const CameraSettings* configured = settings.cameraWithId(id);
        CameraHealth& camera = all[index];
        const LedgerReader::DiskShare share = ledger.diskShare(id);
        const qint64 heldFor = ledger.present() - share.oldestClip.value_or(ledger.present());
        camera.name = shownName(id, settings);
        camera.bytes = share.bytes;
        if (configured && !configured->paused && heldFor >= enoughForARate)
            camera.bytesPerDay =
                std::llround(static_cast<double>(share.bytes) * toSeconds(24h) / toSeconds(Milliseconds(heldFor)));
        bytes += camera.bytes;
        bytesPerDay += camera.bytesPerDay;
        if (configured || camera.uptime() || camera.bytes > 0)
            health.cameras.push_back(std::move(camera));
    }
    for (const UplinkSettings& uplink : settings.uplinks) {
        const LedgerReader::UploadBacklog backlog = ledger.backlog(uplink.id());
        const bool hasBackup = uplink.backup && !uplink.isBroker() && uplink.origin != Origin::Demo;
        const Rehearsal rehearsal = hasBackup ? ledger.rehearsal(uplink.id()) : Rehearsal();
        health.uplinks.push_back(
            {.name = uplink.name,
             .files = backlog.files,
             .oldest = backlog.oldest,
             .hasBackup = hasBackup,
             .rehearsed = rehearsal.workedAt != 0 ? std::optional(rehearsal.workedAt) : std::nullopt,
             .missing = ledger.missingCopies(uplink.id()),
             .remarks = rehearsal.remarks});
    }
    const StorageSettings& limits = settings.storage;
    health.roomBytes = std::max<qint64>(bytes + freeBytes - std::llround(limits.freeGigabytes * 1e9), 0);
    if (limits.mostGigabytes > 0)
        health.roomBytes = std::min<qint64>(health.roomBytes, std::llround(limits.mostGigabytes * 1e9));
    if (bytesPerDay > 0)
        health.daysThatFit = static_cast<double>(health.roomBytes) / static_cast<double>(bytesPerDay);
    return health;
}

Milliseconds mostMissed(const QString& dataFolder, const QStringList& cameraIds, WallTime from, WallTime to) {
    qint64 most = 0;
    for (const CameraHealth& camera : healthOfEach(dataFolder, cameraIds, from, to))
        most = std::max(most, camera.missedMs);
    return Milliseconds(most);
}

StorageRates readStorageRates(const QString& dataFolder, const Settings& settings, qint64 roomBytes) {
    StorageRates rates{.roomBytes = roomBytes};
    LedgerReader ledger(dataFolder);
    const auto lengthOf = [](const RangeSet<TimeRange>& ranges) {
        double total = 0;
        for (const TimeRange& range : ranges)
            total += static_cast<double>(range.length());
        return total;
    };
    for (const QString& id : settings.cameraIds()) {
        const TimeRange day{std::max(ledger.diskShare(id).oldestClip.value_or(ledger.present()),
                                     ledger.present() - toMilliseconds(24h)),
                            ledger.present()};
        if (day.length() < enoughForARate)
            continue;
        RangeSet<TimeRange> recorded;
        for (const CoverageSpan& span : ledger.rows(id, day.from, day.to).recorded)
            recorded.add({std::max(span.from, day.from), span.to});
        const double perDay = static_cast<double>(ledger.bytesRecorded(id, day)) * toMilliseconds(24h) /
                              static_cast<double>(day.length());
        Database index(indexPathOf(dataFolder), Database::Mode::ReadOnly);
        const auto rateOf = [&](Tier tier) {
            const RangeSet<TimeRange> kept =
                timesKeptIn(tier, index, id, day, {settings.storage.preRoll, settings.storage.postRoll});
            return std::llround(perDay * lengthOf(kept.within(recorded)) / std::max(lengthOf(recorded), 1.0));
        };
        rates.cameras.push_back(
            {id, std::llround(perDay), rateOf(Tier::Events), rateOf(Tier::Objects), Milliseconds(day.length())});
    }
    return rates;
}

} // namespace watchpost
