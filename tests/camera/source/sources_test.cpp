// Each kind of camera, through a real station and real sockets.
#include "camera/source/source.h"
#include "tests/support/station_fixture.h"

#include <QBuffer>

namespace watchpost::test {
namespace {

using Sources = StationTest;

TEST_F(Sources, RtspGoesLiveWithH264AndH265OverTcpAndUdp) {
    const RtspServer server({"/cam=" + h264({320, 240}), "/hevc=" + h265()});
    CameraSettings udp = cameraAt(server.url(), "UDP");
    udp.transport = Transport::Udp;
    start({.cameras = {cameraAt(server.url()), cameraAt(server.url("/hevc"), "HEVC"), udp}});
    for (const char* name : {"Porch", "HEVC", "UDP"})
        EXPECT_TRUE(flows(10, name)) << name;
    EXPECT_EQ(events.count("camera.live", {{"width", 320}, {"height", 240}}), 2);
    EXPECT_EQ(events.count("camera.live", {{"camera", "HEVC"}, {"width", 160}}), 1);
}

TEST_F(Sources, ASilentCameraIsLostByItsGrabDeadlineDisturbsNoOtherAndComesBack) {
    const RtspServer server;
    Relay relay(server.port());
    start({.cameras = {withOwnGrab(cameraAt(relay.url("/cam")), 700ms), cameraAt(server.url(), "Other")}});
    ASSERT_TRUE(flows() && flows(1, "Other"));

    relay.mode = Relay::Mode::Stall;
    EXPECT_EQ(firstLoss(), "no video for 700 ms (grab deadline)");
    ASSERT_EQ(loggedBy("grab").size(), 1U);
    EXPECT_EQ(loggedBy("grab")[0].task, "camera \"Porch\"");
    EXPECT_EQ(loggedBy("grab")[0].outcome, "timed_out");

    relay.mode = Relay::Mode::Pass;
    EXPECT_TRUE(flows());
    EXPECT_EQ(events.count("camera.live", {{"camera", "Porch"}}), 2);
    EXPECT_EQ(events.count("camera.lost", {{"camera", "Other"}}), 0);
}

TEST_F(Sources, ADroppedConnectionIsRedialled) {
    const RtspServer server;
    Relay relay(server.port());
    start(cameraAt(relay.url("/cam")));
    ASSERT_TRUE(flows());
    relay.mode = Relay::Mode::Drop;
    EXPECT_CONTAINS(firstLoss(), "closed the connection");
    relay.mode = Relay::Mode::Pass;
    EXPECT_TRUE(flows());
}

TEST_F(Sources, AnUnreachableCameraIsAState) {
    const QString host = "127.0.0.1:" + QString::number(freePort());
    start({.cameras = {cameraAt("rtsp://" + host), cameraAt("http://" + host, "Web"), cameraAt("/dev/video99", "USB"),
                       cameraAt(folder.filePath("none.avi"), "File")}});
    ASSERT_EVENTUALLY(events.count("camera.lost") == 4);
    EXPECT_EQ(events.count("camera.lost", {{"reason", "cannot connect to " + host + ": connection refused"}}), 2);
    EXPECT_EQ(events.last("camera.lost", "reason", {{"camera", "USB"}}),
              "cannot open /dev/video99: no such file or directory");
    EXPECT_CONTAINS(events.last("camera.lost", "reason", {{"camera", "File"}}), "no such file");
}

TEST_F(Sources, ADeviceThatIsNoCameraIsNamedByTheUsbHelper) {
    struct : PacketSink {
        void connected() override { FAIL(); }
        void take(const Packet& /*packet*/) override { FAIL(); }
    } sink;
    EXPECT_THAT([&] { readUsb({.address = {.scheme = "usb", .path = "/dev/null"}}, sink, {}); },
                testing::ThrowsMessage<Fault>(testing::StrEq("/dev/null is in use, or is no camera")));
}

TEST_F(Sources, MjpegIsShownInItsColoursAtTheSizeAskedFor) {
    const TcpServer server([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [](int) { return part(jpeg({200, 40, 20})); });
    });
    start(cameraAt(server.url()));
    Screen& screen = camera().screen(StreamKind::Watched);
    ASSERT_TRUE(flows(3));
    EXPECT_FALSE(screen.picture().fitted) << "nobody is looking";
    screen.setView({80, 200});
    ASSERT_EVENTUALLY(screen.picture().fitted != nullptr);
    const QImage image = toImage(screen.picture().fitted);
    EXPECT_EQ(image.size(), QSize(80, 60));
    EXPECT_NEAR(image.pixelColor(40, 30).red(), 200, 4);
    EXPECT_NEAR(image.pixelColor(40, 30).blue(), 20, 4);
}

TEST_F(Sources, StillImagesArePolled) {
    const TcpServer server([](Connection& client) {
        QBuffer png;
        QImage::fromData(jpeg()).save(&png, "PNG");
        for (Request request = client.readRequest(); !request.method.isEmpty(); request = client.readRequest()) {
            if (request.target == "/png")
                client.reply("200 OK", "Content-Type: image/png\r\n", png.data());
            else
                client.reply("200 OK", "Content-Type: image/jpeg\r\n", jpeg());
        }
    });
    start({.cameras = {cameraAt(server.url()), cameraAt(server.url("/png"), "PNG")}});
    EXPECT_TRUE(flows(3) && flows(1, "PNG"));
    EXPECT_EQ(events.count("camera.live", {{"width", 160}}), 2);
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Sources, AFileLoopsNoFasterThanItsOwnRate) {
    const QString file = folder.filePath("a: clip.mp4");
    ASSERT_EQ(runTool("ffmpeg", "-f lavfi -i testsrc=s=160x120:r=20:d=0.5 -pix_fmt yuv420p FILE", "file:" + file), "");
    const TimePoint before = now();
    start(cameraAt(file));
    ASSERT_TRUE(flows(31));
    EXPECT_GE(now() - before, 30 * 50ms);
    EXPECT_EQ(events.count("camera.live"), 1);
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Sources, CamerasAreAddedPausedAndRemovedWhileOthersKeepTheirConnection) {
    const TcpServer first(healthyMjpeg);
    const TcpServer second(healthyMjpeg);
    start(cameraAt(first.url()));
    change([&](Settings& settings) { settings.cameras.push_back(cameraAt(second.url(), "Gate")); });
    ASSERT_TRUE(flows(3, "Gate"));
    change([](Settings& settings) { settings.camera("Gate")->paused = true; });
    ASSERT_EVENTUALLY(second.ended() == 1 && !live("Gate"));
    change([](Settings& settings) { settings.camera("Gate")->paused = false; });
    ASSERT_TRUE(flows(3, "Gate"));
    change([](Settings& settings) {
        settings.cameras.pop_back();
        settings.limits.set[Limit::Grab] = 9s;
    });
    ASSERT_EVENTUALLY(second.ended() == 2);
    EXPECT_TRUE(flows());
    EXPECT_EQ(first.connections(), 1);
}

} // namespace
} // namespace watchpost::test
