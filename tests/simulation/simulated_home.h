// A whole station in a simulated world.
#pragma once

#include "camera/model/event_json.h"
#include "camera/station/local_station.h"
#include "camera/storage/ledger_reader.h"
#include "core/shutdown.h"
#include "tests/simulation/world/world.h"
#include "tests/support/event_record.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QTemporaryDir>

#include <gmock/gmock.h>

#include <sys/resource.h>

namespace watchpost::test {

using audit::Fact;

/// A station with one camera, one uplink and one alert.
class SimulatedHome {
public:
    explicit SimulatedHome(quint32 seed = 1) : world(seed, folder.path()) {
        setpriority(PRIO_PROCESS, 0, 10); // A simulation takes a whole core, and tests in real time may run beside it.
        set(Fact::SendsJpeg, 1);
        set(Fact::FramePause, 1000);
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
    /// Sets a fact about the camera, the uplink or the computer, from now on.
    void set(Fact fact, qint64 value) { world.set(fact, 0, value); }
    void pass(Duration span) { world.simulation.advance(span); }
    TimeRange letSomebodyWalk() {
        const WallTime from = wallTimeNow();
        set(Fact::Visitor, 1);
        pass(20s);
        set(Fact::Visitor, 0);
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
        for (const QByteArray& post : world.servers.posts)
            names << QJsonDocument::fromJson(post)["event"].toString();
        return names;
    }
    /// The clips on the disk, each by its name.
    [[nodiscard]] QMap<QString, QByteArray> clips() const {
        QMap<QString, QByteArray> all;
        for (QDirIterator files(world.dataFolder(), {"*.mkv", "*.mp4"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            all[files.fileName()] = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        }
        return all;
    }

    /// A day's syncs would take far longer on a disk than all the rest, so the folder is in memory.
    QTemporaryDir folder{"/dev/shm/watchpost-world-XXXXXX"};
    simulated::World world;
    EventRecord events;
    LocalStation station{
        {.station = "Home",
         .cameras = {{.name = "Porch", .url = "rtsp://porch/"}},
         .uplinks = {{.name = "NAS", .url = simulated::Servers::urlOf(0)}},
         .alerts = {{.name = "Phone",
                     .url = simulated::Servers::urlOf(audit::phone),
                     .on = {"motion.start", "trigger.start", "camera.lost", "camera.live", "disk.alarm"}}}},
        world.dataFolder()};
};

} // namespace watchpost::test
