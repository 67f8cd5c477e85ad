// When a camera records.
#include "camera/base/typed_time.h"
#include "camera/settings/config_file.h"
#include "tests/support/cameras.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/station_fixture.h"
#include "tests/support/time_zone.h"

#include <random>

namespace watchpost::test {
namespace {

TEST(Schedules, RunAcrossMidnightAndTheWeeksEnd) {
    const Schedule schedule(QStringList{"Mon-Fri 18:00-07:00", " sunday  23:30 – 0:15"});
    for (const char* time :
         {"2026-03-02 18:00", "2026-03-03 06:59", "2026-03-07 06:59", "2026-03-08 23:30", "2026-03-02 00:14"})
        EXPECT_TRUE(schedule.covers(parseTime(time))) << time;
    for (const char* time :
         {"2026-03-02 17:59", "2026-03-02 06:00", "2026-03-03 07:00", "2026-03-07 18:00", "2026-03-02 00:15"})
        EXPECT_FALSE(schedule.covers(parseTime(time))) << time;
}

TEST(Schedules, FollowTheClockOnTheWallThroughDaylightSaving) {
    const TimeZone zone("CET-1CEST,M3.5.0,M10.5.0/3");
    const Schedule night(QStringList{"Sat 22:00-06:00"});
    for (const auto& [saturday, hours] : {std::pair{"2026-03-21", 8}, {"2026-03-28", 7}, {"2026-10-24", 9}}) {
        int covered = 0;
        for (int hour = 0; hour < 48; ++hour)
            covered += night.covers(parseTime(saturday) + toMilliseconds(hour * 1h)) ? 1 : 0;
        EXPECT_EQ(covered, hours) << saturday;
    }
}

TEST(Schedules, AnyWeekSurvivesTheFileAndAMistakeIsNamed) {
    std::mt19937 random(15); // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int round = 0; round < 20; ++round) {
        Schedule::Week week;
        for (int run = 0; run < round; ++run) {
            for (std::size_t minute = random() % week.size(), end = minute + (random() % 2000); minute < end; ++minute)
                week.set(minute % week.size());
        }
        const Settings settings{
            .cameras = {{.name = "A", .url = "rtsp://a/", .keepDays = round, .schedule = Schedule(week)}}};
        EXPECT_EQ(parseConfig(formatConfig(settings), "c"), settings);
    }
    for (const char* line : {"Mon 8-9", "Mo 08:00-09:00", "Mon 08:00-08:00", "Mon 08:00-24:01", "Mon-Fri"})
        EXPECT_THROW(static_cast<void>(
                         parseConfig("[[camera]]\nurl = 'rtsp://a/'\nschedule = ['" + QByteArray(line) + "']", "c")),
                     ConfigError)
            << line;
}

using Scheduled = StationTest;

TEST_F(Scheduled, ACameraRecordsOnlyInItsHoursAndTheLedgerSaysOffOtherwise) {
    ShiftedClocks clocks;
    const WallTime noon = QDate::currentDate().addDays(1).startOfDay().toMSecsSinceEpoch() + toMilliseconds(12h);
    clocks.step(Milliseconds(noon - wallTimeNow()));
    const TcpServer web(healthyMjpeg);
    start(CameraSettings{.name = "Porch",
                         .url = web.url(),
                         .record = Recording::Always,
                         .schedule = Schedule(QStringList{"18:00-22:00"})});
    ASSERT_TRUE(flows(30));
    EXPECT_FALSE(camera().activity().recording);
    EXPECT_CONTAINS(runOnLoop([&]() -> Async<Playback::Frame> {
                        co_await station->saveRecords();
                        const auto playback = station->openPlayback();
                        co_return co_await playback->frameAt({"Porch", wallTimeNow() - 300});
                    }).absence,
                    "not set to record");
    clocks.step(7h);
    ASSERT_EVENTUALLY(camera().activity().recording);
    clocks.step(4h);
    // The step itself may start a second clip, before the schedule is looked at again. tests/simulation has the exact
    // count.
    ASSERT_EVENTUALLY(events.count("clip.saved") > 0 && !camera().activity().recording);
    EXPECT_EQ(web.connections(), 1);
}

} // namespace
} // namespace watchpost::test
