// What the local station does only when it is asked: health, review, tests and searches.
#include "camera/base/files.h"
#include "camera/base/secrets.h"
#include "camera/check/trouble_checks.h"
#include "camera/configuration/certificate.h"
#include "camera/detect/model_download.h"
#include "camera/export/range_export.h"
#include "camera/export/short_video.h"
#include "camera/feed/probe.h"
#include "camera/history/camera_names.h"
#include "camera/history/catalogue_reader.h"
#include "camera/history/health_reader.h"
#include "camera/history/local_playback.h"
#include "camera/offsite/restore.h"
#include "camera/onvif/device.h"
#include "camera/onvif/discovery.h"
#include "camera/settings/validation.h"
#include "camera/station/local_station.h"
#include "camera/storage/protection.h"
#include "camera/uplink/announcements.h"
#include "core/finally.h"
#include <QNetworkInterface>
#include <QRandomGenerator>

namespace watchpost {

namespace {

/// Makes a password of about 100 bits. It has no letters that look alike, since it is read off one screen and typed on
/// another.
QString makePassword() {
    const QString letters = "abcdefghjkmnpqrstuvwxyz23456789";
    QString password;
    for (int count = 1; count < 25; ++count)
        password += count % 5 == 0 ? QChar('-') : letters[QRandomGenerator::system()->bounded(letters.size())];
    return password;
}

/// The station's host name may not resolve on other machines, so its IP addresses are listed too.
QStringList urlsOf(const ApiSettings& api) {
    Address address = Address::ofWeb(api.url());
    QStringList urls{address.url()};
    for (const QHostAddress& own :
         api.host() == "0.0.0.0" ? QNetworkInterface::allAddresses() : QList<QHostAddress>()) {
        address.host = own.toString();
        if (own.protocol() == QAbstractSocket::IPv4Protocol && !own.isLoopback())
            urls << address.url();
    }
    return urls;
}

} // namespace

Async<Sharing> LocalStation::share(std::optional<bool> shared) {
    const QString problem = !shared ? QString() : change([&](Settings& settings) {
        if (!*shared)
            settings.api.reset();
        else if (!settings.api)
            settings.api = {
                .listen = "0.0.0.0:8765", .password = makePassword(), .certificate = ApiSettings::ownCertificate};
    });
    if (!problem.isEmpty())
        throw BadRequest(problem);
    if (!settings_.api)
        co_return Sharing();
    const ApiSettings api = *settings_.api;
    rememberSecret(api.password);
    auto read = [api, store = archive_.store()] {
        store->index.check();
        return Sharing{urlsOf(api), api.password, ServerCertificate::of(api, store->folder()).pin()};
    };
    co_return co_await timeout(budgets[Limit::Disk], onPool("the certificate", std::move(read)));
}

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

Async<Catalogue> LocalStation::readCataloguePage(TimeRange range, qint64 resolutionMs, int page) {
    static_cast<void>(co_await attempt(saveRecords()));
    co_return co_await timeout(
        budgets[Limit::Disk], onPool("the index", std::bind_front(&watchpost::readCatalogue, archive_.store()->folder(),
                                                                  settings_, range, resolutionMs, page)));
}

Async<std::optional<Catalogue::Event>> LocalStation::findEvent(WallTime from, Direction direction, EventFilter filter) {
    return waitFor(budgets[Limit::Disk],
                   onPool("the index", std::bind_front(&watchpost::findEvent, archive_.store()->folder(), settings_,
                                                       from, direction, filter)));
}

Async<std::vector<Visit>> LocalStation::readVisits(TimeRange range) {
    static_cast<void>(co_await attempt(journal_.save()));
    co_return co_await timeout(
        budgets[Limit::Disk],
        onPool("the index", std::bind_front(&watchpost::readVisits, archive_.store()->folder(), settings_, range)));
}

Async<QImage> LocalStation::thumbnail(QString snapshot, QSize size, QRectF part) {
    return waitFor(budgets[Limit::Disk],
                   onPool("a thumbnail", std::bind_front(&readThumbnail, fetches_.cache(), snapshot, size, part)));
}

std::shared_ptr<Playback> LocalStation::openPlayback() {
    return makeLocalPlayback(archive_.store(), settings_, budgets[Limit::Seek], fetches_);
}

Async<Exported> LocalStation::exportRange(ExportRequest request, Progress progress) {
    static_cast<void>(co_await attempt(coverage_.save()));
    const ExportSource source{archive_.store()->folder(),
                              idOfShown(request.camera, settings_),
                              settings_.stationName(),
                              RetentionRules::of(settings_).freeBytes(),
                              std::bind_front(&Store::suspect, archive_.store()),
                              fetches_.cache()};
    co_return co_await timeout(
        budgets[Limit::Export],
        onThread("the export", std::bind_front(&watchpost::exportRange, source, request, progress)));
}

Async<> LocalStation::setProtected(ProtectedRange range, bool isProtected) {
    // This time is in 1973. Read as seconds, it would be in the year 5138.
    constexpr WallTime firstInMilliseconds = 100'000'000'000;
    const bool beginsInSeconds = range.range.from < firstInMilliseconds && range.range.to >= firstInMilliseconds;
    if (isProtected && (beginsInSeconds || range.range.to == TimeRange().to))
        throw BadRequest("a range needs both from and to, in milliseconds since 1970");
    range.camera = idOfShown(range.camera, settings_);
    co_await archive_.useAtLength(
        [range, isProtected, isKnown = settings_.cameraWithId(range.camera) != nullptr](Store& store) {
            if (isProtected && !isKnown && !protection::hasFilesOf(store, range.camera))
                throw NotFound("there is no camera with this name");
            protection::set(store, range, isProtected);
        });
    events.publish(event::ProtectionChanged{});
}

Async<> LocalStation::startAfresh() {
    if (archive_.store()->index.missingDisk().isEmpty())
        throw NotFound("no disk is missing");
    co_await archive_.use([](Store& store) {
        KnownDisks::askToStartAfresh(store.folder());
        store.index.checkDisks();
    });
}

Async<Probe> LocalStation::testCamera(CameraSettings camera, bool subStream, QSize size) {
    constexpr QSize largest(1920, 1920);
    return probeCamera(camera, subStream ? camera.subUrl : camera.url, settings_.limits,
                       size.expandedTo({2, 2}).boundedTo(largest));
}

Async<> LocalStation::testUplink(UplinkSettings uplink) {
    const auto target = Target::of(uplink, settings_);
    co_await timeout(budgets[Limit::Test], target->test());
}

Async<ServerAnswer> LocalStation::testAlert(AlertSettings alert) {
    const Receipt receipt = co_await sendAlert(std::move(alert), settings_.stationName(), Message::ofTest(), budgets);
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
