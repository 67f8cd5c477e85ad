// A whole station in a simulated world.
#pragma once

#include "camera/model/event_json.h"
#include "camera/station/local_station.h"
#include "camera/storage/ledger_reader.h"
#include "core/shutdown.h"
#include "tests/simulation/world.h"
#include "tests/support/event_record.h"

#include <QDirIterator>
#include <QJsonDocument>

#include <gmock/gmock.h>

namespace watchpost::test {

/// A station with one camera, one uplink and one alert.
class SimulatedHome {
public:
    explicit SimulatedHome(quint32 seed = 1) : world(seed) {
        QObject::connect(&station.events, &EventBus::publish, [this](const Event& event) {
            if (!std::holds_alternative<event::CameraStats>(event))
                events.add(toJson(event));
        });
        spawn(LocalStation::taskName(), station.run());
    }
    SimulatedHome(const SimulatedHome&) = delete;
    SimulatedHome& operator=(const SimulatedHome&) = delete;
    ~SimulatedHome() { EXPECT_THAT(world.simulation.run(shutdown(20s)).unfinished, testing::IsEmpty()); }

    void change(const std::function<void(Settings&)>& edit) {
        Settings settings = station.settings();
        edit(settings);
        station.apply(settings);
    }
    void pass(Duration span) { world.simulation.advance(span); }
    TimeRange letSomebodyWalk() {
        const WallTime from = wallTimeNow();
        porch.somebodyWalks = true;
        pass(20s);
        porch.somebodyWalks = false;
        return {from, wallTimeNow()};
    }
    [[nodiscard]] CoverageSpans spansCalled(Coverage state, TimeRange range) {
        world.simulation.run(station.saveRecords());
        CoverageSpans spans = LedgerReader(world.dataFolder()).coverage("Porch", range.from, range.to);
        std::erase_if(spans, [state](const CoverageSpan& span) { return span.state != state; });
        return spans;
    }
    [[nodiscard]] Milliseconds timeCalled(Coverage state, TimeRange range) {
        Milliseconds total{};
        for (const CoverageSpan& span : spansCalled(state, range))
            total += Milliseconds(span.length());
        return total;
    }
    /// The events that the phone has been told of.
    [[nodiscard]] QStringList told() const {
        QStringList names;
        for (const SimulatedServer::Post& post : phone.posts)
            names << QJsonDocument::fromJson(post.body)["event"].toString();
        return names;
    }
    /// The clips on the disk, each by its name.
    [[nodiscard]] QMap<QString, QByteArray> clips() const {
        QMap<QString, QByteArray> all;
        for (QDirIterator files(world.dataFolder(), {"*.mkv"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            all[files.fileName()] = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        }
        return all;
    }

    World world;
    SimulatedCamera& porch = world.cameras["porch"];
    SimulatedServer& nas = world.servers["nas"];
    SimulatedServer& phone = world.servers["phone"];
    EventRecord events;
    LocalStation station{
        {.station = "Home",
         .cameras = {{.name = "Porch", .url = "rtsp://porch/"}},
         .uplinks = {{.name = "NAS", .url = "http://nas/store/"}},
         .alerts = {{.name = "Phone",
                     .url = "http://phone/",
                     .on = {"motion.start", "trigger.start", "camera.lost", "camera.live", "disk.alarm"}}}},
        world.dataFolder()};
};

} // namespace watchpost::test
