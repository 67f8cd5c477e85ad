// The review window, and the forms for zones and uplinks.
#include "tests/support/activities.h"
#include "tests/support/upload_server.h"
#include "tests/ui/window_fixture.h"
#include "ui/review/player.h"
#include "ui/review/review_timeline.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <QPlainTextEdit>
#include <QTreeWidget>

namespace watchpost::test {
namespace {

using Review = WindowTest;

TEST_F(Review, AnEventPlaysStepsScrubsZoomsAndExports) {
    const RtspServer server;
    CameraSettings porch = cameraAt(server.url());
    porch.record = Recording::Motion;
    open({.cameras = {porch}});
    ASSERT_EVENTUALLY(tileSays("Porch").contains("REC"));
    ASSERT_TRUE(flows(60));
    change([](Settings& settings) { settings.cameras[0].paused = true; });
    ASSERT_EVENTUALLY(events.count("clip.saved") > 0);

    openTimeline();
    auto* list = find<QTableView>("events");
    ASSERT_EVENTUALLY(list->model()->rowCount() > 0);
    auto* player = find<Player>("player");
    ASSERT_EVENTUALLY(player->hasPicture());
    const auto thumbnail = [&] {
        return list->model()->index(0, 0).data(Qt::DecorationRole).value<QPixmap>().toImage();
    };
    ASSERT_EVENTUALLY(thumbnail().pixelColor(1, 1).alpha() == 255);

    const WallTime first = player->frameTime();
    click("stepForward");
    ASSERT_EVENTUALLY(player->frameTime() > first);
    EXPECT_LT(player->frameTime() - first, 200);
    click("stepBack");
    ASSERT_EVENTUALLY(player->frameTime() == first);

    find<QComboBox>("speed")->setCurrentText("4×");
    list->setCurrentIndex(list->model()->index(0, 0));
    EXPECT_TRUE(player->clock().playing());
    ASSERT_EVENTUALLY(!player->clock().playing() && player->frameTime() > first + 1500);

    auto* timeline = find<ReviewTimeline>("recordings");
    timeline->showRange(first, first + 10'000);
    QTest::mouseClick(timeline->viewport(), Qt::LeftButton, {}, {timeline->xOf(first + 500), 40});
    ASSERT_EVENTUALLY(player->hasPicture() && player->frameTime() < first + 1500);
    QTest::keyClick(timeline, Qt::Key_Minus);
    EXPECT_EQ(timeline->span(), 15'000);

    click("export");
    type("exportFolder", folder.path());
    click("go");
    ASSERT_EVENTUALLY(find<QPlainTextEdit>("rangeReport")->toPlainText().startsWith("✓"));
    EXPECT_EQ(frameTimes(QDir(folder.path()).entryInfoList({"Porch_*.mp4"}).at(0).filePath()).size(),
              frameTimes(events.last("clip.saved", "path")).size());
}

TEST_F(Review, AMaskIsDrawnWithTheMouseAndNeedsNoReconnect) {
    const TcpServer web(healthyMjpeg);
    open({.cameras = {cameraAt(web.url())}});
    ASSERT_TRUE(flows(2));
    QTest::mouseClick(find<Tile>("Porch"), Qt::LeftButton);
    trigger("edit");
    find<QTabWidget>("tabs")->setCurrentIndex(1);
    find<QComboBox>("zoneTool")->setCurrentIndex(1);
    QCoreApplication::processEvents();
    QTest::mousePress(find("zones"), Qt::LeftButton, {}, {1, 1});
    QTest::mouseRelease(find("zones"), Qt::LeftButton, {}, find("zones")->rect().center());
    click("save");
    ASSERT_EQ(camera().settings().motion.masks.size(), 1U);
    EXPECT_NEAR(camera().settings().motion.masks[0].boundingRect().right(), 0.5, 0.02);
    EXPECT_TRUE(flows(3));
    EXPECT_EQ(web.connections(), 1);
}

TEST_F(Review, AnUplinkIsTestedAddedAndItsRefusedFileRetried) {
    std::atomic<bool> refusing = false;
    const UploadServer nas(
        [&](Connection& client, const Request&) { return !refusing || !client.reply("413 Too Large"); });
    const TcpServer web(healthyMjpeg);
    open({.cameras = {cameraAt(web.url())}});
    trigger("settings");
    find<QTabWidget>("tabs")->setCurrentIndex(2);
    click("addUplink");
    type("url", nas.server.url());
    click("test");
    ASSERT_EVENTUALLY(textOf("finding").contains("let us in"));
    click("save");

    refusing = true;
    trigger("snapshot");
    ASSERT_EVENTUALLY(textOf("outboxStatus").contains("1 refused"));
    ASSERT_EVENTUALLY(find<QTreeWidget>("uplinks")->topLevelItem(0)->text(5).contains("HTTP 413"));
    refusing = false;
    click("retryUplink");
    ASSERT_EVENTUALLY(events.count("upload.done") == 1);
}

TEST_F(Review, TheDisksAlarmIsShownEvenInAKiosk) {
    open({.storage = {.freeGigabytes = 1e6}}, true);
    ASSERT_EVENTUALLY(find("alarm")->isVisible());
    EXPECT_CONTAINS(textOf("alarm"), "is free on the disk");
}

class NotificationService final : public QDBusVirtualObject {
public:
    [[nodiscard]] QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*bus*/) override {
        QMetaObject::invokeMethod(
            qApp, [this, words = message.arguments()] { shown << words[3].toString() + '|' + words[4].toString(); });
        return true;
    }
    QStringList shown;
};

TEST_F(Review, NotificationsReachTheDesktopUnlessSwitchedOff) {
    if (!qEnvironmentVariableIsSet("WATCHPOST_TEST_BUS"))
        GTEST_SKIP() << "it needs a session bus, which tests/with-keyring gives it";
    NotificationService service;
    QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
    ASSERT_TRUE(bus.registerService("org.freedesktop.Notifications") &&
                bus.registerVirtualObject("/org/freedesktop/Notifications", &service));
    open({.cameras = {{.name = "Porch", .url = "rtsp://127.0.0.1/", .paused = true}}});
    trigger("notify_motion");
    station->events.publish(motionAt({"Porch", "Porch"}));
    station->events.publish(event::CameraLost{{"Porch", "Porch"}, "<b>"});
    station->events.publish(event::CameraLost{{"Porch", "Porch"}, "again"});
    trigger("notify_motion");
    station->events.publish(motionAt({"Porch", "Porch"}));
    ASSERT_EVENTUALLY(service.shown.size() == 2);
    EXPECT_EQ(service.shown, QStringList({"Porch is lost|&lt;b&gt;", "Motion at Porch|"}));
}

} // namespace
} // namespace watchpost::test
