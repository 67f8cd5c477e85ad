// From "about then, by the door" to a file, and the forms that say when and where to record.
#include "camera/storage/protection.h"
#include "camera/storage/records.h"
#include "core/sleep.h"
#include "tests/support/filmed.h"
#include "tests/support/models.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/time_zone.h"
#include "tests/ui/window_fixture.h"
#include "ui/review/hover_preview.h"
#include "ui/review/player_grid.h"
#include "ui/review/review_timeline.h"
#include "ui/settings/schedule_grid.h"
#include "ui/settings/zone_canvas.h"

#include <QListWidget>
#include <QPlainTextEdit>
#include <QTableView>

namespace watchpost::test {
namespace {

class Incident : public WindowTest {
protected:
    /// Four cameras have filmed one clock, each with its own file boundaries. The last began late.
    void SetUp() override {
        const auto store = std::make_shared<Store>(folder.filePath("data"));
        const std::vector<Packet> packets = Film().packets(folder);
        for (int camera = 0; camera < 4; ++camera)
            record(store, QString(QChar('A' + camera)), packets, begin, camera);
        records::saveEvents(store->index, {{"A", at(3), at(4), {}, MotionGrid::of({0.05, 0.4, 0.1, 0.2})},
                                           {"A", at(8), at(9), {"person"}, MotionGrid::of({0.8, 0.4, 0.1, 0.2})}});
    }
    void openReview() {
        open({});
        openTimeline();
        players = find<PlayerGrid>("players");
        recordings = find<ReviewTimeline>("recordings");
        ASSERT_EVENTUALLY(players->current() != nullptr);
        recordings->showRange(at(-2), at(14));
        ASSERT_TRUE(QTest::qWaitForWindowActive(find("reviewWindow")));
    }
    [[nodiscard]] WallTime at(double seconds) const { return beginTime + std::llround(seconds * 1000); }
    [[nodiscard]] QPoint onRow(int row, int x) const {
        return {x, (recordings->fontMetrics().height() + 12) * ((2 * row) + 3) / 2};
    }
    [[nodiscard]] bool settled() const { return std::ranges::none_of(players->players(), &Player::busy); }
    static void drag(QWidget* widget, QPoint from, QPoint to) {
        QTest::mousePress(widget, Qt::LeftButton, {}, from);
        QTest::mouseRelease(widget, Qt::LeftButton, {}, to);
    }

    TimeZone zone{"<+0530>-5:30"};
    TimePoint begin = std::chrono::steady_clock::now() - 1h;
    WallTime beginTime = wallTimeOf(begin);
    PlayerGrid* players = nullptr;
    ReviewTimeline* recordings = nullptr;
};

TEST_F(Incident, FourCamerasShowOneMomentAfterASeekAndWhilePlayingAcrossTheirFiles) {
    openReview();
    QTest::mouseClick(recordings->viewport(), Qt::LeftButton, {}, onRow(0, recordings->xOf(at(1.5))));
    for (int row = 1; row < 4; ++row)
        QTest::mouseClick(recordings->viewport(), Qt::LeftButton, {}, onRow(row, 14));
    ASSERT_EVENTUALLY(players->players().size() == 4 && settled());
    EXPECT_CONTAINS(players->players()[3]->accessibleDescription(), "no record of Watchpost running");

    int looks = 0;
    const auto expectOneMoment = [&] {
        if (!settled())
            return;
        ++looks;
        for (const Player* player : players->players()) {
            if (players->clock.time() < at(11.9))
                EXPECT_NEAR(frameNumberOf(player->frame().picture), std::floor((players->clock.time() - at(0)) / 100.0),
                            1);
        }
    };
    players->clock.seek(at(3.55));
    const auto watching = QObject::connect(players, &PlayerGrid::frameChanged, expectOneMoment);
    QTest::keyClick(find("nextEvent"), Qt::Key_Space);
    EXPECT_TRUE(players->clock.playing()) << "wherever the focus is";
    ASSERT_EVENTUALLY(!players->clock.playing());
    QObject::disconnect(watching);
    EXPECT_GT(players->clock.time(), at(11.5));
    EXPECT_GT(looks, 20);
}

TEST_F(Incident, ItIsFoundByTimeAndPlaceThenProtectedAndExported) {
    openReview();
    ASSERT_TRUE(QTest::qWaitForWindowActive(find("reviewWindow")));
    QTest::keyClick(recordings, Qt::Key_G, Qt::ControlModifier);
    EXPECT_TRUE(find("goTo")->hasFocus());
    type("goTo", QDateTime::fromMSecsSinceEpoch(at(6)).toString("yyyy-MM-dd HH:mm:ss"));
    QTest::keyClick(find("goTo"), Qt::Key_Return);
    EXPECT_NEAR(players->clock.time(), at(5.5), 501);
    QTest::mouseClick(recordings->viewport(), Qt::LeftButton, {}, onRow(0, 60));
    QMouseEvent hover(QEvent::MouseMove, onRow(1, recordings->xOf(at(5))), QPointF(), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(recordings->viewport(), &hover);
    ASSERT_EVENTUALLY(find<HoverPreview>("hoverPreview")->hasPicture() && settled());

    const QAbstractItemModel* rows = find<QTableView>("events")->model();
    ASSERT_EVENTUALLY(rows->rowCount() == 2);
    click("byPlace");
    Player* player = players->current();
    drag(player, {1, 1}, player->rect().center());
    ASSERT_EQ(rows->rowCount(), 1);
    click("nextEvent");
    ASSERT_EVENTUALLY(textOf("reviewNote") == "There is no later event.");
    click("previousEvent");
    ASSERT_EVENTUALLY(players->clock.playing());
    EXPECT_LT(players->clock.time(), at(3));

    const int lowest = recordings->viewport()->height() - 5;
    drag(recordings->viewport(), {recordings->xOf(at(2.5)), lowest}, {recordings->xOf(at(5.95)), lowest});
    click("protect");
    type("protectNote", "<b>the parcel");
    click("go");
    // The export's dialog has parts of the same names, so this one must have closed first.
    ASSERT_EVENTUALLY(find<QListWidget>("protected")->count() == 1 && !window->findChild<QWidget*>("protectNote"));
    EXPECT_EQ(protection::read(folder.filePath("data")).at(0).note, "<b>the parcel");

    click("export");
    type("exportFolder", folder.path());
    click("go");
    ASSERT_EVENTUALLY(find<QPlainTextEdit>("rangeReport")->toPlainText().startsWith("✓"));
    const QFileInfo file = QDir(folder.path()).entryInfoList({"A_*+0530.mp4"}).at(0);
    EXPECT_EQ(frameTimes(file.filePath()).size(), 40U);
    click("cancel");

    players->clock.setPlaying(false);
    players->clock.seek(at(7.05));
    click("savePicture");
    const QString picture = chooseFile("frame.jpg");
    ASSERT_EVENTUALLY(textOf("reviewNote").startsWith("Saved"));
    EXPECT_NEAR(frameNumberOf(QImage(picture)), 70, 1);
    EXPECT_EQ(QImage(picture).size(), QSize(160, 120));

    find<QListWidget>("protected")->setCurrentRow(0);
    click("release");
    click("confirm");
    ASSERT_EVENTUALLY(find<QListWidget>("protected")->count() == 0);
}

TEST_F(Incident, ReviewClosesWhileItsSoundIsOn) {
    openReview();
    click("sound");
    ASSERT_TRUE(find<QAbstractButton>("sound")->isChecked());
    find("reviewWindow")->close();
    EXPECT_THROW(find("reviewWindow"), std::runtime_error);
}

TEST_F(Incident, ANewerSeekCancelsTheOneBefore) {
    openReview();
    ASSERT_EVENTUALLY(settled());
    players->clock.seek(at(4.95));
    runOnLoop([&]() -> Async<> {
        co_await yield();
        players->clock.seek(at(9.05));
    });
    ASSERT_EVENTUALLY(settled());
    EXPECT_NEAR(frameNumberOf(players->current()->frame().picture), 90, 1);
    EXPECT_EQ(loggedBy(newerSeek).size(), 1U);
}

using Rewinding = WindowTest;

TEST_F(Rewinding, OneKeyPlaysTheLastSecondsAndNewEventsComeByThemselves) {
    Driveway driveway;
    open({.cameras = {{.name = "Porch", .url = driveway.server.url(), .record = Recording::Always}}});
    ASSERT_TRUE(flows(40));
    QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    trigger("replay");
    ASSERT_EVENTUALLY(find<Player>("player")->hasPicture() && find<Player>("player")->clock().playing());
    driveway.visitor = Driveway::person;
    ASSERT_EVENTUALLY(find<QTableView>("events")->model()->rowCount() == 1);
    ASSERT_EVENTUALLY(!runOnLoop(station->readCatalogue({}, 0))->events.at(0).segment.grid.empty());
    const MotionGrid grid = runOnLoop(station->readCatalogue({}, 0))->events.at(0).segment.grid;
    EXPECT_TRUE(grid.meets(MotionGrid::of({0, 0.2, 1, 0.1})));
    EXPECT_FALSE(grid.meets(MotionGrid::of({0, 0.6, 1, 0.4})));
}

TEST_F(Rewinding, ANewCameraGetsAPolygonOverItsTestPictureAndAScheduleAndEnterSaves) {
    const TcpServer web(healthyMjpeg);
    open({});
    trigger("add");
    type("url", web.url());
    click("test");
    auto* canvas = find<ZoneCanvas>("zones");
    ASSERT_EVENTUALLY(canvas->hasPicture());
    find<QTabWidget>("tabs")->setCurrentIndex(1);
    QCoreApplication::processEvents();
    const auto pixelOf = [&](double x, double y) { return canvas->toPixels().map(QPointF(x, y)).toPoint(); };
    for (const QPoint corner : {pixelOf(0.2, 0.2), pixelOf(0.8, 0.2), pixelOf(0.5, 0.8), pixelOf(0.2, 0.2)})
        QTest::mouseClick(canvas, Qt::LeftButton, {}, corner);
    QTest::mousePress(canvas, Qt::LeftButton, {}, pixelOf(0.5, 0.2));
    QTest::mouseRelease(canvas, Qt::LeftButton, {}, pixelOf(0.5, 0.1));

    find<QTabWidget>("tabs")->setCurrentIndex(2);
    QCoreApplication::processEvents();
    auto* week = find<ScheduleGrid>("schedule");
    click("clearSchedule");
    QTest::mousePress(week, Qt::LeftButton, {}, week->boxOf({36, 0}).center().toPoint());
    QTest::mouseRelease(week, Qt::LeftButton, {}, week->boxOf({47, 4}).center().toPoint());
    QTest::keyClick(week, Qt::Key_Return);
    const CameraSettings& added = station->settings().cameras.at(0);
    ASSERT_EQ(added.motion.zones.at(0).size(), 4);
    EXPECT_NEAR(added.motion.zones[0][1].y(), 0.1, 0.01);
    EXPECT_EQ(added.schedule.value().lines(), QStringList("Mon-Fri 18:00-24:00"));
}

} // namespace
} // namespace watchpost::test
