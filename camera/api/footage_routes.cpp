// What has been recorded: coverage and exports.
#include "camera/api/call.h"
#include "camera/api/staged_export.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"

#include <QUrl>

namespace watchpost {
namespace {

/// The reply is made and sent a page at a time, so its range needs no bound.
Async<> serveCoverage(Call& call) {
    struct Page {
        QByteArray text;
        WallTime end = 0;
    };
    TimeRange rest = call.range();
    const QString id = co_await call.recordedCameraId();
    static_cast<void>(co_await attempt(call.station.saveRecords()));
    while (rest.length() > 0) {
        auto read = [folder = call.dataFolder(), id, lines = CoverageLines(call.station.settings().nameOf(id)), rest] {
            const CoverageSpans spans = LedgerReader(folder).coveragePage(id, rest);
            return Page{lines.of(spans, ','), spans.back().to};
        };
        Page page = co_await call.read(onPool("the ledger", std::move(read)));
        if (!call.exchange.replyBegun()) {
            call.exchange.beginReply({.type = "application/json"});
            page.text.prepend('[');
        }
        rest.from = page.end;
        co_await call.send(rest.length() > 0 ? page.text : page.text.chopped(1) + "]\n");
    }
}

Async<> serveExport(Call& call) {
    constexpr qint64 bytesPerRead = 1024 * 1024;
    const TimeRange range = call.range();
    const QString id = co_await call.recordedCameraId();
    const QString container = call.argument<QString>("container", "mp4");
    if (!QStringList{"mp4", "mov", "mkv"}.contains(container))
        throw HttpError(400, "container must be mp4, mov or mkv");
    Semaphore::Permit permit = co_await call.services.exports.acquire();
    static_cast<void>(co_await attempt(call.station.saveRecords()));
    const Settings& settings = call.station.settings();
    const StagedExport staged = co_await onThread(
        "the export", std::bind_front(&stageExport, call.services.archive.store(), id, settings,
                                      ExportRequest{settings.nameOf(id), range, "export." + container, true}));
    permit.reset();

    const QByteArray note =
        call.argument<bool>("with_note") ? wire::toText(wire::encode(staged.exported)) + '\n' : QByteArray();
    const QString name = safeName(id) + '_' + isoTime(range.from).remove(':') + '.' + container;
    const char* type = container == "mkv" ? "video/x-matroska" : "video/mp4";
    call.exchange.beginReply(
        {.type = note.isEmpty() ? type : "application/octet-stream",
         .size = note.size() + staged.file->size(),
         .headers = {{"Content-Disposition", "attachment; filename*=UTF-8''" + QUrl::toPercentEncoding(name)}}});
    co_await call.send(note);
    for (qint64 left = staged.file->size(); left > 0; left -= bytesPerRead) {
        const QByteArray bytes =
            co_await timeout(call.station.budgets[Limit::Disk],
                             onPool("the export", [file = staged.file] { return file->read(bytesPerRead); }));
        if (bytes.size() < std::min(left, bytesPerRead))
            throw Fault(Fault::Step::Disk, "cannot read the export back");
        co_await call.send(bytes);
    }
}

QJsonObject coverageSchema(JsonSchemas& schemas) {
    const QJsonObject text = schemas.of<QString>();
    return JsonSchemas::listOf(JsonSchemas::objectOf({{"camera", text},
                                                      {"from", text},
                                                      {"to", text},
                                                      {"state", schemas.of<Coverage>()},
                                                      {"reason", text},
                                                      {"blind", schemas.of<bool>()},
                                                      {"where", text}},
                                                     {"reason", "blind", "where"}));
}

} // namespace

std::vector<ApiRoute> footageRoutes() {
    return {{.path = "/api/v1/cameras/{id}/coverage",
             .handle = serveCoverage,
             .summary = "The spans of --report.",
             .parameters = rangeParameters(),
             .reply = coverageSchema},
            {.path = "/api/v1/cameras/{id}/export",
             .handle = serveExport,
             .summary =
                 "The file of --export, as mp4, mov or mkv. With with_note, a line of JSON with its text comes first.",
             .parameters = rangeParameters({{"container", schemaOf<QString>}, {"with_note", schemaOf<bool>}}),
             .replyType = "video/mp4",
             .deadline = Limit::Export}};
}

} // namespace watchpost
