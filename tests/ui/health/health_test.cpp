// Health, the evidence for timeouts, alerts, help and staying on, as a person uses them.
#include "tests/support/cameras.h"
#include "tests/support/inbox.h"
#include "tests/ui/window_fixture.h"
#include "ui/health/health_table.h"
#include "ui/settings/wait_histogram.h"

#include <QPlainTextEdit>
#include <QTextBrowser>

namespace watchpost::test {
namespace {

class Away : public WindowTest {
protected:
    void openRecording(const QString& name = "Porch") {
        open({.limits = {{{Limit::Grab, 500ms}}},
              .cameras = {{.name = name, .url = relay.url("/cam"), .record = Recording::Always}}});
        ASSERT_TRUE(flows(30, name));
    }

    RtspServer server;
    Relay relay{server.port()};
};

TEST_F(Away, HealthLeadsFromAGapToItsLogEntryAndFromFootageToReview) {
    openRecording("=Porch");
    relay.blackHole();
    ASSERT_EVENTUALLY(events.count("camera.live") >= 2);
    ASSERT_TRUE(flows(30, "=Porch"));
    trigger("health");
    auto* table = find<HealthTable>("coverage");
    ASSERT_EVENTUALLY(table->rowCount() == 1);
    EXPECT_CONTAINS(causesOf(table->health().cameras[0]).join(' '), "stall");
    EXPECT_LT(table->health().cameras[0].uptime(), 1.0);

    ASSERT_EVENTUALLY(std::ranges::any_of(table->health().cameras[0].strip,
                                          [](const CoverageSpan& span) { return span.logEntry != 0; }));
    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->stripOf(0).box.bottomRight());
    ASSERT_EVENTUALLY(find<QPlainTextEdit>("details")->toPlainText().contains("The grab deadline"));
    EXPECT_CONTAINS(find<QPlainTextEdit>("details")->toPlainText(), "Back after");

    click("exportHealth");
    const QString path = chooseFile("health.csv");
    ASSERT_EVENTUALLY(QFile::exists(path));
    EXPECT_CONTAINS(readWhole(path), "causes\r\n\"'=Porch\",");

    emit table->chosen("=Porch", {.state = Coverage::Recorded}, wallTimeNow() - 1000);
    EXPECT_CONTAINS(textOf("position"), "=Porch");
}

TEST_F(Away, AdviceCountsStallsAtTheirRealLengthAndSurvivesARestart) {
    openRecording();
    relay.holdsNewCallers = true;
    for (int stall = 0; stall < 2; ++stall) {
        relay.mode = Relay::Mode::Stall;
        keepRunningFor(2s);
        relay.mode = Relay::Mode::Pass;
        ASSERT_TRUE(flows(50));
    }
    EXPECT_GT(station->waits(Limit::Grab, "Porch").worst(), 1500ms);
    relay.holdsNewCallers = false;
    reopen();
    ASSERT_EVENTUALLY(station->waits(Limit::Grab, "Porch").worst() > 1500ms);

    find<QAction>("settings")->trigger();
    find<QComboBox>("timeoutsFor")->setCurrentText("Porch");
    auto* histogram = find<WaitHistogram>("histogram");
    QTest::mouseClick(histogram, Qt::LeftButton, {}, {histogram->xOf(20s), 30});
    EXPECT_CONTAINS(textOf("verdict"), "this week, not");
    EXPECT_CONTAINS(textOf("verdict"), "a dead camera is noticed");
    click("applyToOne");
    EXPECT_EQ(station->settings().limitsFor("Porch")[Limit::Grab], 20s);
    EXPECT_EQ(station->settings().limits[Limit::Grab], 500ms);
    click("applyToAll");
    EXPECT_EQ(station->settings().limits[Limit::Grab], 20s);
    EXPECT_TRUE(station->settings().cameras[0].limits.set.empty());
}

TEST(Advice, TenStallsOfThreeSecondsAskForMoreThanThree) {
    WaitRecord record;
    for (int frame = 0; frame < 100'000; ++frame)
        record.add(66ms);
    for (int stall = 0; stall < 10; ++stall) {
        record.addFiring(2s);
        record.learnLength(3s);
    }
    record.addFiring(2s);
    EXPECT_GT(WaitRecord::fromJson(record.toJson()).suggestion(Limit::Grab, 2s), 3s);
    EXPECT_EQ(whatItWouldDo(record, Limit::Grab, 2s, 6s),
              "6.0 s would have fired once this week, not 11; a dead camera is noticed 4.0 s later.");
}

TEST_F(Away, AnAlertIsAddedAndTestedInItsForm) {
    const Inbox inbox;
    openDemo();
    trigger("settings");
    click("addAlert");
    type("url", inbox.url());
    click("test");
    ASSERT_EVENTUALLY(textOf("finding").contains("✓"));
    EXPECT_CONTAINS(inbox.entries().at(0).body, "This is a test");
    click("save");
    ASSERT_EVENTUALLY(QFile::exists(configPath));
    EXPECT_EQ(loadConfig(configPath).alerts.at(0).format, AlertFormat::Ntfy);
}

TEST_F(Away, ClosingAsksOnceAndRecordingGoesOn) {
    openRecording();
    window->close();
    click("keepRecording");
    ASSERT_EVENTUALLY(!window->isVisible());
    EXPECT_TRUE(flows());
    EXPECT_TRUE(camera().activity().recording);
    desktop->bringBack();
    EXPECT_TRUE(window->isVisible());
    window->close();
    EXPECT_FALSE(window->isVisible());
    EXPECT_EQ(quits, 0);
}

TEST_F(Away, TheOtherAnswerQuits) {
    openRecording();
    window->close();
    click("stopAndQuit");
    ASSERT_EVENTUALLY(quits == 1);
}

TEST_F(Away, StartAtLoginWritesAnEntryAndTakesItAway) {
    const QString entry = qEnvironmentVariable("XDG_CONFIG_HOME") + "/autostart/watchpost.desktop";
    openDemo();
    trigger("autostart");
    ASSERT_EVENTUALLY(QFile::exists(entry));
    EXPECT_CONTAINS(readWhole(entry), R"(Exec="watchpost" "100%% \\$of it")");
    trigger("autostart");
    ASSERT_EVENTUALLY(!QFile::exists(entry));
}

TEST_F(Away, HelpHasTheManualAndTheKeys) {
    openDemo();
    trigger("manual");
    EXPECT_CONTAINS(find<QTextBrowser>("page")->toPlainText(), "Getting started");
    trigger("keys");
    EXPECT_FALSE(find<QAbstractItemView>("keyList")
                     ->model()
                     ->match(find<QAbstractItemView>("keyList")->model()->index(0, 0), Qt::DisplayRole, "Ctrl+H", 1,
                             Qt::MatchRecursive)
                     .isEmpty());
}

} // namespace
} // namespace watchpost::test
