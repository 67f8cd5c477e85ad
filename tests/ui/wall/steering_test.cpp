// Steering an enlarged tile, adding a recorder, and what a tile says of a frozen camera.
#include "tests/support/cameras.h"
#include "tests/support/onvif_device.h"
#include "tests/support/waiting.h"
#include "tests/ui/window_fixture.h"

#include <QMenu>

namespace watchpost::test {
namespace {

class SteeredTile : public WindowTest {
protected:
    void enlarge(int rotation = 0) {
        CameraSettings porch = cameraAt(web.url());
        porch.access = {"a<b", "secret"};
        porch.onvifUrl = device.server.url();
        porch.orientation.rotation = rotation;
        open({.cameras = {porch}});
        ASSERT_TRUE(QTest::qWaitForWindowActive(window));
        EXPECT_THROW(find("ptzPad"), std::runtime_error);
        QTest::mouseDClick(find("Porch"), Qt::LeftButton);
    }
    [[nodiscard]] bool moves(PtzVelocity velocity) const {
        return eventually([&] { return device.velocity() == velocity; });
    }
    [[nodiscard]] bool stops() const {
        return eventually([this] { return device.commands().endsWith("stop"); });
    }

    OnvifDevice device;
    TcpServer web{healthyMjpeg};
};

TEST_F(SteeredTile, KeysAndButtonsMoveItForAsLongAsTheyAreHeld) {
    enlarge();
    QTest::keyPress(find("Porch"), Qt::Key_Left);
    ASSERT_TRUE(moves({.pan = -0.5}));
    QTest::keyPress(find("Porch"), Qt::Key_Up);
    ASSERT_TRUE(moves({-0.5, 0.5}));
    QTest::keyRelease(find("Porch"), Qt::Key_Left);
    QTest::keyRelease(find("Porch"), Qt::Key_Up);
    ASSERT_TRUE(stops());
    QTest::mousePress(find("zoomIn"), Qt::LeftButton);
    ASSERT_TRUE(moves({.zoom = 0.5}));
    QTest::mouseRelease(find("zoomIn"), Qt::LeftButton);
    ASSERT_TRUE(stops());
    ASSERT_EVENTUALLY(find<QMenu>("presets")->actions().size() == 2);
    QTest::keyClick(find("Porch"), Qt::Key_1);
    ASSERT_EVENTUALLY(device.commands().endsWith("1"));
}

TEST_F(SteeredTile, WhateverCouldHideAReleaseStopsIt) {
    enlarge(90);
    const std::vector<std::function<void()>> endings{
        [this] { find("deadlineList")->setFocus(); }, [this] { trigger("log"); }, [this] { trigger("back"); },
        [this] { change([](Settings& settings) { settings.cameras.clear(); }); }};
    for (const auto& end : endings) {
        window->activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window));
        if (!window->findChild<QWidget*>("ptzPad"))
            QTest::mouseDClick(find("Porch"), Qt::LeftButton);
        find("Porch")->setFocus();
        QTest::keyPress(find("Porch"), Qt::Key_Right);
        ASSERT_TRUE(moves({.tilt = 0.5})) << "the picture's right is the camera's up";
        end();
        ASSERT_TRUE(stops());
    }
}

TEST_F(SteeredTile, ARecordersChannelsAreAddedInOneStep) {
    const OnvifDevice recorder(OnvifDevice::Age::Media1, 11);
    open({});
    trigger("add");
    type("name", "Barn");
    type("username", "a<b");
    type("password", "secret");
    click("find");
    type("address", "127.0.0.1:" + QString::number(recorder.server.port()));
    click("getStreams");
    ASSERT_EVENTUALLY(find("addAllChannels")->isEnabled());
    click("addAllChannels");
    const std::vector<CameraSettings> cameras = station->settings().cameras;
    ASSERT_EQ(cameras.size(), 11U);
    EXPECT_EQ(cameras[9].name, "Barn 10");
    EXPECT_CONTAINS(cameras[9].url, "/large10?");
    EXPECT_EQ(cameras[9].access.password, "secret");
    EXPECT_TRUE(station->camera("Barn 1")->canBeSteered());
    EXPECT_FALSE(station->camera("Barn 2")->canBeSteered());
}

TEST_F(SteeredTile, OneThatRepeatsItsPictureIsNotCalledLive) {
    const TcpServer frozen([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [picture = part(scene())](int) { return picture; });
    });
    open({.cameras = {cameraAt(frozen.url()), cameraAt(web.url(), "Gate")}});
    ASSERT_EVENTUALLY(tileSays("Porch").contains("it may be frozen") && events.count("camera.note") == 1);
    EXPECT_FALSE(tileSays("Porch").contains("Live"));
    EXPECT_CONTAINS(tileSays("Gate"), "Live");
    EXPECT_EQ(events.count("camera.blind"), 0) << "it has never had noise, so nobody can tell";
}

} // namespace
} // namespace watchpost::test
