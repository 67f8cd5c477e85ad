// What has been recorded: coverage and exports.
#include "camera/api/byte_range.h"
#include "camera/api/call.h"
#include "camera/api/staged_export.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"
#include "core/sleep.h"

#include <QUrl>
#include <unistd.h>

namespace watchpost {
namespace {

constexpr std::size_t mostKeptExports = 8;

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
        auto read = [folder = call.dataFolder(), id, lines = CoverageLines(call.station.settings().nameOf(id)), rest,
                     encoder = call.encoder()] {
            CoverageSpans spans = LedgerReader(folder).coveragePage(id, rest);
            for (CoverageSpan& span : spans)
                span.reason = encoder.hidesFiles ? encoder.of(span.reason).toString() : span.reason;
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

/// A slip in the request must not give a file that shows everything.
ExportEdits editsOf(const Call& call) {
    static const QRegularExpression likeEdits("edit|hide|visit|area", QRegularExpression::CaseInsensitiveOption);
    for (const auto& [name, value] : call.exchange.query) {
        if (name != "edits" && name.contains(likeEdits))
            throw HttpError(400, "what an export hides goes into the one argument edits");
    }
    return wire::Decoder::refusingUnknownFields().as<ExportEdits>(
        wire::fromText(call.argument<QString>("edits", "{}").toUtf8()));
}

Async<StagedExport> stageOrReuse(Call& call, QString id, QString container) {
    const TimeRange range = call.range();
    const ExportEdits edits = editsOf(call);
    const bool isPlayer = !call.exchange.header("Range").isEmpty();
    const QString key = QStringList{call.user().user,
                                    id,
                                    container,
                                    call.argument<QString>("from"),
                                    call.argument<QString>("to"),
                                    wire::toText(wire::encode(edits))}
                            .join('\n');
    const Semaphore::Permit permit = co_await call.services.exports.acquire();
    auto& kept = call.services.keptExports;
    if (const auto same = kept.find(key); isPlayer && same != kept.end()) {
        same->second.lastUsed = now();
        co_return same->second.staged;
    }

    if (kept.size() >= mostKeptExports)
        kept.erase(std::ranges::min_element(kept, {}, [](const auto& entry) { return entry.second.lastUsed; }));
    static_cast<void>(co_await attempt(call.station.saveRecords()));
    const Settings& settings = call.station.settings();
    const auto stage = std::bind_front(&stageExport, call.services.archive.store(), id, settings,
                                       ExportRequest{settings.nameOf(id), range, "export." + container, true, edits},
                                       call.actor().inWords(), !call.argument<bool>("with_note"));
    Result<StagedExport> staged = co_await attempt(onThread("the export", stage));
    if (const auto fault = staged.errorAs<Fault>(); fault && fault->step() == Fault::Step::Disk && !kept.empty()) {
        kept.clear();
        co_await sleep(1s, "the room of other exports");
        staged = co_await attempt(onThread("the export", stage));
    }
    if (isPlayer)
        kept[key] = {staged.value(), now()};
    co_return staged.value();
}

/// A client that resumes a download names the file that it has a part of, and gets all of any other file.
QByteArray rangeAskedOf(const Exchange& exchange, const QByteArray& entityTag) {
    if (const QByteArray required = exchange.header("If-Match");
        !required.isEmpty() && required != "*" && !required.contains(entityTag))
        throw HttpError(412, "the export is no longer the same file");
    const QByteArray held = exchange.header("If-Range");
    return held.isEmpty() || held == entityTag ? exchange.header("Range") : QByteArray();
}

Async<> sendPart(Call& call, std::shared_ptr<QFile> file, ByteRange part) {
    constexpr qint64 bytesPerRead = 1024 * 1024;
    for (qint64 sent = 0; sent < part.length; sent += bytesPerRead) {
        auto read = [file, at = part.first + sent, count = std::min(part.length - sent, bytesPerRead)] {
            QByteArray bytes(count, Qt::Uninitialized);
            if (pread(file->handle(), bytes.data(), count, at) != count) // Other requests may share the file.
                throw Fault(Fault::Step::Disk, "cannot read the export back");
            return bytes;
        };
        co_await call.send(co_await timeout(call.station.budgets[Limit::Disk], onPool("the export", std::move(read))));
    }
}

Async<> serveExport(Call& call) {
    const TimeRange range = call.range();
    const QString id = co_await call.recordedCameraId();
    call.cameraInPath = id; // The audit trail goes by the id, and the path may have the name.
    const QString container = call.argument<QString>("container", "mp4");
    if (!QStringList{"mp4", "mov", "mkv"}.contains(container))
        throw HttpError(400, "container must be mp4, mov or mkv");
    const StagedExport staged = co_await stageOrReuse(call, id, container);

    const QByteArray note =
        call.argument<bool>("with_note") ? wire::toText(call.encoder().of(staged.exported)) + '\n' : QByteArray();
    const QString name = safeName(id) + '_' + isoTime(range.from).remove(':') + '.' + container;
    const qint64 size = staged.file->size();
    const QByteArray entityTag = '"' + staged.exported.sha256.toUtf8() + '"';
    const std::optional<ByteRange> asked =
        ByteRange::of(note.isEmpty() ? rangeAskedOf(call.exchange, entityTag) : QByteArray(), size);
    const ByteRange part = asked.value_or(ByteRange{0, size});
    const char* type = container == "mkv" ? "video/x-matroska" : "video/mp4";
    Exchange::Head head{
        .type = note.isEmpty() ? type : "application/octet-stream",
        .size = note.size() + part.length,
        .headers = {{"Content-Disposition", "inline; filename*=UTF-8''" + QUrl::toPercentEncoding(name)},
                    {"Accept-Ranges", "bytes"}}};
    if (note.isEmpty())
        head.headers["ETag"] = entityTag;
    if (asked) {
        const QString bounds =
            part.length > 0 ? QString("%1-%2").arg(part.first).arg(part.first + part.length - 1) : "*";
        head.status = part.length > 0 ? 206 : 416;
        head.headers["Content-Range"] = QString("bytes %1/%2").arg(bounds).arg(size).toUtf8();
    }
    call.exchange.beginReply(head);
    if (head.status == 416) // Nothing is sent, so nothing enters the audit trail.
        co_return;
    co_await call.send(note);
    co_await sendPart(call, staged.file, part);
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
             .access = WATCHPOST_ACCESS(Review, CameraInPath, WhatWasAsked),
             .handle = serveCoverage,
             .summary = "The spans of --report.",
             .parameters = rangeParameters(),
             .reply = coverageSchema},
            {.path = "/api/v1/cameras/{id}/export",
             .access = WATCHPOST_ACCESS(Export, CameraInPath, WhatWasAsked),
             .handle = serveExport,
             .summary =
                 "The file of --export, as mp4, mov or mkv. With with_note, a line of JSON with its text comes first.",
             .parameters = rangeParameters(
                 {{"container", schemaOf<QString>}, {"with_note", schemaOf<bool>}, {"edits", schemaOf<ExportEdits>}}),
             .replyType = "video/mp4",
             .deadline = Limit::Export}};
}

} // namespace watchpost
