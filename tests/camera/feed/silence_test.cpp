// Cameras that go quiet, in each of their ways, and healthy ones that only seem to.
#include "tests/support/station_fixture.h"

namespace watchpost::test {
namespace {

class Silence : public StationTest {
protected:
    void startImpatiently(const QString& url, Limit limit, Milliseconds value = 600ms) {
        CameraSettings porch = cameraAt(url);
        porch.limits.set[limit] = value;
        start(porch);
    }
};

TEST_F(Silence, AcceptsAndNeverAnswers) {
    const TcpServer mute(&Connection::hang);
    start({.limits = {{{Limit::Connect, 300ms}}},
           .cameras = {cameraAt(mute.url("/", "rtsp")), cameraAt(mute.url(), "Web")}});
    ASSERT_EVENTUALLY(events.count("camera.lost", {{"reason", "no answer within 300 ms (connect deadline)"}}) == 2);
}

TEST_F(Silence, AnswersAndSendsNoVideo) {
    const TcpServer empty([](Connection& client) {
        client.readRequest();
        client.send(mjpegHead);
        client.hang();
    });
    startImpatiently(empty.url(), Limit::FirstFrame);
    EXPECT_EQ(firstLoss(), "no picture within 600 ms (first frame deadline)");
}

TEST_F(Silence, HasOnlyAudio) {
    const RtspServer server({"/cam=" + g711(0)});
    start(cameraAt(server.url()));
    EXPECT_EQ(firstLoss(), "the stream has no video");
}

TEST_F(Silence, AudioDoesNotRenewTheGrabDeadline) {
    const RtspServer server({"/cam=" + h264().replace("is-live=true", "is-live=true num-buffers=30") + g711()});
    startImpatiently(server.url(), Limit::Grab);
    EXPECT_EQ(firstLoss(), "no video for 600 ms (grab deadline)");
}

TEST_F(Silence, TricklesBytes) {
    const RtspServer server;
    Relay relay(server.port());
    const TcpServer web([](Connection& client) {
        client.readRequest();
        const QByteArray picture = part(jpeg());
        streamMjpeg(client, [&](int frame) { return frame < 10 ? picture : picture.mid(frame - 10, 1); });
    });
    start(
        {.cameras = {withOwnGrab(cameraAt(relay.url("/cam")), 800ms), withOwnGrab(cameraAt(web.url(), "Web"), 800ms)}});
    ASSERT_TRUE(flows());
    relay.mode = Relay::Mode::Trickle;
    for (const char* name : {"Porch", "Web"})
        ASSERT_EVENTUALLY(
            events.count("camera.lost", {{"camera", name}, {"reason", "no video for 800 ms (grab deadline)"}}) > 0);
}

TEST_F(Silence, ClosesMidFrameAndFlapsWithAGrowingDelay) {
    const TcpServer flapping([](Connection& client) {
        client.readRequest();
        client.send(mjpegHead + part(jpeg(Qt::white)));
        client.pause(200ms);
        client.send(part(jpeg(Qt::black)).chopped(60));
    });
    start(cameraAt(flapping.url()));
    ASSERT_EVENTUALLY(events.count("camera.lost", {{"reason", "127.0.0.1 closed the connection"}}) == 3);
    EXPECT_EQ(received(), 3) << "half a picture is no picture";
    EXPECT_GT(events.all("camera.lost")[2]["retry_ms"].toInt(), 2 * events.all("camera.lost")[0]["retry_ms"].toInt());
}

TEST_F(Silence, RebootsIntoAnotherSize) {
    std::optional<RtspServer> server(std::in_place);
    const QString port = QString::number(server->port());
    start(cameraAt(server->url()));
    ASSERT_TRUE(flows());
    server.reset();
    ASSERT_EVENTUALLY(events.last("camera.lost", "reason").contains("refused"));
    server.emplace(QStringList{"--port", port, "/cam=" + h264({320, 240})});
    ASSERT_EVENTUALLY(events.count("camera.live", {{"width", 320}}) == 1);
}

TEST_F(Silence, ACameraThatStaysOffIsToldOfOnce) {
    const TcpServer mute(&Connection::hang);
    startImpatiently(mute.url(), Limit::Connect, 50ms);
    ASSERT_EVENTUALLY(!loggedBy("connect").empty() && loggedBy("connect")[0].repeats == 3);
    EXPECT_EQ(logged.size(), 1U);
    EXPECT_EQ(events.count("camera.lost"), 1);
}

TEST_F(Silence, OneFrameInFiveSecondsIsHealthyUnlessTheUserSaysOtherwise) {
    const TcpServer slow([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [](int) { return part(jpeg()); }, 5s);
    });
    CameraSettings strict = cameraAt(slow.url(), "Strict");
    strict.limits.set[Limit::Grab] = 2s;
    start({.cameras = {cameraAt(slow.url()), strict}});
    ASSERT_TRUE(flows(3));
    EXPECT_EQ(events.count("camera.lost", {{"camera", "Porch"}}), 0);
    EXPECT_GT(camera().staleAfter(StreamKind::Watched), 5s);
    EXPECT_GT(events.count("camera.lost", {{"camera", "Strict"}}), 0);
}

TEST_F(Silence, ALongWaitForAKeyframeIsHealthy) {
    const RtspServer server({"/cam=" + h264(usualSize, "10/1")});
    Relay relay(server.port());
    relay.mode = Relay::Mode::HideKeyframes;
    start({.limits = {{{Limit::FirstFrame, 3s}, {Limit::Startup, 5s}}}, .cameras = {cameraAt(relay.url("/cam"))}});
    ASSERT_EVENTUALLY(received() >= 100);
    EXPECT_FALSE(live());
    relay.mode = Relay::Mode::Pass;
    ASSERT_EVENTUALLY(live());
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Silence, TeardownIsSentOnCloseEvenToAStalledCamera) {
    RtspServer server;
    Relay relay(server.port());
    start({.cameras = {cameraAt(server.url()), cameraAt(relay.url("/cam"), "Stalled")}});
    ASSERT_TRUE(flows() && flows(1, "Stalled"));
    relay.mode = Relay::Mode::Stall;
    stop();
    ASSERT_EVENTUALLY(server.teardowns() == 2);
}

class Rhythm : public testing::Test {
protected:
    Duration after(std::initializer_list<Duration> gaps) {
        for (const Duration gap : gaps) {
            time += gap;
            rhythm.noteFrame(time, time);
        }
        return rhythm.patience(2s, 10s);
    }
    FrameRhythm rhythm;
    TimePoint time;
};

TEST_F(Rhythm, IsPatientOnlyUntilTheFirstGap) {
    EXPECT_EQ(after({0s}), 10s);
    EXPECT_EQ(after({66ms}), 2s);
}

TEST_F(Rhythm, FollowsASlowCameraAndIgnoresOneHiccup) {
    EXPECT_EQ(after({0s, 66ms, 66ms, 66ms, 66ms, 1900ms}), 2s);
    EXPECT_EQ(after({1900ms, 1900ms}), 3800ms);
}

TEST_F(Rhythm, ASlowCameraThatOpensWithABurstIsLostOnlyOnce) {
    EXPECT_EQ(after({0s, 1ms, 1ms, 1ms}), 2s);
    rhythm.noteGivenUp();
    rhythm.breakOff();
    EXPECT_EQ(after({0s, 1ms, 1ms, 1ms}), 10s);
    EXPECT_EQ(after({6s, 6s, 6s}), 12s);
}

} // namespace
} // namespace watchpost::test
