// What a whole station says of its checks, and of how each trouble has ended.
#include "camera/base/files.h"
#include "tests/simulation/simulated_home.h"
#include "tests/support/waiting.h"

namespace watchpost::test {
namespace {

class Outcomes : public testing::Test {
protected:
    [[nodiscard]] QStringList failedChecks() {
        QStringList names;
        for (const Check& check : home.world.simulation.run(home.station.readChecks())) {
            if (check.hasFailed())
                names << check.name;
        }
        return names;
    }
    /// The entries that have a row of their own in the log's window.
    [[nodiscard]] std::vector<LogEntry> rowsOfLog() {
        std::vector<LogEntry> rows;
        for (const auto& [id, entry] : home.world.simulation.run(home.station.readLog())) {
            if (entry.partOf == 0)
                rows.push_back(entry);
        }
        return rows;
    }
    void recordAlways() {
        home.change([](Settings& settings) { settings.cameras[0].record = Recording::Always; });
        home.pass(30s);
    }
    void undergo(Fact trouble, Duration span) {
        home.set(trouble, 1);
        home.pass(span);
        home.set(trouble, 0);
    }

    SimulatedHome home;
};

TEST_F(Outcomes, AnAlertIsToldOfItsOwnCheckThoughItDoesNotListTheEvent) {
    home.pass(20min);
    EXPECT_EQ(failedChecks(), QStringList());
    home.change([](Settings& settings) { settings.alerts[0].places = {"Gate"}; });
    home.pass(1min);
    EXPECT_EQ(failedChecks(), QStringList("alert Phone"));
    home.change([](Settings& settings) { settings.alerts[0].places.clear(); });
    home.pass(1min);
    EXPECT_EQ(home.told(), (QStringList{"check.failed", "check.passed"}));
}

TEST_F(Outcomes, ALostCameraIsNotWorkingButRaisesNoSecondTrouble) {
    undergo(Fact::Unplugged, 1min);
    EXPECT_EQ(failedChecks(), QStringList("camera.lost Porch"));
    EXPECT_EQ(home.events.count("check.failed"), 0);
}

TEST_F(Outcomes, ABackupThatWasNeverRehearsedAndProtectedFootageThatHasNotLeftFail) {
    home.set(Fact::Unreachable, 1);
    home.pass(30s);
    const TimeRange visit = home.letSomebodyWalk();
    home.world.simulation.run(home.station.setProtected({"Porch", visit}, true));
    home.pass(10min);
    EXPECT_EQ(home.events.count("check.failed"), 0);
    home.pass(20min);
    EXPECT_THAT(failedChecks(), testing::IsSupersetOf({"backup NAS", "protected footage"}));
    home.set(Fact::Unreachable, 0);
    home.pass(20min);
    EXPECT_EQ(failedChecks(), QStringList());
    EXPECT_EQ(home.events.count("check.passed"), 2);
}

TEST_F(Outcomes, ADamagedModeFailsUntilTheModeIsSet) {
    makeFolderOf(home.world.dataFolder() + "/mode.json");
    writeAtomically(home.world.dataFolder() + "/mode.json", "{\"mode\": \"ho");
    home.pass(20s);
    EXPECT_EQ(failedChecks(), QStringList("mode"));
    home.world.simulation.run(home.station.setMode(Mode::Away, "the owner"));
    home.pass(5s);
    EXPECT_EQ(failedChecks(), QStringList());
}

TEST_F(Outcomes, DarknessThatTheOwnerCallsNormalIsOnlyInTheLedgerAlsoForNewWorkers) {
    home.pass(1min);
    undergo(Fact::Covered, 30s);
    home.pass(1min);
    home.set(Fact::Covered, 1);
    home.pass(30s);
    ASSERT_EQ(home.events.count("camera.blind"), 2);
    ASSERT_TRUE(home.station.camera("Porch")->acceptView());
    home.pass(10s);
    EXPECT_EQ(home.events.count("camera.clear"), 2);
    EXPECT_FALSE(home.station.camera("Porch")->acceptView());

    home.set(Fact::Covered, 0);
    const std::vector<CameraSettings> cameras = home.station.settings().cameras;
    home.change([](Settings& settings) { settings.cameras.clear(); });
    home.pass(1min);
    home.change([&](Settings& settings) { settings.cameras = cameras; });
    home.pass(1min);
    const WallTime dark = wallTimeNow();
    undergo(Fact::Covered, 1min);
    EXPECT_EQ(home.events.count("camera.blind"), 2);
    EXPECT_GT(home.timeCalled(Coverage::Blind, {dark, wallTimeNow()}), 50s);

    home.pass(1min);
    home.station.camera("Porch")->forgetViews();
    home.pass(1min);
    undergo(Fact::Covered, 30s);
    EXPECT_EQ(home.events.count("camera.blind"), 3);
}

TEST_F(Outcomes, AStallWhoseBacklogArrivesHasLostNothing) {
    recordAlways();
    undergo(Fact::Stalled, 14s);
    home.pass(1min);
    const std::vector<LogEntry> rows = rowsOfLog();
    ASSERT_EQ(rows.size(), 1U);
    EXPECT_THAT(rows[0].outcomeOfOutages().toStdString(), testing::MatchesRegex("Back after 1[45] s; nothing lost"));
    EXPECT_CONTAINS(rows[0].sentence(), "stalled");
    const Health health =
        home.world.simulation.run(home.station.readHealth({wallTimeNow() - 80'000, wallTimeNow() - 10'000}));
    ASSERT_EQ(health.cameras[0].causes.size(), 1U);
    EXPECT_CONTAINS(health.cameras[0].causes[0].sentence(), "nothing lost");
}

TEST_F(Outcomes, ACameraThatRestartsHasAnEntryThatSaysWhatWasLost) {
    recordAlways();
    undergo(Fact::Rebooting, 20s);
    home.pass(2min);
    const std::vector<LogEntry> rows = rowsOfLog();
    ASSERT_EQ(rows.size(), 1U);
    ASSERT_EQ(rows[0].lostMs.size(), 1);
    EXPECT_GE(rows[0].lostMs[0], 19'000);
    EXPECT_LE(rows[0].lostMs[0], rows[0].outagesMs[0] + 1);
    EXPECT_CONTAINS(rows[0].outcomeOfOutages(), "of footage lost");
}

TEST_F(Outcomes, OneHungServerIsOneRow) {
    home.pass(30s);
    home.set(Fact::Hanging, 1);
    for (int visit = 0; visit < 3; ++visit) {
        home.letSomebodyWalk();
        home.pass(1min);
    }
    home.set(Fact::Hanging, 0);
    home.pass(5min);
    const std::vector<LogEntry> rows = rowsOfLog();
    ASSERT_EQ(rows.size(), 1U);
    EXPECT_CONTAINS(rows[0].sentence(), "The uplink \"NAS\" stalled");
    EXPECT_CONTAINS(rows[0].outcomeOfOutages(), "Back after");
}

TEST_F(Outcomes, LatenessEndsWhenItsCameraIsPaused) {
    home.change([](Settings& settings) { settings.uplinks[0].live = true; });
    home.pass(30s);
    home.set(Fact::Unreachable, 1);
    home.letSomebodyWalk();
    ASSERT_GT(home.events.count("offsite.late"), 0);
    home.change([](Settings& settings) { settings.cameras[0].paused = true; });
    home.pass(2min);
    EXPECT_FALSE(failedChecks().contains("offsite.late NAS"));
}

} // namespace
} // namespace watchpost::test
