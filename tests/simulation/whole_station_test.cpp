// A whole station in a simulated world, with no socket and no sleep.
#include "core/sleep.h"
#include "tests/simulation/simulated_home.h"

namespace watchpost::test {
namespace {

using testing::ElementsAre;

TEST(WholeStation, RunsADayAndRecordsSendsAndTellsOfEachVisit) {
    // The sanitizers are several times slower, and find nothing in the later hours that the first ones lack.
    constexpr int hours = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ? 3 : 24;
    SimulatedHome home;
    const WallTime start = wallTimeNow();
    std::vector<TimeRange> visits;
    QStringList expected;
    for (int hour = 0; hour < hours; ++hour) {
        home.set(Fact::Unreachable, hour == 1 ? 1 : 0);
        home.pass(20min);
        visits.push_back(home.letSomebodyWalk());
        expected << "motion.start";
        home.pass(20min - 20s);
        if (hour == 0)
            expected << "camera.lost" << "camera.live";
        home.set(Fact::Unplugged, hour == 0 ? 1 : 0);
        home.pass(10min);
        home.set(Fact::Unplugged, 0);
        home.pass(10min);
    }

    EXPECT_EQ(Milliseconds(wallTimeNow() - start), std::chrono::hours(hours));
    EXPECT_EQ(home.told(), expected);
    for (const TimeRange& visit : visits)
        EXPECT_EQ(home.timeCalled(Coverage::Recorded, visit), 20s);
    const TimeRange day{start, wallTimeNow()};
    EXPECT_NEAR(toSeconds(home.timeCalled(Coverage::Lost, day)), 600, 17) << "the longest back-off is 15 s";
    EXPECT_GT(home.timeCalled(Coverage::Idle, day), hours * 59min - 11min);

    const QMap<QString, QByteArray> clips = home.clips();
    EXPECT_EQ(clips.size(), hours);
    for (const QString& name : clips.keys()) {
        const auto isItsCopy = [&](const auto& file) {
            return file.first.endsWith(name) && file.second.bytes == clips[name];
        };
        EXPECT_EQ(std::ranges::count_if(home.world.servers.files[0], isItsCopy), 1) << name.toStdString();
    }
}

TEST(WholeStation, DoesTheSameAgainFromTheSameSeed) {
    const auto timesOfOutage = [](quint32 seed) {
        SimulatedHome home(seed);
        home.pass(1min);
        home.set(Fact::Unplugged, 1);
        home.pass(2min);
        home.set(Fact::Unplugged, 0);
        home.pass(1min);
        QStringList times;
        for (const char* name : {"camera.lost", "camera.live"}) {
            for (const QJsonObject& event : home.events.all(name))
                times << event["time"].toString();
        }
        return times;
    };
    const QStringList first = timesOfOutage(7);
    EXPECT_GT(first.size(), 2);
    EXPECT_EQ(timesOfOutage(7), first);
    EXPECT_NE(timesOfOutage(8), first);
}

TEST(WholeStation, TellsOfADiskThatFailsAndRecordsAgainOnceItIsWell) {
    SimulatedHome home;
    home.pass(1min);
    home.set(Fact::DiskBroken, 1);
    home.letSomebodyWalk();
    home.pass(2min);
    EXPECT_THAT(home.told(), testing::Contains("disk.alarm"));
    EXPECT_THAT(home.clips(), testing::IsEmpty());
    home.set(Fact::DiskBroken, 0);
    home.pass(2min);
    const TimeRange visit = home.letSomebodyWalk();
    home.pass(1min);
    EXPECT_EQ(home.timeCalled(Coverage::Recorded, visit), 20s);
}

TEST(WholeStation, SendsEachFileOnceThoughAFullDiskCannotNoteIt) {
    SimulatedHome home;
    home.change([](Settings& settings) { settings.storage.freeGigabytes = 0; });
    home.set(Fact::Unreachable, 1);
    for (int visit = 0; visit < 8; ++visit) {
        home.pass(30s);
        home.letSomebodyWalk();
    }
    home.pass(30s);
    const auto saved = home.events.count("clip.saved") + home.events.count("snapshot.saved");
    ASSERT_EQ(saved, 16);
    home.world.disk.leaveFree(0);
    home.set(Fact::DiskCrowded, 1);
    home.set(Fact::Unreachable, 0);
    home.pass(2min);
    EXPECT_EQ(home.events.count("disk.alarm"), 1);
    EXPECT_EQ(home.events.count("upload.done"), saved);
    home.set(Fact::DiskCrowded, 0);
    home.pass(2min);
    EXPECT_EQ(home.events.count("upload.done"), saved);
    EXPECT_EQ(home.station.status().uplinks.front().waiting, 0);
}

TEST(WholeStation, TellsOfEachStallOnceAndRecordsOnEitherSideOfIt) {
    SimulatedHome home;
    home.set(Fact::FramePause, 100);
    home.change([](Settings& settings) { settings.cameras[0].record = Recording::Always; });
    const WallTime start = wallTimeNow();
    std::vector<WallTime> cuts;
    for (int stall = 0; stall < 2; ++stall) {
        home.pass(30s);
        cuts.push_back(wallTimeNow());
        home.set(Fact::Unplugged, 1);
        home.pass(200ms);
        home.set(Fact::Unplugged, 0);
    }
    home.pass(30s);

    EXPECT_EQ(home.events.count("camera.lost"), 2);
    EXPECT_EQ(home.events.count("camera.live"), 3);
    const TimeRange whole{start, wallTimeNow()};
    EXPECT_EQ(home.spansCalled(Coverage::Recorded, whole).size(), 3U);
    const CoverageSpans lost = home.spansCalled(Coverage::Lost, whole);
    ASSERT_EQ(lost.size(), 2U);
    EXPECT_NEAR(lost[0].from, cuts[0], 100);
    EXPECT_NEAR(lost[1].from, cuts[1], 100);
}

TEST(WholeStation, RecordsOneClipInTheHoursOfItsSchedule) {
    SimulatedHome home;
    const QTime opening = QDateTime::fromMSecsSinceEpoch(wallTimeNow()).time().addSecs(120);
    home.change([&](Settings& settings) {
        settings.cameras[0].record = Recording::Always;
        settings.cameras[0].schedule =
            Schedule(QStringList(opening.toString("HH:mm-") + opening.addSecs(180).toString("HH:mm")));
    });
    const WallTime start = wallTimeNow();
    home.pass(10min);
    EXPECT_EQ(home.events.count("clip.saved"), 1);
    EXPECT_EQ(home.timeCalled(Coverage::Recorded, {start + 120'000, start + 299'000}), 179s);
    EXPECT_EQ(home.timeCalled(Coverage::Off, {start, start + 110'000}), 110s);
}

TEST(WholeStation, TellsOfSomeoneWhoIsInViewWhenTheOwnerLeaves) {
    SimulatedHome home;
    home.change([](Settings& settings) { settings.alerts[0].modes = {"away"}; });
    home.world.simulation.run(home.station.setMode(Mode::Home, "the owner"));
    const auto motion = home.station.events.activities.begin({.camera = {"Porch", "Porch"}});
    home.pass(5min);
    EXPECT_THAT(home.told(), testing::IsEmpty());
    home.world.simulation.run(home.station.setMode(Mode::Away, "the owner"));
    home.pass(5s);
    EXPECT_THAT(home.told(), ElementsAre("motion.start"));
}

TEST(WholeStation, SendsAFreshPictureOfWhatHasGoneOnSinceBeforeAnAlertWasEdited) {
    SimulatedHome home;
    home.change([](Settings& settings) {
        settings.alerts[0].format = AlertFormat::Ntfy;
        settings.alerts[0].on = {"camera.lost"};
    });
    const auto motion = home.station.events.activities.begin({.camera = {"Porch", "Porch"}});
    home.pass(5min);
    EXPECT_EQ(home.events.count("snapshot.saved"), 0);
    home.change([](Settings& settings) { settings.alerts[0].on << "motion.start"; });
    home.pass(5s);
    ASSERT_EQ(home.events.count("snapshot.saved"), 1);
    QFile picture(home.events.last("snapshot.saved", "path"));
    ASSERT_TRUE(picture.open(QIODevice::ReadOnly));
    ASSERT_EQ(home.world.servers.posts.size(), 1U);
    EXPECT_TRUE(home.world.servers.posts[0] == picture.readAll());
}

/// A whole source of activity, as docs/architecture.md shows it.
Async<> ringBell(EventBus& events, CameraRef camera) {
    const auto ringing =
        events.activities.begin({.camera = camera, .source = Activity::Source::Command, .text = "gate bell"});
    co_await sleep(10s, "the visitor");
}

TEST(WholeStation, RecordsListsAndTellsOfAnActivityFromANewSource) {
    SimulatedHome home;
    home.pass(1min);
    const WallTime from = wallTimeNow();
    home.world.simulation.run(ringBell(home.station.events, {"Porch", "Porch"}));
    home.pass(1min);

    EXPECT_EQ(home.timeCalled(Coverage::Recorded, {from, from + 10'000}), 10s);
    EXPECT_THAT(home.told(), ElementsAre("trigger.start"));
    EXPECT_EQ(home.events.count("trigger.end", {{"text", "gate bell"}}), 1);
    const auto catalogue = home.world.simulation.run(home.station.readCatalogue({}, 0));
    ASSERT_EQ(catalogue->events.size(), 1U);
    const Catalogue::Segment& event = catalogue->events[0].segment;
    EXPECT_EQ(std::tuple(event.start, event.end, event.raisedBy), std::tuple(from, from + 10'000, "gate bell"));
    EXPECT_TRUE(event.text.endsWith(".jpg"));
}

} // namespace
} // namespace watchpost::test
