#include "camera/settings/config_file.h"
#include "tests/ui/window_fixture.h"
#include "ui/log/log_model.h"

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
    timeline().showEveryTask(true);
    ASSERT_EVENTUALLY(spanOf("Porch", "grab") && !spanOf("Porch", "grab")->end);
    const Span before = *spanOf("Porch", "grab");
    EXPECT_EQ(before.deadline, before.start + 600s);

    trigger("settings");
    type("grab_ms", "300000");
    click("apply");
    ASSERT_EVENTUALLY(spanOf("Porch", "grab")->deadline == before.start + 300s);
    EXPECT_EQ(spanOf("Porch", "grab")->formerDeadline, before.deadline);
    EXPECT_EQ(relay.connections(), 1);

    type("grab_ms", "2900");
    click("apply");
    trigger("log");
    const QAbstractItemModel* log = find<QTableView>("entries")->model();
    type("search", "grab");
    ASSERT_EVENTUALLY(log->rowCount() == 1);
    EXPECT_EQ(log->index(0, LogModel::TaskName).data().toString(), "camera \"Porch\"");
    EXPECT_EQ(log->index(0, LogModel::Scope).data().toString(), "grab");
    EXPECT_EQ(log->index(0, LogModel::BudgetSize).data().toString(), "2.9 s");
    EXPECT_EQ(log->index(0, LogModel::OutcomeName).data().toString(), "timed out here");
    type("search", "no such thing");
    EXPECT_EQ(log->rowCount(), 0);
    ASSERT_EVENTUALLY(readWhole(configPath).contains("grab_ms = 2900\n"));
}

TEST_F(Windows, TheDialogWarnsOfADeadlineThatCannotFireAndSetsOneCamerasOwn) {
    openDemo();
    trigger("settings");
    EXPECT_EQ(textOf("warnings"), "");
    type("connect_ms", "20000");
    EXPECT_CONTAINS(textOf("warnings"), "The connect deadline (20 s) can never fire");
    click("restore");
    find<QComboBox>("timeoutsFor")->setCurrentText("Demo yard");
    type("grab_ms", "7000");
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
