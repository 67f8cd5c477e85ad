#include "camera/station/station.h"

#include "camera/storage/housekeeping.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/runtime.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QJsonArray>
#include <QThread>

namespace watchpost {
namespace {

/// With only one, a core idles while the next decoder wakes, which on a virtual machine is long enough to lose frames.
constexpr int decodersPerCore = 2;

/// Keeps the unit alive while it runs, and starts only when its earlier runs have cleaned up.
template <class Unit>
Async<> runAfter(std::vector<Task<>> earlier, std::shared_ptr<Unit> unit) {
    if (!earlier.empty())
        co_await gatherResults(std::move(earlier));
    co_await unit->run();
}

Async<> snapshotOf(std::shared_ptr<Camera> camera) {
    currentTask().setTag(camera->name());
    co_await camera->snapshot();
}

QString titled(const char* kind, const QString& name) { return kind + (" \"" + name + '"'); }

} // namespace

Station::Station(Settings settings, const QString& dataFolder)
    : archive_(dataFolder, events),
      decodeSlots_(std::make_shared<DecodeSlots>(decodersPerCore * QThread::idealThreadCount())) {
    events.add(this, [this](const QString& event, const QJsonObject& fields) {
        for (auto& [name, worker] : uplinks_)
            worker.unit->hear(event, fields);
    });
    apply(std::move(settings));
}

template <class Unit>
void Station::restart(Workers<Unit>& workers, const QString& name, const char* owner) {
    const auto found = workers.find(name);
    if (found != workers.end() && !std::exchange(found->second.due, true))
        found->second.cancel(owner);
    changed_.notifyAll();
}

template <class Unit, class UnitSettings>
void Station::follow(Workers<Unit>& workers, const std::vector<UnitSettings>& wanted, const auto&... extras) {
    std::erase_if(workers, [&](const auto& entry) {
        const bool removed = std::ranges::count(wanted, entry.first, &UnitSettings::name) == 0;
        if (removed)
            entry.second.cancel("settings");
        return removed;
    });
    for (const UnitSettings& one : wanted) {
        if (!workers.contains(one.name))
            workers[one.name].unit = std::make_shared<Unit>(one, settings_, archive_, events, extras...);
        else if (workers[one.name].unit->configure(one, settings_))
            restart(workers, one.name, "settings");
    }
}

void Station::apply(Settings settings) {
    settings_ = std::move(settings);
    Runtime::current().setCleanupBudget(settings_.limits[Limit::Cleanup]);
    snapshotAll_.set(settings_.limits[Limit::SnapshotAll]);

    std::vector<Route> routes;
    routes.reserve(settings_.uplinks.size());
    for (const UplinkSettings& uplink : settings_.uplinks)
        routes.push_back({uplink.name, uplink.origin == Origin::Demo, !uplink.isBroker()});
    archive_.store()->setRoutes(std::move(routes));

    follow(cameras_, settings_.cameras, decodeSlots_);
    follow(uplinks_, settings_.uplinks);
    changed_.notifyAll();
    onSettings();
}

void Station::reconnect(const QString& camera) { restart(cameras_, camera, "reconnect"); }

void Station::retryUplink(const QString& uplink) { restart(uplinks_, uplink, "retry"); }

std::vector<std::shared_ptr<Camera>> Station::cameras() const {
    std::vector<std::shared_ptr<Camera>> list;
    list.reserve(cameras_.size());
    for (const CameraSettings& one : settings_.cameras)
        list.push_back(camera(one.name));
    return list;
}

std::shared_ptr<Camera> Station::camera(const QString& name) const {
    return cameras_.contains(name) ? cameras_.at(name).unit : nullptr;
}

std::vector<std::shared_ptr<Uplink>> Station::uplinks() const {
    std::vector<std::shared_ptr<Uplink>> list;
    list.reserve(uplinks_.size());
    for (const UplinkSettings& one : settings_.uplinks)
        list.push_back(uplinks_.at(one.name).unit);
    return list;
}

Async<> Station::run() {
    co_await taskGroup("station", [this](TaskGroup& group) {
        group.spawn("storage", keepHouse(archive_, settings_, events));
        group.spawn("commands", serveCommands());
        group.spawn("records", keepSavingRecords());
        group.spawn("statistics", publishStats());
        group.spawn("clock", watchTheClock());
        return supervise(group);
    });
}

Async<> Station::supervise(TaskGroup& group) {
    const auto startDue = [&group](const char* kind, auto& workers) {
        for (auto& [name, worker] : workers) {
            std::erase_if(worker.runs, [](const Task<>& run) { return run.done(); });
            if (std::exchange(worker.due, false))
                worker.runs.push_back(group.spawn(titled(kind, name), runAfter(worker.runs, worker.unit)));
        }
    };
    while (true) {
        startDue("camera", cameras_);
        startDue("uplink", uplinks_);
        co_await changed_.wait("a change of settings");
    }
}

Async<> Station::saveRecords() {
    co_await log_.save();
    co_await journal_.save();
}

Async<> Station::keepSavingRecords() {
    while (true) {
        co_await sleep(2s, "its next round");
        static_cast<void>(co_await attempt(saveRecords())); // They stay in memory, and the disk has its own alarm.
    }
}

Async<> Station::publishStats() {
    for (TimePoint due = now() + 1s;; due = std::max<TimePoint>(due + 1s, now() + 500ms)) {
        co_await sleepUntil(due, "the next second");
        for (const auto& one : cameras())
            one->publishStats();
    }
}

Async<> Station::watchTheClock() {
    constexpr Milliseconds smallestStep = 2s;
    const auto bootTime = [] { return wallTimeNow() - uptime().count(); };
    for (WallTime before = bootTime(); true;) {
        co_await sleep(1s, "the next second");
        const WallTime after = bootTime();
        if (const qint64 step = after - std::exchange(before, after); std::abs(step) >= smallestStep.count())
            events("clock.stepped", {{"by_ms", step}});
    }
}

bool Station::requestSnapshots(const QStringList& cameras) { return commands_.trySend(cameras); }

Async<> Station::serveCommands() {
    while (const auto names = co_await commands_.receive())
        co_await snapshot(*names);
}

Async<> Station::snapshot(QStringList names) {
    QStringList asked;
    std::vector<Task<>> tasks;
    for (const auto& one : cameras()) {
        if (names.isEmpty() ? !one->settings().paused : names.contains(one->name())) {
            asked << one->name();
            tasks.push_back(spawn(titled("snapshot", one->name()), snapshotOf(one)));
        }
    }
    static_cast<void>(co_await attempt(waitFor(snapshotAll_, gatherResults(tasks))));

    QJsonArray missed;
    for (qsizetype i = 0; i < asked.size(); ++i) {
        if (!tasks[i].result().ok())
            missed << asked[i];
    }
    events("snapshots.done", {{"saved", asked.size() - missed.size()}, {"missed", missed}});
}

} // namespace watchpost
