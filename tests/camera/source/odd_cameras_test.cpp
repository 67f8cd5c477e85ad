// Cameras that misbehave in the ways that real ones are reported to.
#include "camera/media/demuxer.h"
#include "camera/media/nal_units.h"
#include "camera/media/renderer.h"
#include "camera/onvif/device.h"
#include "camera/settings/config_file.h"
#include "camera/video/clip_reader.h"
#include "camera/video/packet_queue.h"
#include "core/finally.h"
#include "tests/support/cameras.h"
#include "tests/support/odd_camera.h"
#include "tests/support/onvif_device.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"
#include "tests/support/waiting.h"

#include <QPainter>

namespace watchpost::test {
namespace {

class OddCameras : public StationTest {
protected:
    static CameraSettings recorded(const QString& url) {
        return {.name = "Porch", .url = url, .access = {"viewer", "sesame"}, .record = Recording::Always};
    }

    /// Records that many frames, and returns the one clip.
    QString clipOf(const CameraSettings& camera, int frames = 25) {
        start(camera);
        EXPECT_TRUE(flows(frames)) << events.last("camera.lost", "reason").toStdString();
        return finishClip();
    }

    QString finishClip() {
        change([](Settings& settings) { settings.cameras[0].paused = true; });
        EXPECT_TRUE(eventually([this] { return events.count("clip.saved") > 0; }));
        EXPECT_EQ(events.count("camera.lost"), 0);
        return events.last("clip.saved", "path");
    }

    QString refusalOf(const CameraSettings& camera) {
        if (!station)
            start(Settings());
        return runOnLoop(station->testCamera(camera, false, {64, 64})).reason;
    }

    static void expectLoudSoundIn(const QString& clip) {
        const QString loudness = runTool("ffmpeg", "-v info -i FILE -af volumedetect -f null -", clip);
        EXPECT_TRUE(loudness.contains(QRegularExpression(R"(mean_volume: -\d\.\d dB)"))) << loudness.toStdString();
    }
    static QString probed(const QString& entries, const QString& file) {
        return runTool("ffprobe", "-of csv=p=0 -show_entries " + entries + " FILE", file).simplified();
    }
};

TEST_F(OddCameras, AVideoClockThatIsFarOffGivesAClipOfTheTrueLengthWithItsSoundInStep) {
    const OddCamera odd({.videoClockRate = 10.5});
    const QString clip = clipOf(recorded(odd.url()), 60);
    const std::vector<double> times = frameTimes(clip);
    EXPECT_NEAR(times.back(), static_cast<double>(times.size()) / 10, 1);
    EXPECT_NEAR(probed("packet=pts_time -select_streams a", clip).section(' ', -1).toDouble(), times.back(), 1);
}

TEST_F(OddCameras, OneThatSendsOnlyOverUdpWorksUnlessTcpIsSet) {
    const OddCamera odd({.onlyUdp = true});
    EXPECT_EQ(probed("stream=codec_name", clipOf(recorded(odd.url()))), "h264 pcm_mulaw");
    CameraSettings strict = recorded(odd.url());
    strict.transport = Transport::Tcp;
    EXPECT_CONTAINS(refusalOf(strict), "does not send over TCP, which its transport is set to");
}

TEST_F(OddCameras, LostPacketsAreToldAndAreNoMotion) {
    const OddCamera odd({.onlyUdp = true, .still = true, .losesEvery = 11});
    start({.name = "Porch", .url = odd.url()});
    ASSERT_TRUE(flows(100));
    EXPECT_EQ(events.count("motion.start"), 0);
    EXPECT_CONTAINS(events.last("camera.note", "reason"), "packets are being lost");
    EXPECT_TRUE(camera().activity().losesPackets);
}

class SoundFromCamera : public OddCameras, public testing::WithParamInterface<const char*> {};

TEST_P(SoundFromCamera, IsHeardInTheClip) {
    const RtspServer rtsp({"/cam=" + h264() + " audiotestsrc is-live=true ! audioconvert ! audioresample ! " +
                           GetParam() + " name=pay1"});
    expectLoudSoundIn(clipOf(recorded(rtsp.url()), 80));
}

TEST_F(OddCameras, AacInsideMpegTsIsHeardInTheClip) {
    const RtspServer rtsp({"/cam=" + h264().section(" ! rtph264pay", 0, 0) +
                           " ! h264parse ! mpegtsmux name=mux alignment=7 ! rtpmp2tpay name=pay0"
                           " audiotestsrc is-live=true ! audioconvert ! avenc_aac ! aacparse ! mux."});
    expectLoudSoundIn(clipOf(recorded(rtsp.url()), 80));
}

INSTANTIATE_TEST_SUITE_P(Codecs, SoundFromCamera,
                         testing::Values("audio/x-raw,rate=8000,channels=1 ! avenc_g726 ! rtpg726pay force-aal2=false",
                                         "audio/x-raw,rate=16000,channels=1 ! avenc_g722 ! rtpg722pay",
                                         "audio/x-raw,rate=32000,channels=1 ! twolamemp2enc ! rtpmpapay",
                                         "audio/x-raw,rate=16000,channels=1 ! rtpL16pay"));

TEST_F(OddCameras, SoundThatIsRefusedInAnyWordsLeavesTheVideoAndANote) {
    for (const char* status :
         {"400 Bad Request", "403 Forbidden", "453 Not Enough Bandwidth", "461 Unsupported Transport", "500 Error"})
        EXPECT_EQ(refusalOf(recorded(OddCamera({.soundRefusal = status}).url())), "") << status;
    stop();
    const OddCamera odd({.soundRefusal = "404 Not Found"});
    EXPECT_EQ(probed("stream=codec_name", clipOf(recorded(odd.url()))), "h264");
    EXPECT_CONTAINS(events.last("camera.note", "reason"), "refused its sound");
    EXPECT_EQ(events.count("camera.note"), 1);
}

TEST_F(OddCameras, OneFailureOfASessionDoesNotCostItsSound) {
    OddCamera odd;
    odd.playsToRefuse = 1;
    EXPECT_EQ(probed("stream=codec_name", clipOf(recorded(odd.url()))), "h264 pcm_mulaw");
}

TEST_F(OddCameras, EachWayOfAskingForALoginIsAnsweredAndAWrongPasswordIsSentOnce) {
    for (const Oddities& oddities : {Oddities{.digests = {"MD5"}},
                                     {.digests = {"SHA-256"}},
                                     {.digests = {"MD5", "SHA-256"}},
                                     {.digests = {"MD5"}, .hangsUpOnChallenge = true},
                                     {.digests = {"SHA-256"}, .hangsUpOnChallenge = true}}) {
        SCOPED_TRACE(oddities.digests.join(' ').toStdString() + (oddities.hangsUpOnChallenge ? ", hanging up" : ""));
        const OddCamera odd(oddities);
        CameraSettings camera = recorded(odd.url());
        EXPECT_EQ(refusalOf(camera), "");
        camera.access.password = "a guess";
        EXPECT_CONTAINS(refusalOf(camera), "the login was rejected");
        EXPECT_EQ(odd.rejectedLogins, 1);
    }
}

TEST_F(OddCameras, Sha256WorksInsideTlsToo) {
    const OddCamera odd({.digests = {"SHA-256"}});
    const Relay tls(odd.port(), TcpServer::Security::SelfSigned);
    CameraSettings camera = recorded(tls.url("/live", "rtsps"));
    camera.access.certificatePin = refusalOf(camera).section(' ', -1);
    EXPECT_EQ(refusalOf(camera), "");
}

TEST_F(OddCameras, ALoginThatHasWorkedIsBackSoonAfterABusyMoment) {
    OddCamera odd({.digests = {"MD5"}});
    CameraSettings porch = recorded(odd.url());
    porch.subUrl = odd.url();
    start(porch);
    ASSERT_EVENTUALLY(live() && camera().status(StreamKind::Main).live());
    odd.busy = true;
    ASSERT_EVENTUALLY(camera().status(StreamKind::Watched).trouble == OutageKind::Login &&
                      camera().status(StreamKind::Main).trouble == OutageKind::Login);
    EXPECT_CONTAINS(camera().status(StreamKind::Watched).reason, "may be busy");
    odd.busy = false;
    const TimePoint latest =
        std::max(camera().status(StreamKind::Watched).nextTry, camera().status(StreamKind::Main).nextTry);
    ASSERT_EVENTUALLY(live() && camera().status(StreamKind::Main).live());
    EXPECT_LT(now(), latest) << "the second stream follows the first";
    EXPECT_EQ(odd.rejectedLogins, 2);
}

TEST(LoginRetries, AreTooFewToLockAnAccount) {
    LoginRetries retries;
    EXPECT_EQ(retries.waitAfterRejection(), 5min);
    retries.noteAccepted(TimePoint(1h));
    for (const Duration wait : {4s, 30s, 300s, 300s})
        EXPECT_EQ(retries.waitAfterRejection(), wait);
    retries.noteAccepted(TimePoint(2h));
    EXPECT_EQ(retries.waitAfterRejection(), 4s);
}

TEST_F(OddCameras, AStillCameraIsLostOnlyByThreeBadRepliesInARow) {
    std::atomic<int> requests = 0;
    std::atomic<bool> down = false;
    const TcpServer still([&](Connection& client) {
        client.readRequest();
        const int turn = ++requests % 6;
        if (turn == 2 || down)
            client.reply("503 Busy");
        else if (turn != 4)
            client.reply("200 OK", {}, turn == 5 ? jpeg().left(100) : jpeg());
    });
    CameraSettings porch = cameraAt(still.url());
    porch.poll = 20ms;
    start(porch);
    ASSERT_EVENTUALLY(requests > 30);
    EXPECT_EQ(events.count("camera.lost"), 0);
    down = true;
    EXPECT_CONTAINS(firstLoss(), "503");
}

TEST_F(OddCameras, TheBackOffStartsAfreshAfterAFewGoodSeconds) {
    const TcpServer brief([](Connection& client) {
        client.readRequest();
        client.send(mjpegHead);
        for (int frame = 0; frame < 60 && client.send(part(jpeg())); ++frame)
            client.pause(50ms);
    });
    start(cameraAt(brief.url()));
    ASSERT_EVENTUALLY(events.count("camera.lost") == 3);
    EXPECT_LE(events.last("camera.lost", "retry_ms").toInt(), 500);
}

TEST_F(OddCameras, MpegTsIsRecorded) {
    const OddCamera odd({.transportStream = true});
    EXPECT_GE(frameTimes(clipOf(recorded(odd.url()))).size(), 25U);
}

TEST_F(OddCameras, ARollingRefreshIsLiveDecodedInFullRecordedAndPlayedBack) {
    const OddCamera odd({.rollingRefresh = true});
    start(recorded(odd.url()));
    ASSERT_EVENTUALLY(camera().outlet().counts.decoded >= 90)
        << ": a long event is not followed by keyframes, which give no picture";
    ClipReader reader(finishClip());
    EXPECT_NEAR(reader.at(3150ms, {}).time.count(), 3100, 100);
    EXPECT_TRUE(reader.keyframeAt(2200ms).frame);
}

TEST(RollingRefresh, IsNotSkippedForALagThatOtherVideoIs) {
    for (const bool rolling : {false, true}) {
        PacketQueue queue;
        Packet packet = Packet::ofPicture(Track::of(Track::Picture::Jpeg), jpeg());
        packet.rollingRefresh = rolling;
        queue.push(packet);
        packet.arrival += 2s;
        EXPECT_EQ(queue.push(packet), rolling ? 0U : 1U);
        packet.arrival += 4s;
        EXPECT_GT(queue.push(packet), 0U);
    }
}

TEST_F(OddCameras, AspectAndRotationReachSnapshotsClipsReviewAndExports) {
    QImage picture(usualSize, QImage::Format_RGB32);
    picture.fill(Qt::black);
    QPainter(&picture).fillRect(0, 0, 40, 40, Qt::white);
    picture.save(folder.filePath("corner.png"));
    for (const char* codec : {"libx264", "mjpeg"}) { // MP4, and Matroska.
        SCOPED_TRACE(codec);
        const QString film = folder.filePath(QString(codec) + ".mov");
        runTool("ffmpeg",
                "-loop 1 -i " + folder.filePath("corner.png") + " -t 2 -g 10 -vf setsar=1 -pix_fmt yuvj422p -c:v " +
                    codec + " FILE",
                film);
        CameraSettings sideways = recorded(film);
        sideways.orientation = {{16, 9}, 90};
        sideways.snapshotEvery = 1s;
        events = {};
        const WallTime before = wallTimeNow();
        const QString clip = clipOf(sideways, 40);
        const Exported exported = runOnLoop(station->exportRange(
            {"Porch", {before, wallTimeNow()}, folder.filePath("export.mp4"), true}, makeProgress()));
        runTool("ffmpeg", "-y -i FILE -frames:v 1 -vf scale=iw*sar:ih " + folder.filePath("played.png"), exported.path);

        const QImage reviewed = Renderer().render(*ClipReader(clip).at(500ms, {}).frame, {320, 320});
        for (const QImage& seen :
             {QImage(events.last("snapshot.saved", "path")), reviewed, QImage(folder.filePath("played.png"))}) {
            EXPECT_NEAR(1.0 * seen.width() / seen.height(), 9.0 / 16, 0.02);
            EXPECT_GT(qGray(seen.pixel(seen.width() - 5, 5)), 200) << "the top left corner is now at the top right";
            EXPECT_LT(qGray(seen.pixel(5, 5)), 50);
        }
        stop();
    }
}

TEST(Orientation, IsReadAsPeopleTypeItAndSavedAgain) {
    const auto read = [](const QByteArray& keys) {
        return parseConfig(formatConfig(parseConfig("[[camera]]\nurl = 'rtsp://a'\n" + keys, "c")), "c").cameras[0];
    };
    EXPECT_TRUE(read("aspect = ' 16 / 9'\nrotation = -90").orientation == Orientation({16, 9}, 270));
    EXPECT_EQ(read("").transport, Transport::Auto);
    EXPECT_EQ(read("transport = 'tcp'").transport, Transport::Tcp);
    for (const char* bad : {"aspect = 1.78", "aspect = '16:0'", "aspect = '100:1'", "rotation = 45"})
        EXPECT_THROW(read(bad), ConfigError) << bad;
}

TEST_F(OddCameras, AHangUpAndAPathThatIsTooLongAreNamed) {
    const TcpServer rude([](Connection& client) { client.readRequest(); });
    EXPECT_CONTAINS(refusalOf(cameraAt(rude.url("/", "rtsp"))), "127.0.0.1 hung up");
    EXPECT_CONTAINS(refusalOf(recorded(rude.url("/", "rtsp"))), "127.0.0.1 hung up");
    const OddCamera odd;
    EXPECT_EQ(refusalOf(cameraAt(odd.url() + QString(1018, 'x'))), "");
    EXPECT_CONTAINS(refusalOf(cameraAt(odd.url() + QString(1019, 'x'))), "the path is too long");
}

TEST(OddOnvif, ARecorderWhoseMedia2IsEmptyGivesAllItsChannelsInOrderAndItsFaultsAreTold) {
    const Runtime runtime;
    OnvifDevice recorder(OnvifDevice::Age::Media2InNameOnly, 64);
    const auto ask = [&] { return runOnLoop(attempt(queryOnvifDevice(recorder.server.url(), {"a<b", "secret"}))); };
    const std::vector<OnvifChannel> channels = ask().value();
    ASSERT_EQ(channels.size(), 64U);
    for (int number = 2; number <= 64; ++number)
        EXPECT_CONTAINS(channels[number - 1].subUrl, QString("/small%1?").arg(number));
    EXPECT_EQ(channels[0].onvifProfile, "large");
    EXPECT_EQ(channels[1].onvifUrl, "");
    recorder.refusesStreams = true;
    EXPECT_EQ(explain(ask().error()),
              "the device refused GetStreamUri: The encoder is switched off (IncompleteConfiguration)");
}

} // namespace
} // namespace watchpost::test
