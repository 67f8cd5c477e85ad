#include "camera/station/local_station.h"

#include "camera/history/camera_names.h"
#include "camera/storage/index_place.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/runtime.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QThread>

namespace watchpost {
namespace {

constexpr int mostModels = 8;
constexpr Duration longestOwnDelay = 500ms;

Async<> snapshotOf(std::shared_ptr<LocalCamera> camera) {
    currentTask().setTag(camera->name());
    co_await camera->snapshots().take();
}

} // namespace

LocalStation::LocalStation(Settings settings, const QString& dataFolder, Configuration::Setup configuration)
    : settings_(std::move(settings)),
      configuration_(std::move(configuration), settings_, std::bind_front(&LocalStation::apply, this), events, budgets),
      archive_(dataFolder, events, budgets), models_(std::clamp(QThread::idealThreadCount(), 1, mostModels), budgets),
      cameraServices_{archive_,
                      events,
                      budgets,
                      models_,
                      DecodeSlots::forThisMachine(),
                      std::bind_front(&LocalStation::restartCamera, this),
                      trail_} {
    configuration_.onEdited = [this](const Settings& before, Configuration::Editor editor) {
        const bool isOfFile = editor == Configuration::Editor::File;
        trail_.noteEdit(isOfFile ? Actor{.address = "configuration file"} : trail_.actor(), before, settings_);
    };
    connect(&log_, &CancellationLog::logged, this, &Station::logged);
    events.on<event::ApiFailed>(this, [this](const auto& failure) { apiProblem_ = failure.reason; });
    events.on<event::ApiListening>(this, [this](const auto&) { apiProblem_.clear(); });
    events.on<event::OrderReceived>(this, [this](const auto& order) { static_cast<void>(orders_.trySend(order)); });
    configuration_.start();
}

void LocalStation::apply(Settings settings) {
    settings_ = std::move(settings);
    budgets.set(settings_.limits);
    Runtime::current().setCleanupBudget(settings_.limits[Limit::Cleanup]);

    std::vector<Route> routes;
    routes.reserve(settings_.uplinks.size());
    for (const UplinkSettings& uplink : settings_.uplinks)
        routes.push_back({uplink.id(), uplink.origin == Origin::Demo, !uplink.isBroker()});
    archive_.store()->setRoutes(std::move(routes));

    logins_.updateFromSettings();
    waits_.follow(settings_);
    coverage_.follow(settings_);
    alerts_.follow(settings_.alerts, settings_, alertServices_);
    troubles_.updateFromSettings();
    heartbeat_.updateFromSettings();
    checks_.updateFromSettings();
    models_.setModel(settings_.model);
    cameras_.follow(settings_.cameras, settings_, cameraServices_);
    uplinks_.follow(settings_.uplinks, settings_, archive_, events);
    changed_.notifyAll();
    emit settingsChanged();
}

void LocalStation::restartCamera(const QString& id) {
    cameras_.restart(id, "reconnect");
    changed_.notifyAll();
}

void LocalStation::askForPicture(const QString& cameraId) {
    for (const auto& camera : localCameras()) {
        if (camera->settings().id() == cameraId)
            camera->snapshots().askForOneOfMotion();
    }
}

CommandResult LocalStation::requestSnapshots(QStringList cameras) {
    if (std::ranges::any_of(cameras, [this](const QString& name) { return !settings_.camera(name); }))
        return {CommandResult::Kind::NotFound, "there is no camera with one of these names"};
    if (!commands_.trySend(cameras))
        return {CommandResult::Kind::Busy, "too many snapshots are waiting"};
    for (const QString& name : cameras.isEmpty() ? QStringList(QString()) : cameras)
        trail_.noteOrExtend({Action::Control, "saved a snapshot", idOfShown(name, settings_)});
    return {};
}

CommandResult LocalStation::retryUplink(QString uplink) {
    const auto found = std::ranges::find(settings_.uplinks, uplink, &UplinkSettings::name);
    if (found == settings_.uplinks.end())
        return {CommandResult::Kind::NotFound, "there is no uplink with this name"};
    uplinks_.restart(found->id(), "retry");
    trail_.noteOrExtend({Action::Configure, "tried the uplink \"" + uplink + "\" again"});
    changed_.notifyAll();
    return {};
}

CommandResult LocalStation::cancelWait(std::uint64_t span) {
    Timeout* scope = history_.scopeOf(span);
    if (!scope)
        return {CommandResult::Kind::NotFound, "this wait has ended, or never was"};
    trail_.noteOrExtend({Action::Control, "cancelled the wait \"" + QString::fromStdString(scope->name()) + '"',
                         ownerOf(*scope->task(), WorkerKind::Camera)});
    scope->expireNow(Cause::User);
    return {};
}

std::vector<std::shared_ptr<Camera>> LocalStation::cameras() const {
    return {localCameras().begin(), localCameras().end()};
}

std::vector<std::shared_ptr<ServedCamera>> LocalStation::servedCameras() const {
    return {localCameras().begin(), localCameras().end()};
}

StationStatus LocalStation::status() const {
    const DiskHealth& disk = archive_.health;
    StationStatus status{.dataFolder = archive_.store()->folder(),
                         .bytesUsed = housekeeping_.use().ours,
                         .bytesFree = housekeeping_.use().free,
                         .diskAlarm = disk.alarm().isEmpty() ? disk.warning() : disk.alarm(),
                         .diskMissing = !archive_.store()->index.missingDisk().isEmpty(),
                         .retentionNote = housekeeping_.notice(),
                         .configMistake = configuration_.mistake(),
                         .saveProblem = configuration_.saveProblem(),
                         .stuckCalls = Runtime::current().abandonedThreads().size()};
    for (const auto& uplink : uplinks_.units())
        status.uplinks.push_back(uplink->status());
    for (const auto& alert : alerts_.units())
        status.alerts.push_back(alert->status());
    status.heartbeatProblem = heartbeat_.problem();
    status.mode = modes_.state();
    status.modelProblem = models_.problem();
    status.apiProblem = settings_.api ? apiProblem_ : QString();
    status.failedChecks = checks_.failed();
    return status;
}

Async<> LocalStation::run() {
    // An unlocked keyring answers at once. A keyring that asks its owner must not hold up the other cameras.
    const Task<> passwords = spawn("passwords", configuration_.fetchPasswords());
    static_cast<void>(co_await attempt(waitFor(budgets[Limit::Passwords], [&]() -> Async<> {
        while (!passwords.done())
            co_await Runtime::current().treeChanged().wait("the keyring");
    })));

    co_await taskGroup("station", [&](TaskGroup& group) {
        group.spawn("storage", housekeeping_.run());
        group.spawn("configuration", configuration_.watchFile());
        group.spawn("commands", serveCommands());
        group.spawn("mode", modes_.run());
        group.spawn("commands from brokers", obeyBrokers());
        group.spawn("records", keepSavingRecords());
        group.spawn("audit trail", trail_.run());
        group.spawn("logins", logins_.run());
        group.spawn("statistics", reportEachSecond());
        group.spawn("clock", watchTheClock());
        group.spawn("heartbeat", heartbeat_.run());
        group.spawn("detection", models_.run());
        group.spawn("checks", checks_.run());
        group.spawn("outcomes of outages", outageEnds_.run());
        group.spawn("fetching", fetches_.run());
        return supervise(group);
    });
}

Async<> LocalStation::supervise(TaskGroup& group) {
    while (true) {
        cameras_.startDue(group);
        uplinks_.startDue(group);
        alerts_.startDue(group);
        co_await changed_.wait("a change of settings");
    }
}

Async<> LocalStation::saveRecords() {
    co_await coverage_.save();
    co_await log_.save();
    co_await journal_.save();
    co_await waits_.save(false);
    co_await log_.pictures.save(false);
}

Async<> LocalStation::saveAfterShutdown(ShutdownReport report) {
    log_.noteShutdown(report, settings_.limits[Limit::Shutdown]);
    coverage_.noteShutdown();
    co_await saveRecords();
    co_await trail_.save();
    co_await logins_.save();
    for (const auto& alert : std::vector(alerts_.units()))
        co_await alert->save();
    co_await waits_.save(true);
    co_await log_.pictures.save(true);
}

Async<> LocalStation::tellWhereIndexIs() {
    const auto path = co_await attempt(archive_.use([](const Store& store) { return indexPathOf(store.folder()); }));
    if (path.ok() && !path.value().startsWith(archive_.store()->folder() + "/index."))
        events.publish(event::IndexKeptApart{
            path.value(),
            "a network share cannot hold the index, so the clips are there and the index is on this computer"});
}

Async<> LocalStation::keepSavingRecords() {
    co_await archive_.health.checked();
    if (archive_.health.outage().isEmpty())
        co_await tellWhereIndexIs();
    while (true) {
        static_cast<void>(co_await attempt(saveRecords())); // Unsaved records wait, and the disk has its own alarm.
        co_await sleep(2s, "its next check");
    }
}

void LocalStation::tellOfModel() {
    if (models_.problem() != toldModelProblem_ && !models_.problem().isEmpty())
        events.publish(event::ModelFailed{models_.problem()});
    toldModelProblem_ = models_.problem();

    const QString& lateness = models_.reviewPace();
    if (!lateness.isEmpty() && !toldModelIsBehind_)
        events.publish(event::DetectionBehind{lateness});
    if (lateness.isEmpty() && toldModelIsBehind_)
        events.publish(event::DetectionOk{});
    toldModelIsBehind_ = !lateness.isEmpty();
}

Async<> LocalStation::reportEachSecond() {
    for (TimePoint due = now() + 1s;; due = std::max<TimePoint>(due + 1s, now() + 500ms)) {
        co_await sleepUntil(due, "the next second");
        const bool stoodStill = now() - due > longestOwnDelay;
        if (stoodStill)
            archive_.health.noteStoodStill();
        tellOfModel();
        events.publish(event::ModeReported{modes_.state()});
        for (const auto& one : std::vector(localCameras())) {
            if (stoodStill)
                one->noteStoodStill({due - 1s, now()});
            one->report();
            if (one->screen(StreamKind::Watched).watched())
                trail_.noteWatching(one->settings().id());
            co_await yield(); // Hundreds of cameras in one turn would hold up their frames.
        }
    }
}

Async<> LocalStation::watchTheClock() {
    constexpr Milliseconds smallestStep = 2s;
    const auto bootTime = [] { return wallTimeNow() - uptime().count(); };
    while (true) {
        const WallTime bootedBefore = bootTime();
        co_await sleep(1s, "the next second");
        if (const Milliseconds step(bootTime() - bootedBefore); std::chrono::abs(step) >= smallestStep)
            events.publish(event::ClockStepped{step});
        if (asleepSince_) // `wakeUp` reports a sleep that was announced.
            continue;
        if (const Milliseconds slept = catchUpWithSleep(); slept > 0ms)
            events.publish(event::StationInterrupted{slept, true});
    }
}

Async<> LocalStation::prepareForSleep() {
    asleepSince_ = wallTimeNow();
    for (const auto& one : localCameras())
        one->setAsleep(true);
    while (std::ranges::any_of(localCameras(), [](const auto& one) { return one->activity().recording; }))
        co_await sleep(50ms, "the clips to close");
    co_await saveRecords();
}

void LocalStation::wakeUp() {
    catchUpWithSleep();
    for (const auto& one : localCameras())
        one->setAsleep(false);
    if (asleepSince_)
        events.publish(event::StationInterrupted{Milliseconds(wallTimeNow() - *asleepSince_), true});
    asleepSince_.reset();
}

Milliseconds LocalStation::catchUpWithSleep() {
    noticeSleep();
    const Milliseconds before = std::exchange(timeAsleep_, timeAsleep());
    if (timeAsleep_ - before < shortestSleep)
        return 0ms;
    // The runtime's clock stands still during sleep, so the last picture before it would pass for live.
    for (const QString& id : settings_.cameraIds())
        cameras_.restart(id, "the computer has slept");
    changed_.notifyAll();
    return timeAsleep_ - before;
}

Async<> LocalStation::serveCommands() {
    while (const auto names = co_await commands_.receive())
        co_await snapshot(*names);
}

Async<> LocalStation::snapshot(QStringList names) {
    QStringList asked;
    std::vector<Task<>> tasks;
    for (const auto& one : localCameras()) {
        if (names.isEmpty() ? !one->settings().paused : names.contains(one->name())) {
            asked << one->name();
            tasks.push_back(
                spawn(workerName("snapshot \"" + one->name() + '"', WorkerKind::Snapshot, one->settings().id()),
                      snapshotOf(one)));
        }
    }
    static_cast<void>(co_await attempt(waitFor(budgets[Limit::SnapshotAll], gatherResults(tasks))));

    QStringList missed;
    for (qsizetype i = 0; i < asked.size(); ++i) {
        if (!tasks[i].result().ok())
            missed << asked[i];
    }
    events.publish(event::SnapshotsDone{asked.size() - missed.size(), missed});
}

} // namespace watchpost
