#include "app/report.h"

#include "camera/export/range_export.h"
#include "camera/history/camera_names.h"
#include "camera/model/activity.h"
#include "camera/settings/retention_rules.h"
#include "camera/storage/audit_rows.h"
#include "camera/storage/ledger_reader.h"

#include <QFileInfo>

#include <iostream>

namespace watchpost {

namespace {

/// Finds a camera by its name, or else by its id.
QString findCamera(const QString& wanted, const QStringList& ids,
                   const std::function<QString(const QString&)>& nameOf) {
    QStringList names;
    for (const QString& id : ids)
        names << nameOf(id);
    if (!names.contains(wanted) && !ids.contains(wanted))
        throw UsageError("there is no camera called \"" + wanted +
                         (names.isEmpty() ? "\"" : "\"; there are " + names.join(", ")));
    return names.contains(wanted) ? ids[names.indexOf(wanted)] : wanted;
}

bool wasThere(LedgerReader& ledger, const QString& id, TimeRange range) {
    const auto isAbsent = [](const CoverageSpan& span) {
        return span.state == Coverage::Off || span.state == Coverage::NotRunning;
    };
    while (range.length() > 0) {
        const CoverageSpans spans = ledger.coveragePage(id, range);
        if (!std::ranges::all_of(spans, isAbsent))
            return true;
        range.from = spans.back().to;
    }
    return false;
}

constexpr const char* commandLine = "command line";

/// A copy of a data folder may be read-only, and must still give its footage.
void noteExport(const QString& dataFolder, const CameraRef& camera, TimeRange range) try {
    const WallTime time = wallTimeNow();
    auditRows::addFromOutside(dataFolder, {.id = (time * AuditEntry::idsPerMs) + AuditEntry::idsPerMs - 1,
                                           .time = time,
                                           .lastTime = time,
                                           .user = builtInUser::local,
                                           .address = commandLine,
                                           .action = wordFor(Action::Export),
                                           .cameraId = camera.id,
                                           .camera = camera.name,
                                           .footage = range,
                                           .detail = "exported"});
} catch (const Fault& fault) {
    std::cerr << "watchpost: the export is not in the audit trail: " << fault.what() << '\n';
}

} // namespace

void printReport(const Options& options, const Settings& settings) {
    if (!QFileInfo::exists(options.dataFolder))
        std::cerr << "watchpost: there is no data folder " << options.dataFolder.toStdString() << '\n';
    LedgerReader ledger(options.dataFolder);
    const WallTime to = options.to.value_or(ledger.present());
    const WallTime from = options.from.value_or(to - toMilliseconds(24h));
    if (from >= to)
        throw UsageError("--from must be before --to, which is now unless it is given");

    // With no camera of its own, the station runs the demo.
    const bool all = settings.cameras.empty() || options.demo;
    QStringList ids = shownIds(ledger.cameras(), settings) + (all ? ledger.cameras() : QStringList());
    ids.removeDuplicates();
    const auto nameOf = [&](const QString& id) { return all ? settings.nameOf(id) : shownName(id, settings); };
    if (!options.camera.isEmpty())
        ids = {findCamera(options.camera, ids, nameOf)};
    for (const QString& id : std::as_const(ids)) {
        if (options.camera.isEmpty() && !settings.cameraWithId(id) && !wasThere(ledger, id, {from, to}))
            continue;
        const CoverageLines lines(nameOf(id));
        for (WallTime reached = from; reached < to && std::cout;) {
            const CoverageSpans spans = ledger.coveragePage(id, {reached, to});
            std::cout << lines.of(spans, '\n').constData();
            reached = spans.back().to;
        }
    }
    if (!std::cout.flush())
        throw std::runtime_error("cannot write to standard output");
}

void exportFromShell(const Options& options, const Settings& settings) {
    const TimeRange range{options.from.value_or(0), options.to.value_or(0)};
    if (range.length() <= 0)
        throw UsageError("--from must be before --to");
    QStringList ids = settings.cameraIds() + LedgerReader(options.dataFolder).cameras();
    ids.removeDuplicates();
    const QString id = findCamera(options.camera, ids, std::bind_front(&Settings::nameOf, &settings));
    const Exported exported = exportRange(
        {.dataFolder = options.dataFolder,
         .cameraId = id,
         .station = settings.stationName(),
         .marginBytes = RetentionRules::of(settings).freeBytes(),
         .offSite = CopyCache::of(options.dataFolder, settings),
         .exportedBy = QString("%1 (%2)").arg(builtInUser::local, commandLine)},
        {settings.nameOf(id), range, options.exportTo, true, {.hasCaption = options.caption}}, makeProgress(), {});
    for (const QString& remark : exported.remarks)
        std::cerr << "watchpost: " << remark.toStdString() << '\n';
    noteExport(options.dataFolder, {id, settings.nameOf(id)}, range);
}

} // namespace watchpost
