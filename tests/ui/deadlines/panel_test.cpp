// The deadline panel, the demo scenes, the log, advice on settings, the wall and shutdown.
#include "core/finally.h"
#include "core/sleep.h"
#include "tests/ui/window_fixture.h"
#include "ui/common/theme.h"
#include "ui/deadlines/row_view.h"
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

#include <QAbstractItemModelTester>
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
         {"Fallback", "Outer wins", "Group", "Late deadline", "Slow cleanup", "Shielded clip", "Ignored timeout"})
        trigger(scene);
    ASSERT_EVENTUALLY(tileSays("Demo yard").contains("the disk is slow to finish the file"));
    ASSERT_EVENTUALLY(outcomeOf("Late deadline", "upload") == Outcome::TimedOut &&
                      outcomeOf("Slow cleanup", "grab") == Outcome::TimedOut);
    EXPECT_EQ(spanOf("Late deadline", "upload")->deadlines.size(), 2U) << "first none, and then one";
    EXPECT_EQ(outcomeOf("Fallback", "grab"), Outcome::TimedOut);
    EXPECT_FALSE(spanOf("Fallback", "any picture")->cut);
    EXPECT_EQ(outcomeOf("Outer wins", "connect"), Outcome::PassedUp);
    EXPECT_EQ(outcomeOf("Outer wins", "start-up"), Outcome::TimedOut);
    EXPECT_EQ(outcomeOf("Group", "yard"), Outcome::Cancelled);
    EXPECT_EQ(spanOf("Group", "yard")->cut->origin, spanOf("Group", "snapshot all")->cut->request);
    EXPECT_EQ(outcomeOf("Shielded clip", "record"), Outcome::Shielded);
    EXPECT_TRUE(spanOf("Shielded clip", "finish clip")->shielded);
    EXPECT_EQ(outcomeOf("Ignored timeout", "grab"), Outcome::Swallowed);
    EXPECT_EQ(loggedBy("snapshot all").size(), 1U) << "one cancellation is one entry";
}

TEST_F(Panel, TroubleUnfoldsAtTheTopAndItsRowCancelsAndOpensItsSetting) {
    openDemo({{{Limit::Grab, 1500ms}, {Limit::Connect, 300s}, {Limit::Startup, 200s}}});
    ASSERT_EVENTUALLY(live("Demo yard") && panel().rows().size() == 5);
    demo.setBehaviour("Demo yard", Behaviour::Stalled);
    ASSERT_EVENTUALLY(!live("Demo yard") && boxOf("Demo yard", "resume") && boxOf("Demo yard", "connect"));
    const Row row = panel().rows()[0];
    EXPECT_EQ(row.name, "Demo yard");
    EXPECT_EQ(row.tone, Tone::Trouble);
    EXPECT_CONTAINS(row.sentence, "(grab deadline); trying a new connection; “resume” fires in");
    EXPECT_CONTAINS(row.lastCancellation, "the “grab” timeout ran out, and ended the wait");
    EXPECT_EQ(std::ranges::count(row.boxes, Tone::Good, &DeadlineBox::tone), 0);
    EXPECT_EQ(boxOf("Demo yard", "connect")->state, "“start-up” ends first");
    EXPECT_EQ(boxOf("Demo yard", "connect")->depth, boxOf("Demo yard", "start-up")->depth + 1);
    EXPECT_FALSE(boxOf("Demo yard", "race"));

    const auto rowViews = panel().findChildren<RowView*>();
    const RowView* view = *std::ranges::find(rowViews, "Demo yard", &QWidget::accessibleName);
    for (int press = 0; press < 10 && !view->accessibleDescription().startsWith("connect,"); ++press)
        QTest::keyClick(&panel(), Qt::Key_Down);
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
    EXPECT_TRUE(panel().rows().empty()) << "nothing ran two minutes ago";
    trigger("pausePanel");
    EXPECT_FALSE(panel().rows().empty());
}

TEST_F(Panel, CancellingAnyWaitOfAStalledCameraEndsNoWorker) {
    openDemo({{{Limit::Grab, 1s}}});
    for (const char* name : {"race", "old connection", "new connection", "resume", "start-up"}) {
        ASSERT_TRUE(flows(3, "Demo yard")) << name;
        demo.setBehaviour("Demo yard", Behaviour::Stalled);
        std::uint64_t running = 0;
        ASSERT_TRUE(eventually([&] {
            const auto newest = newestSpan("Demo yard", name);
            running = newest && station->canCancelWait(newest->first) ? newest->first : 0;
            return running != 0;
        })) << name;
        station->cancelWait(running);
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
    EXPECT_CONTAINS(table->model()->index(0, LogModel::Sentence).data().toString(), "of 3 s. The deadline held.");
    QTest::mouseClick(find<Tile>("Demo drive"), Qt::LeftButton);
    EXPECT_CONTAINS(find<QPlainTextEdit>("details")->toPlainText(), "grab: 0 ms left of 900 ms");
    const auto* picture = find<RowView>("entryRow");
    ASSERT_EVENTUALLY(picture->isVisible());
    const auto owner = std::ranges::find(picture->row().boxes, DeadlineBox::Mark::Owner, &DeadlineBox::mark);
    ASSERT_NE(owner, picture->row().boxes.end());
    EXPECT_EQ(owner->name, "grab");
    find<QSlider>("entryOffset")->setValue(-300);
    EXPECT_CONTAINS(picture->row().sentence, "“grab” fires in");
    click("copy");
    EXPECT_TRUE(QApplication::clipboard()->text().contains(QRegularExpression(
        R"(Demo drive stalled: it sent no video for 900 ms\. The grab deadline cancelled the read; closing took \d+ ms; retrying in \d+ ms\.)")));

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

TEST(LogEntries, StandInTheOrderOfTimeAndOpenIntoTheirSteps) {
    LogModel model;
    const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto ids = [&] {
        std::vector<qint64> shown;
        shown.reserve(model.rowCount());
        for (int row = 0; row < model.rowCount(); ++row)
            shown.push_back(model.entryAt(row).id);
        return shown;
    };
    model.put({.id = 1, .time = 10, .scope = "grab"});
    model.put({.id = 2, .time = 20, .scope = "connect", .partOf = 1});
    model.put({.id = 3, .time = 30, .scope = "upload"});
    EXPECT_EQ(ids(), (std::vector<qint64>{3, 1}));
    model.open(1);
    model.put({.id = 4, .time = 40, .scope = "resume", .partOf = 1});
    EXPECT_EQ(ids(), (std::vector<qint64>{3, 1, 2, 4}));
    model.put({.id = 1, .time = 50, .repeats = 2, .scope = "grab"});
    EXPECT_EQ(ids(), (std::vector<qint64>{1, 2, 4, 3}));
    model.setFilter({.search = "resume"});
    EXPECT_EQ(ids(), (std::vector<qint64>{4})) << "a step is found although its outage does not match";
}

TEST(Advice, NeedsEvidenceAndWeighsTheCostOfNoticingLater) {
    WaitRecord record;
    EXPECT_FALSE(record.suggestion(Limit::Grab, 2s));
    for (int i = 1; i <= 1000; ++i)
        record.add(Milliseconds(i));
    EXPECT_NEAR(toSeconds(record.percentile(0.5)), 0.525, 0.026);
    EXPECT_EQ(record.worst(), 1s);
    EXPECT_FALSE(record.suggestion(Limit::Grab, 2s));
    EXPECT_EQ(record.suggestion(Limit::Grab, 1100ms), 1500ms) << "ordinary waits are near the deadline";
    EXPECT_EQ(record.suggestion(Limit::Grab, 1min), 3s) << "a failure would be noticed needlessly late";
    for (int outage = 0; outage < 6; ++outage) {
        record.addFiring(2s);
        record.learnLength(29s);
        EXPECT_FALSE(record.suggestion(Limit::Grab, 2s)) << "outages are no reason to wait longer";
    }
}

TEST_F(Panel, SettingsGiveNoAdviceFromTheDemoAndOfferPresetsWithoutWarnings) {
    openDemo({{{Limit::Grab, 1min}}});
    ASSERT_EVENTUALLY(station->waits(Limit::Grab, "Demo yard").suggestion(Limit::Grab, 1min).has_value());
    trigger("settings");
    find<QComboBox>("timeoutsFor")->setCurrentText("Demo yard");
    EXPECT_FALSE(find("advice")->isVisible());
    find<QComboBox>("timeoutsFor")->setCurrentIndex(0);
    type("shutdown_ms", "4.5 s");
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
    EXPECT_FALSE(panel().isVisible());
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
    ASSERT_EVENTUALLY(workers->isVisible() && stateOf("camera \"Demo yard\"").contains("stopped"));
    EXPECT_CONTAINS(stateOf("stubborn"), "cleaning up: waiting for the disk");
    ASSERT_EVENTUALLY(tileSays("Demo yard").startsWith("Stopped"));
    click("quitNow");
    EXPECT_EQ(quitsNow, 1);
    released.notifyAll();
    ASSERT_EVENTUALLY(quitting.done());
}

} // namespace
} // namespace watchpost::test
