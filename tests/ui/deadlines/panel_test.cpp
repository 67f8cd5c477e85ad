// The deadline panel, the demo scenes, the log, advice on settings, the wall and shutdown.
#include "core/finally.h"
#include "core/sleep.h"
#include "tests/ui/window_fixture.h"
#include "ui/common/theme.h"
#include "ui/log/log_export.h"
#include "ui/log/log_model.h"
#include "ui/wall/wall.h"

#include <QClipboard>
#include <QInputDialog>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QTreeWidget>

#include <ranges>

namespace watchpost::test {
namespace {

class Panel : public WindowTest {
protected:
    [[nodiscard]] Outcome outcomeOf(const QString& worker, const QString& name) const {
        const auto span = spanOf(worker, name);
        return span && span->cut ? span->cut->outcome : Outcome::Pending;
    }
    void choose(const QString& text) const {
        auto* menu = find<QMenu>("layouts");
        emit menu->aboutToShow();
        const auto actions = menu->actions();
        (*std::ranges::find(actions, text, &QAction::text))->trigger();
    }
};

TEST_F(Panel, EachSceneShowsItsOutcome) {
    openDemo();
    for (const char* scene :
         {"Fallback", "Outer wins", "Group", "Late deadline", "Slow cleanup", "Shielded clip", "Swallowed"})
        trigger(scene);
    ASSERT_EVENTUALLY(outcomeOf("Late deadline", "transfer") == Outcome::TimedOut &&
                      outcomeOf("Slow cleanup", "read") == Outcome::TimedOut);
    EXPECT_TRUE(spanOf("Late deadline", "transfer")->formerDeadline);
    EXPECT_EQ(outcomeOf("Fallback", "main stream"), Outcome::TimedOut);
    EXPECT_FALSE(spanOf("Fallback", "any picture")->cut);
    EXPECT_EQ(outcomeOf("Outer wins", "one step"), Outcome::PassedUp);
    EXPECT_EQ(outcomeOf("Outer wins", "whole job"), Outcome::TimedOut);
    EXPECT_EQ(outcomeOf("Group", "slow to close"), Outcome::Cancelled);
    EXPECT_EQ(spanOf("Group", "slow to close")->cut->origin, spanOf("Group", "all cameras")->cut->request);
    EXPECT_EQ(outcomeOf("Shielded clip", "record"), Outcome::Shielded);
    EXPECT_TRUE(spanOf("Shielded clip", "finish clip")->shielded);
    EXPECT_EQ(outcomeOf("Swallowed", "read"), Outcome::Swallowed);
    EXPECT_EQ(loggedBy("all cameras").size(), 1U) << "one cancellation is one entry";
}

TEST_F(Panel, TroubleUnfoldsAtTheTopAndItsRowCancelsAndOpensItsSetting) {
    openDemo({{{Limit::Grab, 1500ms}, {Limit::Connect, 300s}, {Limit::Startup, 200s}}});
    ASSERT_EVENTUALLY(live("Demo yard") && timeline().rows().size() == 5);
    demo.setBehaviour("Demo yard", Behaviour::Stalled);
    // On a slow machine the first connection has a row of this name too.
    const auto connecting = [](const Row& row) {
        return row.name == "connect" && !row.spans.empty() && !row.spans.back().second->end;
    };
    ASSERT_EVENTUALLY(!live("Demo yard") && spanOf("Demo yard", "race") &&
                      std::ranges::any_of(timeline().rows(), connecting));
    EXPECT_EQ(timeline().rows()[0].name, "Demo yard");
    EXPECT_EQ(outcomeOf("Demo yard", "grab"), Outcome::TimedOut);
    EXPECT_LT(outerDeadline(*timeline().rows()[0].lane, *spanOf("Demo yard", "connect")),
              spanOf("Demo yard", "connect")->deadline);

    EXPECT_TRUE(spanOf("Demo yard", "resume")) << "both branches of the race are shown";

    const auto rows = timeline().rows();
    const auto above = std::ranges::find_if(rows, connecting) - rows.begin();
    for (int row = 0; row <= above; ++row)
        QTest::keyClick(&timeline(), Qt::Key_Down);
    EXPECT_TRUE(find<QAction>("edit")->isEnabled()) << "the row selects the camera";
    trigger("openSetting");
    EXPECT_EQ(find<QComboBox>("timeoutsFor")->currentText(), "Demo yard");
    EXPECT_EQ(find("settingsDialog")->focusWidget(), find("connect_ms"));
    trigger("cancelWait");
    ASSERT_EVENTUALLY(!loggedBy("connect").empty());
    demo.setBehaviour("Demo yard", Behaviour::Healthy);
    ASSERT_EVENTUALLY(live("Demo yard"));
    EXPECT_EQ(loggedBy("connect")[0].cause, "user");

    find<QSlider>("scrub")->setValue(-120'000);
    EXPECT_TRUE(find<QAction>("pausePanel")->isChecked());
    EXPECT_TRUE(timeline().rows().empty()) << "nothing ran two minutes ago";
    trigger("pausePanel");
    EXPECT_FALSE(timeline().rows().empty());
}

TEST_F(Panel, CancellingAnyWaitOfAStalledCameraEndsNoWorker) {
    openDemo({{{Limit::Grab, 1s}}});
    for (const char* name : {"race", "old connection", "new connection", "resume", "start-up"}) {
        ASSERT_TRUE(flows(3, "Demo yard")) << name;
        demo.setBehaviour("Demo yard", Behaviour::Stalled);
        ASSERT_EVENTUALLY(std::ranges::any_of(timeline().rows(), [&](const Row& row) {
            if (row.lane->camera != "Demo yard" || row.name != name || row.spans.empty() ||
                !station->canCancelWait(row.spans.back().first))
                return false;
            station->cancelWait(row.spans.back().first);
            return true;
        })) << name;
        ASSERT_EVENTUALLY(std::ranges::count(logged | std::views::values, "user", &LogEntry::cause) > 0);
        logged.clear();
        demo.setBehaviour("Demo yard", Behaviour::Healthy);
    }
    EXPECT_TRUE(flows(3, "Demo yard"));
    EXPECT_EQ(events.count("camera.stopped"), 0);
}

TEST_F(Panel, TheLogSurvivesARestartShowsTheLastShutdownCopiesAndExports) {
    openDemo();
    change([](Settings& settings) { settings.camera("Demo drive")->limits.set[Limit::Grab] = 900ms; });
    ASSERT_TRUE(flows(8, "Demo drive"));
    demo.setBehaviour("Demo drive", Behaviour::Stalled);
    ASSERT_EVENTUALLY(events.count("camera.lost", {{"camera", "Demo drive"}}) > 0);
    demo.setBehaviour("Demo drive", Behaviour::Healthy);
    reopen();

    trigger("log");
    auto* table = find<QTableView>("entries");
    ASSERT_EVENTUALLY(table->model()->rowCount() >= 2);
    QTest::mouseClick(find<Tile>("Demo drive"), Qt::LeftButton);
    EXPECT_CONTAINS(find<QPlainTextEdit>("details")->toPlainText(), "grab: 0 ms left of 900 ms");
    click("copy");
    EXPECT_TRUE(QApplication::clipboard()->text().contains(QRegularExpression(
        R"(Demo drive sent no video for 900 ms\. The grab deadline cancelled the read; closing took \d+ ms; retrying in \d+ ms\.)")));

    click("lastShutdown");
    EXPECT_CONTAINS(find<QPlainTextEdit>("details")->toPlainText(), "camera \"Demo yard\": cancelled in");
    find<QPushButton>("export")->menu()->actions().constFirst()->trigger();
    const QString csv = chooseFile("log.csv");
    ASSERT_EVENTUALLY(readWhole(csv).contains(R"("station","","shutdown","shutdown",20000,)"));
}

TEST_F(Panel, ARecordingThatHasStoppedIsOnTheTileAndInTheLog) {
    open({.cameras = {
              {.name = "Porch", .url = "rtsp://127.0.0.1:" + QString::number(freePort()), .subUrl = demo.urlOf(0)}}});
    ASSERT_EVENTUALLY(tileSays("Porch").contains("Recording: main stream: cannot connect"));
    EXPECT_CONTAINS(tileSays("Porch"), "Live");
    EXPECT_CONTAINS(loggedBy("recording").at(0).sentence(), "Porch could not be recorded: main stream: cannot connect");
}

TEST(LogExport, KeepsNamesAsTextAndNestsScopesInTheTrace) {
    const LogEntry entry{.time = 100'000,
                         .task = "=cmd,\"x\"",
                         .scope = "connect",
                         .cause = "deadline",
                         .outcome = "timed_out",
                         .budgetMs = 5000,
                         .scopes = {{"start-up", 12s, 7s}, {"connect", 5s, 0s}}};
    EXPECT_TRUE(logAsCsv({entry}).contains(R"("'=cmd,""x""","","connect","deadline",5000,0,"timed_out",1,)"));
    EXPECT_EQ(LogEntry::fromJson(QJsonDocument::fromJson(logAsJsonLines({entry})).object()).toJson(), entry.toJson());
    const QJsonArray trace = QJsonDocument::fromJson(logAsTrace({entry}))["traceEvents"].toArray();
    ASSERT_EQ(trace.size(), 4);
    EXPECT_EQ(trace[2]["ph"].toString(), "X");
    EXPECT_EQ(trace[2]["ts"].toInteger(), 95'000'000);
    EXPECT_EQ(trace[2]["dur"].toInteger(), 5'000'000);
}

TEST(LogEntries, StayWithinTheirBoundAndAreFilteredByTime) {
    LogModel model;
    for (int id = 1; id <= LogEntry::mostKept + 5; ++id)
        model.put({.id = id, .time = id});
    EXPECT_EQ(model.rowCount(), LogEntry::mostKept);
    EXPECT_EQ(model.entryAt(model.rowCount() - 1).id, 6);
    model.setFilter({.since = LogEntry::mostKept});
    EXPECT_EQ(model.rowCount(), 6);
}

TEST(Advice, FollowsWhatWaitsHaveTaken) {
    WaitRecord record;
    EXPECT_FALSE(record.suggestion(Limit::Grab));
    for (int i = 1; i <= 1000; ++i)
        record.add(Milliseconds(i));
    EXPECT_NEAR(toSeconds(record.percentile(0.5)), 0.525, 0.026);
    EXPECT_EQ(record.worst(), 1s);
    EXPECT_EQ(record.suggestion(Limit::Grab), 3s);
}

TEST_F(Panel, SettingsSuggestAValueAndOfferPresetsWithoutWarnings) {
    openDemo();
    ASSERT_TRUE(flows(10, "Demo yard"));
    trigger("settings");
    click("suggest_grab_ms");
    click("apply");
    EXPECT_TRUE(station->settings().limits.set.contains(Limit::Grab));
    type("shutdown_ms", "4500");
    for (const char* preset : {"&Wired", "Wi-&Fi", "&Mobile"}) {
        click(preset);
        EXPECT_EQ(textOf("warnings"), "");
    }
    click("apply");
    EXPECT_EQ(station->settings().limits[Limit::Grab], 10s);
    EXPECT_EQ(station->settings().limits[Limit::Shutdown], 4500ms) << "no preset sets it";
}

TEST_F(Panel, TheWallIsReorderedZoomedAndRememberedWithItsTheme) {
    openDemo();
    ASSERT_EVENTUALLY(tileSays("Demo porch").contains("Live"));
    auto* porch = find<Tile>("Demo porch");
    const QPoint over = porch->mapFromParent(find<Tile>("Demo drive")->geometry().center());
    QTest::mousePress(porch, Qt::LeftButton);
    QMouseEvent move(QEvent::MouseMove, over, porch->mapToGlobal(over), Qt::NoButton, Qt::LeftButton, {});
    QApplication::sendEvent(porch, &move);
    QTest::mouseRelease(porch, Qt::LeftButton);
    QTest::keyClick(porch, Qt::Key_Right, Qt::ControlModifier);
    const QStringList order{"Demo drive", "Demo garden", "Demo porch", "Demo yard"};
    EXPECT_EQ(find<Wall>("wall")->order(), order);

    QTest::keyClick(porch, Qt::Key_Return);
    EXPECT_FALSE(camera("Demo yard").screen(StreamKind::Watched).watched()) << "a hidden tile costs no conversion";
    QTest::keyClick(porch, Qt::Key_Plus);
    QTest::keyClick(porch, Qt::Key_Right);
    ASSERT_EVENTUALLY(camera("Demo porch").screen(StreamKind::Watched).picture().part.x() > 0.11);

    choose("3 across");
    choose("Save this layout…");
    window->findChild<QInputDialog*>()->setTextValue("Night");
    window->findChild<QInputDialog*>()->accept();
    choose("Automatic");
    trigger("light_theme");
    trigger("deadlines");
    desktop->showShutdown();
    reopen();
    choose("Night");
    EXPECT_EQ(find<Wall>("wall")->columns(), 3);
    EXPECT_EQ(find<Wall>("wall")->order(), order);
    EXPECT_EQ(&theme(), &themeOf(ThemeKind::Light));
    EXPECT_FALSE(timeline().isVisible());
}

TEST_F(Panel, ASlowShutdownShowsEachWorkerAndOffersToQuitNow) {
    openDemo();
    Condition released;
    spawn("stubborn", finally([]() -> Async<> { co_await sleepForever(); },
                              [&]() -> Async<> { co_await released.wait("the disk"); }));
    ASSERT_TRUE(flows(1, "Demo yard"));
    desktop->showShutdown();
    const auto quitting = spawn("shutdown", shutdown(1min));
    auto* workers = find<QTreeWidget>("workers");
    const auto stateOf = [&](const QString& name) { return workers->findItems(name, Qt::MatchExactly).at(0)->text(1); };
    ASSERT_EVENTUALLY(workers->isVisible() && stateOf("camera \"Demo yard\"").contains("gathered"));
    EXPECT_CONTAINS(stateOf("stubborn"), "cleaning up: waiting for the disk");
    click("quitNow");
    EXPECT_EQ(quitsNow, 1);
    released.notifyAll();
    ASSERT_EVENTUALLY(quitting.done());
}

} // namespace
} // namespace watchpost::test
