#include "camera/settings/config_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/log/log_model.h"
#include "ui/settings/duration_edit.h"

#include <QMessageBox>

namespace watchpost::test {
namespace {

using Windows = WindowTest;

TEST_F(Windows, ShorteningATimeoutMovesTheRunningScopeAndTheLogShowsItsCancellation) {
    const RtspServer server;
    Relay relay(server.port());
    open({.limits = {{{Limit::Grab, 600s}}}, .cameras = {cameraAt(relay.url("/cam"))}});
    int frames = 0; // Until its rhythm is known, the pause that opening the window makes would lengthen the deadline.
    const QObject listener;
    QObject::connect(&camera(), &Camera::frameArrived, &listener, [&] { ++frames; });
    ASSERT_EVENTUALLY(frames > 20);
    relay.mode = Relay::Mode::Stall;
    panel().showEveryTask(true);
    ASSERT_EVENTUALLY(spanOf("Porch", "grab") && !spanOf("Porch", "grab")->end);
    const Span before = *spanOf("Porch", "grab");
    EXPECT_EQ(valueAt(before.deadlines, now()), before.start + 600s);

    trigger("settings");
    type("grab_ms", "5 min");
    click("apply");
    click("confirm");
    ASSERT_EVENTUALLY(boxOf("Porch", "grab") && boxOf("Porch", "grab")->state.endsWith("left of 5 min"));
    EXPECT_EQ(valueAt(spanOf("Porch", "grab")->deadlines, now()), before.start + 300s);
    EXPECT_EQ(valueAt(spanOf("Porch", "grab")->deadlines, before.start), before.start + 600s);
    EXPECT_EQ(relay.connections(), 1);

    type("grab_ms", "2.9 s");
    click("apply");
    trigger("log");
    const auto* log = static_cast<const LogModel*>(find<QTableView>("entries")->model());
    type("search", "grab");
    ASSERT_EVENTUALLY(log->rowCount() == 1);
    EXPECT_EQ(log->entryAt(0).task, "camera \"Porch\"");
    EXPECT_EQ(log->index(0, LogModel::Scope).data().toString(), "grab timeout");
    EXPECT_EQ(log->entryAt(0).budgetMs, 2900);
    EXPECT_EQ(log->entryAt(0).outcome, "timed_out");
    type("search", "no such thing");
    EXPECT_EQ(log->rowCount(), 0);
    ASSERT_EVENTUALLY(readWhole(configPath).contains("grab_ms = 2900\n"));
}

TEST_F(Windows, TheDialogWarnsOfADeadlineThatCannotFireAndSetsOneCamerasOwn) {
    openDemo();
    trigger("settings");
    EXPECT_EQ(textOf("warnings"), "");
    type("connect_ms", "20 s");
    EXPECT_CONTAINS(textOf("warnings"), "The connect deadline (20 s) can never fire");
    find<QComboBox>("evidenceOf")->setCurrentText("connect");
    EXPECT_CONTAINS(textOf("verdict"), "never have fired");
    click("restore");
    find<QComboBox>("timeoutsFor")->setCurrentText("Demo yard");
    type("grab_ms", "7s");
    click("apply");
    EXPECT_EQ(station->settings().limitsFor("Demo yard")[Limit::Grab], 7s);
    EXPECT_EQ(station->settings().limits, Limits());
}

TEST_F(Windows, APictureThatIsNotLiveIsDimmedAndSaysItsAgeWhyAndWhen) {
    openDemo({{{Limit::Grab, 800ms}}});
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("fps"));
    const auto brightness = [&] {
        return find<Tile>("Demo drive")
            ->grab()
            .toImage()
            .scaled(1, 1, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
            .pixelColor(0, 0)
            .lightness();
    };
    const int liveBrightness = brightness();
    demo.setBehaviour("Demo drive", Behaviour::Stalled);
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("Next try in"));
    EXPECT_CONTAINS(tileSays("Demo drive"), "Lost. Picture is ");
    EXPECT_CONTAINS(tileSays("Demo drive"), " deadline)");
    EXPECT_LT(brightness(), liveBrightness / 2);
    demo.setBehaviour("Demo drive", Behaviour::Healthy);
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("Live"));
}

TEST_F(Windows, AnOldPictureIsNotLiveHoweverLongTheDeadlineIs) {
    openDemo({{{Limit::Grab, 600s}}});
    ASSERT_TRUE(flows(40, "Demo drive"));
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("● Live") && camera("Demo drive").isFresh());
    demo.setBehaviour("Demo drive", Behaviour::Stalled);
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("Not live. Picture is ") && !camera("Demo drive").isFresh());
    ASSERT_EVENTUALLY(panel().rows().at(0).name == "Demo drive" && panel().rows().at(0).tone == Tone::Trouble);
    EXPECT_EQ(events.count("camera.lost", {{"camera", "Demo drive"}}), 0);
    demo.setBehaviour("Demo drive", Behaviour::Healthy);
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("● Live") && camera("Demo drive").isFresh());
}

TEST_F(Windows, ATimeoutThatIsNoTimeIsRefusedAndOneThatLooksLikeASlipIsQuestioned) {
    openDemo();
    trigger("settings");
    EXPECT_EQ(find<QLineEdit>("reconcile_ms")->text(), "1 h");
    type("grab_ms", "5 x");
    click("apply");
    EXPECT_CONTAINS(textOf("warnings"), "Type a number and its unit");
    type("grab_ms", "5 ms");
    click("apply");
    EXPECT_CONTAINS(find<QMessageBox>("question")->text(), "usually about 2 s. Did you mean 5 ms?");
    find<QMessageBox>("question")->reject();
    EXPECT_EQ(station->settings().limits, Limits());
    type("grab_ms", "5 s");
    click("apply");
    EXPECT_EQ(station->settings().limits[Limit::Grab], 5s);
}

TEST_F(Windows, TheWheelLeavesAFieldAloneThatHasNoFocus) {
    openDemo();
    trigger("settings");
    auto* choice = find<QComboBox>("evidenceOf");
    QWheelEvent turn({4, 4}, choice->mapToGlobal(QPointF(4, 4)), {}, {0, -120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(choice, &turn);
    EXPECT_EQ(choice->currentIndex(), 0);
}

TEST(Durations, AreReadAsPeopleTypeThem) {
    for (const auto& [text, value] : std::map<QString, Milliseconds>{{"5 s", 5s},
                                                                     {"5s", 5s},
                                                                     {" 1,5 sec ", 1500ms},
                                                                     {".5 s", 500ms},
                                                                     {"250 MS", 250ms},
                                                                     {"2 minutes", 2min},
                                                                     {"1h30m", 90min},
                                                                     {"1\u00a0h", 1h}})
        EXPECT_EQ(parseDuration(text), value) << text.toStdString();
    for (const char* unclear : {"", "5", "s", "1,500 ms", "-2 s", "5 sheep", "1 min 30", "x 5 s"})
        EXPECT_EQ(parseDuration(unclear), std::nullopt) << unclear;
    for (const Milliseconds value : {1ms, 999ms, 1001ms, 59'999ms, 3'661'001ms, 86'400'000ms})
        EXPECT_EQ(parseDuration(exactDuration(value)), value);
}

TEST_F(Windows, AFrameThatBringsNoPictureIsNotPainted) {
    struct PaintCounter : QObject {
        bool eventFilter(QObject* /*watched*/, QEvent* event) override {
            paints += event->type() == QEvent::Paint ? 1 : 0;
            return false;
        }
        int paints = 0;
    } counter;
    openDemo({{{Limit::Grab, 600s}}});
    ASSERT_EVENTUALLY(tileSays("Demo drive").contains("Live"));
    demo.setBehaviour("Demo drive", Behaviour::Stalled);
    find<Tile>("Demo drive")->installEventFilter(&counter);
    constexpr int shedFrames = 200;
    for (int frame = 0; frame < shedFrames; ++frame) {
        emit camera("Demo drive").frameArrived(StreamKind::Watched);
        QCoreApplication::processEvents();
    }
    EXPECT_LT(counter.paints, shedFrames / 2) << "only pictures under way and the caption may repaint it";
}

TEST_F(Windows, ARealCameraReplacesTheDemoAndIsEditedPausedAndRemoved) {
    const TcpServer server(healthyMjpeg);
    openDemo();
    click("addRealCamera");
    type("url", "ftp://nowhere");
    click("save");
    EXPECT_CONTAINS(textOf("problem"), "a camera is rtsp");
    type("url", server.url());
    type("name", "<b>Porch</b>");
    click("save");
    ASSERT_EQ(station->cameras().size(), 1U);
    ASSERT_EVENTUALLY(tileSays("<b>Porch</b>").contains("Live") && readWhole(configPath).contains("Porch"));
    EXPECT_FALSE(find("demo")->isVisible());

    QTest::mouseClick(find<Tile>("<b>Porch</b>"), Qt::LeftButton);
    trigger("edit");
    type("name", "Gate");
    click("save");
    QTest::mouseClick(find<Tile>("Gate"), Qt::LeftButton);
    trigger("pauseCamera");
    ASSERT_EVENTUALLY(tileSays("Gate").contains("Paused") && readWhole(configPath).contains("paused = true"));

    trigger("remove");
    click("confirm");
    ASSERT_TRUE(station->cameras().empty());
    ASSERT_EVENTUALLY(loadConfig(configPath).cameras.empty());
}

TEST_F(Windows, ClosingAndQuitBothAskForShutdownAndLeaveTheWindowOpen) {
    openDemo();
    window->close();
    trigger("quit");
    EXPECT_EQ(find<QAction>("quit")->shortcut(), QKeySequence("Ctrl+Q"));
    EXPECT_EQ(quits, 2);
    EXPECT_TRUE(window->isVisible());
}

} // namespace
} // namespace watchpost::test
