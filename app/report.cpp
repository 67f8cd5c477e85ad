#include "app/report.h"

#include "camera/export/range_export.h"
#include "camera/history/camera_names.h"
#include "camera/settings/retention_rules.h"
#include "camera/storage/ledger_reader.h"

#include <QFileInfo>
#include <QJsonDocument>

#include <iostream>

namespace watchpost {

namespace {

/// By its name, or else its id.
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
        const CoverageSpans spans = ledger.coverage(id, from, to);
        const auto wasThere = [](const CoverageSpan& span) {
            return span.state != Coverage::Off && span.state != Coverage::NotRunning;
        };
        if (options.camera.isEmpty() && !settings.cameraWithId(id) && std::ranges::none_of(spans, wasThere))
            continue;
        for (const CoverageSpan& span : spans)
            std::cout << QJsonDocument(toJson(span, nameOf(id))).toJson(QJsonDocument::Compact).constData() << '\n';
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
    const Exported exported =
        exportRange({options.dataFolder, id, settings.stationName(), RetentionRules::of(settings).freeBytes()},
                    {settings.nameOf(id), range, options.exportTo, true}, makeProgress(), {});
    for (const QString& remark : exported.remarks)
        std::cerr << "watchpost: " << remark.toStdString() << '\n';
}

} // namespace watchpost
