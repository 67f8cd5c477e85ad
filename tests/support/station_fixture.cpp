#include "tests/support/station_fixture.h"

#include "camera/model/event_json.h"
#include "core/finally.h"

namespace watchpost::test {

CameraSettings cameraAt(const QString& url, const QString& name) {
    return {.name = name, .url = url, .record = Recording::Off};
}

CameraSettings withOwnGrab(CameraSettings camera, Milliseconds limit) {
    camera.limits.set[Limit::Grab] = limit;
    return camera;
}

void StationTest::start(Settings settings, Configuration::Setup configuration) {
    make(std::move(settings), std::move(configuration));
    spawn(LocalStation::taskName(), station->run());
}

void StationTest::make(Settings settings, Configuration::Setup configuration) {
    if (settings.storage.freeGigabytes == StorageSettings().freeGigabytes)
        settings.storage.freeGigabytes = 0; // The machine's own free space must not matter.
    station.emplace(std::move(settings), folder.filePath("data"), std::move(configuration));
    QObject::connect(&station->events, &EventBus::publish, [this](const Event& event) { events.add(toJson(event)); });
    QObject::connect(&*station, &Station::logged, [this](const LogEntry& entry) { logged[entry.id] = entry; });
}

void StationTest::change(const std::function<void(Settings&)>& edit) {
    Settings settings = station->settings();
    edit(settings);
    station->apply(settings);
}

void StationTest::stop() {
    endTasks();
    station.reset();
}

void StationTest::endTasks() {
    if (!station)
        return;
    const auto task = spawn("shutdown", [this]() -> Async<ShutdownReport> {
        const ShutdownReport report = co_await shutdown(20s);
        static_cast<void>(co_await attempt(station->saveAfterShutdown(report)));
        co_return report;
    });
    ASSERT_EVENTUALLY(task.done());
    EXPECT_THAT(task.result().value().unfinished, testing::IsEmpty());
}

bool StationTest::flows(int frames, const QString& name) const {
    const qint64 wanted = received(name) + frames;
    return eventually([&] { return live(name) && received(name) >= wanted; });
}

QString StationTest::firstLoss() const {
    return eventually([this] { return events.count("camera.lost") > 0; })
               ? events.all("camera.lost")[0]["reason"].toString()
               : "it was never lost";
}

std::vector<LogEntry> StationTest::loggedBy(const QString& scope) const {
    std::vector<LogEntry> entries;
    for (const auto& [id, entry] : logged) {
        if (entry.scope == scope)
            entries.push_back(entry);
    }
    return entries;
}

} // namespace watchpost::test
