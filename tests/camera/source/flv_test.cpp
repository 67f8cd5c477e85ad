// FLV over HTTP, and RTMP.
#include "core/finally.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"
#include <QtEndian>

namespace watchpost::test {
namespace {

class Flv : public StationTest {
protected:
    void SetUp() override {
        ASSERT_EQ(
            runTool("ffmpeg",
                    "-f lavfi -i testsrc=s=160x120:r=20 -f lavfi -i sine=r=16000 -t 60 -c:v libx264 -pix_fmt yuv420p "
                    "-preset ultrafast -g 10 -c:a aac FILE",
                    film),
            "");
    }
    void expectAClipWithSound() {
        ASSERT_TRUE(flows(40)) << events.last("camera.lost", "reason").toStdString();
        change([](Settings& settings) { settings.cameras[0].paused = true; });
        ASSERT_EVENTUALLY(events.count("clip.saved") > 0);
        const QString clip = events.last("clip.saved", "path");
        EXPECT_EQ(runTool("ffprobe", "-of csv=p=0 -show_entries stream=codec_name FILE", clip), "h264\naac");
        EXPECT_EQ(runTool("ffmpeg", "-i FILE -f null -", clip), "");
        EXPECT_GE(frameTimes(clip).size(), 30U);
    }
    /// Each tag at its own time.
    void play(Connection& client, Duration length) const {
        const QByteArray bytes = readWhole(film);
        const auto numberAt = [&](qsizetype at) {
            return qFromBigEndian<quint32>(bytes.constData() + at - 1) & 0xFFFFFFU;
        };
        const TimePoint start = std::chrono::steady_clock::now();
        client.send("HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\n\r\n" + bytes.first(13));
        for (qsizetype at = 13; at < bytes.size() && Milliseconds(numberAt(at + 4)) < length;
             at += numberAt(at + 1) + 15) {
            std::this_thread::sleep_until(start + Milliseconds(numberAt(at + 4)));
            if (!client.send(bytes.sliced(at, numberAt(at + 1) + 15)))
                return;
        }
        client.hang();
    }

    QString film = folder.filePath("film.flv");
};

TEST_F(Flv, OverHttpIsRecordedWithItsSound) {
    const TcpServer web([this](Connection& client) {
        client.readRequest();
        play(client, 1min);
    });
    start({.name = "Porch", .url = web.url("/flv?password=secret"), .record = Recording::Always});
    expectAClipWithSound();
}

TEST_F(Flv, ThatStallsMeetsTheGrabDeadline) {
    const TcpServer web([this](Connection& client) {
        client.readRequest();
        play(client, 3s);
    });
    start(cameraAt(web.url()));
    EXPECT_CONTAINS(firstLoss(), "(grab deadline)");
}

TEST_F(Flv, APlaylistInItsPlaceOpensNoOtherAddress) {
    const TcpServer other([](Connection&) {});
    const TcpServer web([&](Connection& client) {
        client.readRequest();
        client.reply("200 OK", "Content-Type: video/x-flv\r\n",
                     "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + other.url("/a.ts").toUtf8() +
                         "\n#EXT-X-ENDLIST\n");
    });
    start(cameraAt(web.url("/live.m3u8")));
    EXPECT_FALSE(firstLoss().isEmpty());
    EXPECT_EQ(other.connections(), 0);
}

TEST_F(Flv, OverRtmpIsRecordedWithItsSound) {
    const QString url = QString("rtmp://127.0.0.1:%1/bcs/channel0").arg(freePort());
    const Child server("ffmpeg", {"-v", "quiet", "-re", "-i", film, "-c", "copy", "-f", "flv", "-listen", "1", url});
    start({.name = "Porch", .url = url, .record = Recording::Always});
    expectAClipWithSound();
}

TEST_F(Flv, AnRtmpServerThatIsSilentMeetsTheConnectDeadlineAndNoPasswordIsTold) {
    const TcpServer silent([](Connection& client) { client.hang(); });
    start({.limits = {{{Limit::Connect, 300ms}}}, .cameras = {cameraAt(silent.url("/bcs/x?password=hush", "rtmp"))}});
    const QString reason = firstLoss();
    EXPECT_CONTAINS(reason, "(connect deadline)");
    EXPECT_FALSE(reason.contains("hush"));
    ASSERT_EVENTUALLY(silent.ended() > 0);
}

TEST_F(Flv, ALoginThatRtmpCannotCarryIsRefusedWithItsReason) {
    CameraSettings settings = cameraAt(QString("rtmp://127.0.0.1:%1/live/door").arg(freePort()));
    settings.access = {"owner", "open/sesame"};
    start(settings);
    EXPECT_CONTAINS(firstLoss(), "a login for RTMP cannot hold");
}

} // namespace
} // namespace watchpost::test
