// Adding a camera: Test, Find cameras, the keyring, and main and sub-streams.
#include "camera/base/files.h"
#include "tests/support/onvif_device.h"
#include "tests/support/run_on_loop.h"
#include "tests/ui/window_fixture.h"
#include "ui/settings/discovery_dialog.h"

#include <QListWidget>

namespace watchpost::test {
namespace {

using Adding = WindowTest;

TEST_F(Adding, TestCanBeStoppedOffersTrustAndShowsAPreview) {
    const TcpServer mute(&Connection::hang);
    const TcpServer secure(healthyMjpeg, TcpServer::Security::SelfSigned);
    open({.limits = {{{Limit::Connect, 600s}, {Limit::Startup, 700s}}}});
    trigger("add");
    type("url", mute.url());
    click("test");
    ASSERT_EVENTUALLY(mute.connections() == 1);
    click("test");
    ASSERT_EVENTUALLY(mute.ended() == 1 && !loggedBy("window").empty());
    EXPECT_EQ(textOf("finding"), "Stopped.");

    type("url", secure.url("/", "https"));
    click("test");
    ASSERT_EVENTUALLY(find("trust")->isVisible());
    click("trust");
    ASSERT_EVENTUALLY(textOf("finding").contains("160×120"));
    EXPECT_FALSE(find<QLabel>("preview")->pixmap().isNull());
    click("save");
    EXPECT_TRUE(flows(2, "127.0.0.1"));
}

TEST_F(Adding, DiscoveryRunsOnlyWhenAskedAndFindsMainAndSubDespiteAWrongClock) {
    const OnvifDevice device;
    open({});
    const auto onLoopback = discoverySeam.fill([&] { return device.discovery.localPort(); });
    OnvifChannel chosen;
    openOwned(new DiscoveryDialog(
        *station, {}, [&](const auto& channels, const Access&) { chosen = channels.at(0); }, window));
    QCoreApplication::processEvents();
    EXPECT_EQ(device.probes, 0);
    click("searchNetwork");
    ASSERT_EVENTUALLY(find<QListWidget>("devices")->count() == 1);
    EXPECT_CONTAINS(find<QListWidget>("devices")->item(0)->text(), "Barn cam");

    type("username", "a<b");
    type("password", "wrong");
    click("getStreams");
    ASSERT_EVENTUALLY(textOf("discoveryNote").contains("the login was rejected"));
    type("password", "secret");
    click("getStreams");
    ASSERT_EVENTUALLY(find("useStreams")->isEnabled());
    click("useStreams");
    EXPECT_EQ(chosen.mainUrl, "rtsp://127.0.0.1:8554/large?a=1&b=2");
    EXPECT_EQ(chosen.subUrl, "rtsp://127.0.0.1:8554/small?a=1&b=2");
}

TEST_F(Adding, ATypedAddressFillsInTheFormThroughMedia2) {
    const OnvifDevice device(OnvifDevice::Age::Media2);
    open({});
    trigger("add");
    type("username", "a<b");
    type("password", "secret");
    click("find");
    type("address", "127.0.0.1:" + QString::number(device.server.port()));
    click("getStreams");
    ASSERT_EVENTUALLY(find("useStreams")->isEnabled());
    click("useStreams");
    EXPECT_CONTAINS(find<QLineEdit>("url")->text(), "/large");
    EXPECT_CONTAINS(find<QLineEdit>("subUrl")->text(), "/small");
}

TEST_F(Adding, APastedPasswordGoesToTheKeyringOrElseToAPrivateFile) {
    // tests/with-keyring runs this a second time, with a real one.
    const bool keyring = qEnvironmentVariableIsSet("WATCHPOST_TEST_BUS");
    const TcpServer server(healthyMjpeg);
    open({});
    trigger("add");
    type("url", server.url().replace("://", "://viewer:s3cr#t@"));
    click("save");
    EXPECT_EQ(station->settings().cameras.at(0).url, server.url());
    ASSERT_EVENTUALLY(readWhole(configPath).contains(keyring ? "password_keyring" : "password = \"s3cr#t\""));
    endTasks();
    EXPECT_EQ(readWhole(configPath).contains("s3cr"), !keyring);
    EXPECT_FALSE(QFile::permissions(configPath).testFlag(QFile::ReadOther));

    reopen();
    ASSERT_EVENTUALLY(live("127.0.0.1"));
    EXPECT_EQ(camera("127.0.0.1").settings().access.password, "s3cr#t");

    // Taken out by hand and put back, with a save between.
    const QByteArray whole = readWhole(configPath);
    writeAtomically(configPath, "version = 1");
    ASSERT_EVENTUALLY(station->cameras().empty());
    station->change([](Settings& settings) { settings.station = "Barn"; });
    endTasks();
    writeAtomically(configPath, whole);
    reopen();
    ASSERT_EVENTUALLY(live("127.0.0.1"));
    EXPECT_EQ(camera("127.0.0.1").settings().access.password, "s3cr#t");
}

TEST_F(Adding, AnEnlargedTileMovesToTheMainStreamWithNoBlankAndFallsBack) {
    const RtspServer server({"/sub=" + h264(), "/main=" + h264({640, 480})});
    Relay main(server.port());
    main.mode = Relay::Mode::Stall;
    CameraSettings porch = cameraAt(main.url("/main"));
    porch.subUrl = server.url("/sub");
    open({.cameras = {porch}});
    ASSERT_EVENTUALLY(tileSays("Porch").contains("Live"));
    EXPECT_EQ(main.connections(), 0);
    change([](Settings& settings) { settings.limits.set[Limit::Connect] = 1s; });

    const auto staysLiveUntil = [&](const QString& words) {
        return eventually([&] {
            EXPECT_CONTAINS(tileSays("Porch"), "Live");
            return tileSays("Porch").contains(words);
        });
    };
    QTest::mouseDClick(find<Tile>("Porch"), Qt::LeftButton);
    EXPECT_TRUE(staysLiveUntil("sub-stream; main stream: no answer within 1.0 s (connect deadline)"));
    main.mode = Relay::Mode::Pass;
    EXPECT_TRUE(staysLiveUntil("· main stream"));
    trigger("back");
    ASSERT_EVENTUALLY(camera().status(StreamKind::Main).state == FeedStatus::State::Stopped);
    EXPECT_EQ(events.count("camera.lost"), 0);
}

} // namespace
} // namespace watchpost::test
