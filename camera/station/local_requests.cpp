// What the local station does only when it is asked: health, review, tests and searches.
#include "camera/account/audited_playback.h"
#include "camera/base/files.h"
#include "camera/check/trouble_checks.h"
#include "camera/detect/model_download.h"
#include "camera/export/range_export.h"
#include "camera/export/short_video.h"
#include "camera/feed/probe.h"
#include "camera/history/camera_names.h"
#include "camera/history/catalogue_reader.h"
#include "camera/history/health_reader.h"
#include "camera/history/local_playback.h"
#include "camera/history/visit_reader.h"
#include "camera/offsite/restore.h"
#include "camera/onvif/device.h"
#include "camera/onvif/discovery.h"
#include "camera/settings/validation.h"
#include "camera/station/local_station.h"
#include "camera/storage/protection.h"
#include "camera/uplink/announcements.h"
#include "core/finally.h"

namespace watchpost {

Async<RecentLanes> LocalStation::readLanes(TimePoint since) {
    sampleLanes();
    RecentLanes recent{now(), lanes()};
    for (auto& [key, lane] : recent.lanes)
        lane.forgetBefore(since);
    co_return recent;
}

Async<WaitRecords> LocalStation::readWaits(QString camera) {
    WaitRecords records;
    for (const LimitInfo& info : allLimits())
        records[info.key] = waits(info.limit, camera);
    co_return records;
}

Async<Health> LocalStation::readHealth(TimeRange range) {
    static_cast<void>(co_await attempt(coverage_.save()));
    co_return co_await timeout(
        budgets[Limit::Disk],
        onPool("the ledger", std::bind_front(&watchpost::readHealth, archive_.store()->folder(), settings_,
                                             housekeeping_.use().free, range.from, range.to)));
}

Async<Checks> LocalStation::readChecks() {
    Checks checks = troublesAsChecks(troubles_, status());
    std::ranges::copy(checks_.all(), std::back_inserter(checks));
    std::ranges::sort(
        checks, [](const Check& a, const Check& b) { return std::tie(b.state, a.name) < std::tie(a.state, b.name); });
    co_return checks;
}

Async<StorageRates> LocalStation::readStorageRates() {
    return waitFor(budgets[Limit::Disk],
                   onPool("the ledger", std::bind_front(&watchpost::readStorageRates, archive_.store()->folder(),
                                                        settings_, roomBytes())));
}

Async<QStringList> LocalStation::restore(QString url, Access access, QString passphrase, QString region,
                                         Progress progress) {
    if (const Settings own = partOfTheFile(settings_); !own.cameras.empty())
        throw BadRequest("this station has cameras of its own, and a restore would replace them");
    auto work = [store = archive_.store(),
                 request = RestoreRequest{url, access, passphrase, region, settings_.limits[Limit::Backup]},
                 progress](const std::stop_token& stop) { return restoreStation(*store, request, progress, stop); };
    const Restored restored = co_await timeout(budgets[Limit::Restore], onThread("the backup", std::move(work)));
    co_await coverage_.beginAsRestored();
    trail_.note({Action::Configure, "restored the station from a backup"});
    const QString problem = change([&](Settings& settings) {
        const QString folder = settings.storage.folder;
        settings = restored.settings;
        settings.storage.folder = folder;
    });
    if (!problem.isEmpty())
        throw BadRequest(problem);
    co_return restored.remarks;
}

Async<Milliseconds> LocalStation::missedFootage(Message::FootageQuestion question) {
    co_await coverage_.save();
    const QStringList ids = question.cameraIds.isEmpty() ? settings_.cameraIds() : question.cameraIds;
    co_return co_await timeout(budgets[Limit::Disk],
                               onPool("the ledger", std::bind_front(&mostMissed, archive_.store()->folder(), ids,
                                                                    question.from, question.to)));
}

Async<QByteArray> LocalStation::shortVideo(QString cameraId, TimeRange range, qint64 mostBytes) {
    co_await coverage_.save();
    co_return co_await timeout(budgets[Limit::AlertClip],
                               onThread("the video", std::bind_front(&makeShortVideo, archive_.store()->folder(),
                                                                     cameraId, range, mostBytes)));
}

Async<> LocalStation::raiseEvent(QString camera, QString text, double seconds) {
    const auto found = std::ranges::find(localCameras(), camera, &LocalCamera::name);
    if (found == localCameras().end())
        throw NotFound("there is no camera with this name");
    (*found)->raiseEvent(text, seconds);
    co_return;
}

Async<> LocalStation::obeyBrokers() {
    while (const auto order = co_await orders_.receive()) {
        const AuditTrail::Acting acting(trail_, {builtInUser::broker, order->by});
        if (const Result<> obeyed = co_await attempt([&]() -> Async<> { co_await obey(*order); }); !obeyed.ok())
            events.publish(event::OrderRefused{order->by, explain(obeyed.error())});
    }
}

Async<> LocalStation::obey(event::OrderReceived order) {
    using Kind = event::OrderReceived::Kind;
    const QString camera = order.cameraId.isEmpty() ? QString() : settings_.nameOf(order.cameraId);
    if (order.kind == Kind::Trigger)
        return raiseEvent(camera, order.payload, usualTriggerSeconds);
    bool isNumber = false;
    const double seconds = order.payload.toDouble(&isNumber);
    if (order.kind == Kind::Quiet && isNumber)
        return setQuiet(seconds, camera, order.by);
    const qsizetype mode = wordsOf<Mode>().indexOf(order.payload.toLower());
    if (order.kind == Kind::Mode && mode >= 0)
        return setMode(static_cast<Mode>(mode), order.by);
    throw BadRequest(order.kind == Kind::Mode ? "the mode is home or away" : "quiet needs a number of seconds");
}

Async<Catalogue> LocalStation::readCataloguePage(TimeRange range, qint64 resolutionMs, int page, QStringList cameras) {
    static_cast<void>(co_await attempt(saveRecords()));
    co_return co_await timeout(
        budgets[Limit::Disk], onPool("the index", std::bind_front(&watchpost::readCatalogue, archive_.store()->folder(),
                                                                  settings_, range, resolutionMs, page, cameras)));
}

Async<std::optional<Catalogue::Event>> LocalStation::findEvent(WallTime from, Direction direction, EventFilter filter,
                                                               QStringList cameras) {
    return waitFor(budgets[Limit::Disk],
                   onPool("the index", std::bind_front(&watchpost::findEvent, archive_.store()->folder(), settings_,
                                                       from, direction, filter, cameras)));
}

Async<std::vector<Visit>> LocalStation::readVisits(TimeRange range, QStringList cameras) {
    static_cast<void>(co_await attempt(journal_.save()));
    co_return co_await timeout(budgets[Limit::Disk],
                               onPool("the index", std::bind_front(&watchpost::readVisits, archive_.store()->folder(),
                                                                   settings_, range, cameras)));
}

Async<std::vector<Card>> LocalStation::searchVisits(TimeRange range, QString label, std::optional<Colour> upper,
                                                    std::optional<Colour> lower, QStringList cameras) {
    static_cast<void>(co_await attempt(journal_.save()));
    auto search = std::bind_front(&watchpost::searchVisits, archive_.store()->folder(), settings_, range, label,
                                  Colours{upper, lower}, cameras);
    co_return co_await timeout(budgets[Limit::Disk], onPool("the search", std::move(search)));
}

Async<std::vector<Card>> LocalStation::findSimilar(VisitExample example, TimeRange range, QStringList cameras) {
    static_cast<void>(co_await attempt(journal_.save()));
    auto search =
        std::bind_front(&watchpost::findSimilar, archive_.store()->folder(), settings_, example, range, cameras);
    co_return co_await timeout(budgets[Limit::Disk], onPool("similar visits", std::move(search)));
}

Async<QImage> LocalStation::thumbnail(QString snapshot, QSize size, QRectF part) {
    QImage picture = co_await waitFor(
        budgets[Limit::Disk],
        onPool("a thumbnail", std::bind_front(&readThumbnail, fetches_.cache(), snapshot, size, part)));
    // The path may be given in any form that leads to the file, but the file's own name tells its camera.
    const QString name = snapshot.section('/', -1);
    const auto isItsCamera = [&](const CameraSettings& camera) {
        static const QRegularExpression stamp(R"(_\d{4}-\d\d-\d\dT[^T]*\z)");
        return QString(name).remove(stamp) == safeName(camera.id());
    };
    const auto camera = std::ranges::find_if(settings_.cameras, isItsCamera);
    trail_.noteOrExtend({Action::Review, "looked at the pictures of events",
                         camera != settings_.cameras.end() ? camera->id() : QString()});
    co_return picture;
}

std::shared_ptr<Playback> LocalStation::openPlayback() {
    return std::make_shared<AuditedPlayback>(
        makeLocalPlayback(archive_.store(), settings_, budgets[Limit::Seek], fetches_), trail_,
        [this](const QString& name) { return idOfShown(name, settings_); });
}

Async<Exported> LocalStation::exportRange(ExportRequest request, Progress progress) {
    static_cast<void>(co_await attempt(saveRecords()));
    const ExportSource source{archive_.store()->folder(),
                              idOfShown(request.camera, settings_),
                              settings_.stationName(),
                              RetentionRules::of(settings_).freeBytes(),
                              std::bind_front(&Store::suspect, archive_.store()),
                              fetches_.cache(),
                              false,
                              trail_.actor().inWords()};
    co_return co_await trail_.noteUnlessRefused(
        {Action::Export, "exported", source.cameraId, request.range},
        waitFor(budgets[Limit::Export],
                onThread("the export", std::bind_front(&watchpost::exportRange, source, request, progress))));
}

Async<> LocalStation::setProtected(ProtectedRange range, bool isProtected) {
    // This time is in 1973. Read as seconds, it would be in the year 5138.
    constexpr WallTime firstInMilliseconds = 100'000'000'000;
    const bool beginsInSeconds = range.range.from < firstInMilliseconds && range.range.to >= firstInMilliseconds;
    if (isProtected && (beginsInSeconds || range.range.to == TimeRange().to))
        throw BadRequest("a range needs both from and to, in milliseconds since 1970");
    range.camera = idOfShown(range.camera, settings_);
    auto protect = [range, isProtected, isKnown = settings_.cameraWithId(range.camera) != nullptr](Store& store) {
        if (isProtected && !isKnown && !protection::hasFilesOf(store, range.camera))
            throw NotFound("there is no camera with this name");
        protection::set(store, range, isProtected);
    };
    co_await trail_.noteUnlessRefused(
        {Action::Control, isProtected ? "protected" : "stopped protecting", range.camera, range.range},
        archive_.useAtLength(std::move(protect)));
    events.publish(event::ProtectionChanged{});
}

Async<Deletion> LocalStation::deleteNow() {
    return trail_.noteUnlessRefused({Action::Configure, "agreed to delete what the settings no longer keep"},
                                    housekeeping_.answer(Answer::DeleteNow));
}

Async<Deletion> LocalStation::keepHeldFiles() {
    return trail_.noteUnlessRefused({Action::Configure, "protected the files of a held deletion"},
                                    housekeeping_.answer(Answer::Keep));
}

Async<> LocalStation::startAfresh() {
    if (archive_.store()->index.missingDisk().isEmpty())
        throw NotFound("no disk is missing");
    trail_.note({Action::Configure, "started afresh without the missing disk"});
    co_await archive_.use([](Store& store) {
        KnownDisks::askToStartAfresh(store.folder());
        store.index.checkDisks();
    });
}

Async<Probe> LocalStation::testCamera(CameraSettings camera, bool subStream, QSize size) {
    constexpr QSize largest(1920, 1920);
    const QString id = settings_.cameraWithId(camera.id()) ? camera.id() : QString();
    trail_.noteOrExtend({Action::Configure, "asked a camera for a test picture", id});
    for (const CameraSettings& known : settings_.cameras) { // A mask holds until it is taken away in the settings.
        const auto isItsStream = [&](const QString& url) {
            return !url.isEmpty() && (url == known.url || url == known.subUrl);
        };
        if (known.id() == id || isItsStream(camera.url) || isItsStream(camera.subUrl))
            std::ranges::copy(turned(known.privacy, camera.orientation.rotation - known.orientation.rotation),
                              std::back_inserter(camera.privacy));
    }
    return probeCamera(camera, subStream ? camera.subUrl : camera.url, settings_.limits,
                       size.expandedTo({2, 2}).boundedTo(largest));
}

Async<> LocalStation::testUplink(UplinkSettings uplink) {
    const auto target = Target::of(uplink, settings_);
    co_await timeout(budgets[Limit::Test], target->test());
}

Async<ServerAnswer> LocalStation::testAlert(AlertSettings alert) {
    Message test = Message::ofTest();
    test.links = Links::of(test, settings_);
    const Receipt receipt = co_await sendAlert(std::move(alert), settings_.stationName(), test, budgets);
    if (!receipt.complaint.isEmpty())
        throw Fault(Fault::Step::Path, receipt.complaint);
    co_return ServerAnswer{receipt.answer};
}

Async<ServerAnswer> LocalStation::testHeartbeat(QString url) {
    const Receipt receipt = co_await heartbeat_.call(std::move(url));
    co_return ServerAnswer{receipt.answer};
}

Async<> LocalStation::testModel(QString path) { co_await loadModel(std::move(path), budgets); }

Async<QString> LocalStation::downloadModel(ModelOffer offer, Progress progress) {
    const QString path = offer.pathIn(archive_.store()->folder());
    co_await timeout(budgets[Limit::Download],
                     onThread("the download", std::bind_front(&watchpost::downloadModel, offer, path, progress)));
    co_return path;
}

Async<std::vector<FoundDevice>> LocalStation::findDevices() {
    constexpr Duration listenFor = 2500ms;
    return discoverDevices(listenFor);
}

Async<std::vector<OnvifChannel>> LocalStation::askForStreams(QString address, Access access) {
    return waitFor(budgets[Limit::Onvif], queryOnvifDevice(std::move(address), std::move(access)));
}

Async<std::vector<FoundStation>> LocalStation::findStations() {
    std::vector<Task<std::vector<FoundStation>>> searches;
    for (const UplinkSettings& uplink : settings_.uplinks) {
        if (uplink.isBroker())
            searches.push_back(spawn(
                "asking \"" + uplink.name + '"',
                waitFor(budgets[Limit::Broker], onThread("the broker", std::bind_front(&announcedStations, uplink)))));
    }
    std::map<QString, FoundStation> byUrl;
    std::exception_ptr error;
    for (const auto& search : co_await gatherResults(searches)) {
        error = search.ok() ? error : search.error();
        for (const FoundStation& found : search.ok() ? search.value() : std::vector<FoundStation>())
            byUrl[found.url] = found;
    }
    if (byUrl.empty() && error)
        std::rethrow_exception(error);
    std::vector<FoundStation> others;
    for (const auto& [url, found] : byUrl) {
        if (!settings_.api || url != settings_.api->url() || found.name != settings_.stationName())
            others.push_back(found);
    }
    co_return others;
}

} // namespace watchpost
