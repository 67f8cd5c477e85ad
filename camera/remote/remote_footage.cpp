// A remote station's players and exports.
#include "camera/base/files.h"
#include "camera/export/range_export.h"
#include "camera/remote/remote_station.h"

#include <QSaveFile>
#include <QUuid>

namespace watchpost {
namespace {

/// An older station ignores the edits, and sends all that was to be hidden.
void requireEditsMade(const ExportEdits& edits, const QByteArray& note) {
    if (edits.changesVideo() && wire::Decoder().as<Exported>(wire::fromText(note)).untouchedSha256.isEmpty())
        throw Fault(Fault::Step::Stream, "the station's Watchpost is too old to hide or burn in anything");
}

/// The reply is a line about the file, and then the file.
Exported downloadExport(ApiClient& client, const ApiRequest& route, const ExportRequest& request, qint64 shift,
                        const Progress& progress, const std::stop_token& stop) {
    constexpr qsizetype longestNote = 16 * 1024 * 1024;
    QSaveFile file(request.replaces ? request.path : unusedPath(request.path));
    const auto check = [&](bool written) {
        if (!written)
            throw Fault(Fault::Step::Stream, "cannot write " + file.fileName() + ": " + file.errorString());
    };
    check(file.open(QIODevice::WriteOnly));
    QByteArray note;
    client.receive(
        route,
        [&](QByteArrayView bytes, qint64 size) {
            if (!note.endsWith('\n')) {
                const qsizetype end = bytes.indexOf('\n');
                const qsizetype length = end < 0 ? bytes.size() : end + 1;
                if (note.append(bytes.first(length)).size() > longestNote)
                    throw Fault(Fault::Step::Stream, "the station's reply is not an export");
                bytes = bytes.sliced(length);
                if (end >= 0)
                    requireEditsMade(request.edits, note);
            }
            check(file.write(bytes.data(), bytes.size()) == bytes.size());
            *progress = static_cast<double>(file.pos()) / static_cast<double>(std::max<qint64>(size, 1));
        },
        stop);

    auto exported = wire::Decoder().as<Exported>(wire::fromText(note));
    exported.path = file.fileName();
    if (std::abs(shift) >= 1000) {
        exported.remarks << QString("The times in the text file are by the station's clock, which was %1 %2 that of "
                                    "the computer that fetched it")
                                .arg(formatDuration(Milliseconds(std::abs(shift))), shift > 0 ? "behind" : "ahead of");
        exported.note += '\n' + exported.remarks.last() + ".\n";
    }
    check(file.commit());
    writeNoteOf(exported, stop);
    *progress = 1;
    return exported;
}

class RemotePlayback final : public Playback {
public:
    explicit RemotePlayback(std::shared_ptr<StationLink> link) : link_(std::move(link)) {}

#include "camera/remote/as_requests.inc"

#include "camera/contract/calls/playback.inc"

private:
    std::shared_ptr<StationLink> link_;
    StationLink::Target target_{.player = QUuid::createUuid().toString(QUuid::Id128)};
};

} // namespace

std::shared_ptr<Playback> RemoteStation::openPlayback() { return std::make_shared<RemotePlayback>(link_); }

Async<Exported> RemoteStation::exportRange(ExportRequest request, Progress progress) {
    const wire::Shift shift = link_->shift.get();
    const CameraSettings* known = settings_.camera(request.camera);
    const QString suffix = request.path.section('.', -1).toLower();
    ApiRequest route =
        getting(cameraRoute("cameras/{id}/export", known ? known->id() : request.camera),
                {{"with_note", true}, {"container", suffix == "mkv" || suffix == "mov" ? suffix : "mp4"}});
    putRange(route.arguments, request.range, shift);
    if (request.edits.changesVideo())
        route.arguments["edits"] = wire::encode(request.edits);
    auto download = [=](ApiClient& client, const std::stop_token& stop) {
        return downloadExport(client, route, request, shift.wall, progress, stop);
    };
    return StationLink::run(link_, std::move(download), Limit::Export);
}

} // namespace watchpost
