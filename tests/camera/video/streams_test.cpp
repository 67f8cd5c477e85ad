// Video that is odd, damaged, or badly wrapped.
#include "camera/video/decode_loop.h"
#include "camera/video/packet_queue.h"
#include "tests/support/station_fixture.h"

extern "C" {
#include <libavcodec/packet.h>
}

namespace watchpost::test {
namespace {

class Streams : public StationTest {
protected:
    /// Encodes half a second of one colour, with these ffmpeg options.
    QString video(const QString& name, const QString& size, const QString& options) {
        const QString file = folder.filePath(name);
        EXPECT_EQ(runTool("ffmpeg",
                          "-f lavfi -i color=0x30c060:s=" + size + ":r=20:d=0.5,format=rgb24 " + options + " FILE",
                          file),
                  "");
        return file;
    }
    QImage shown(const QString& name) {
        Screen& screen = camera(name).screen(StreamKind::Watched);
        screen.setView({400, 400});
        EXPECT_TRUE(eventually([&] { return screen.picture().fitted != nullptr; }));
        return toImage(screen.picture().fitted);
    }
};

TEST_F(Streams, OddSizesFullRangeAndOtherMatricesKeepTheirColour) {
    const QStringList options{"-pix_fmt yuv420p",
                              "-pix_fmt yuvj420p",
                              "-vf scale=161:121 -pix_fmt yuv444p",
                              "-pix_fmt yuv420p10le",
                              "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p",
                              "-vf scale=out_range=pc -color_range pc -pix_fmt yuv420p10le",
                              "-vf scale=33:17 -c:v mjpeg -pix_fmt yuvj420p"};
    Settings settings;
    for (const QString& option : options)
        settings.cameras.push_back(
            cameraAt(video(QString::number(settings.cameras.size()) + ".mkv", "160x120", option), option));
    start(settings);
    for (const QString& option : options) {
        const QImage image = shown(option);
        ASSERT_FALSE(image.isNull());
        const QColor corner = image.pixelColor(image.rect().bottomRight());
        EXPECT_LT(
            std::max({std::abs(corner.red() - 0x30), std::abs(corner.green() - 0xc0), std::abs(corner.blue() - 0x60)}),
            7)
            << option.toStdString() << ' ' << corner.name().toStdString();
    }
}

TEST_F(Streams, PixelsThatAreNotSquareAreShownSquare) {
    start(cameraAt(video("wide.mkv", "120x120", "-vf setsar=2 -pix_fmt yuv420p")));
    EXPECT_EQ(shown("Porch").size(), QSize(400, 200));
}

TEST_F(Streams, SizeAndPixelFormatChangeMidStream) {
    // The file loops, and a starved decoder skips to a keyframe. With one group of each size it could always miss one.
    constexpr int groupsOfEachSize = 4;
    QFile joined(folder.filePath("joined.h264"));
    ASSERT_TRUE(joined.open(QIODevice::WriteOnly));
    joined.write(readWhole(video("a.h264", "160x120", "-pix_fmt yuv420p -bf 0")).repeated(groupsOfEachSize));
    joined.write(readWhole(video("b.h264", "320x180", "-pix_fmt yuv444p -bf 0")).repeated(groupsOfEachSize));
    joined.close();
    std::atomic<bool> enlarged = false;
    const TcpServer web([&](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [&](int) { return part(jpeg(Qt::gray, enlarged ? QSize(321, 181) : usualSize)); });
    });
    const auto announced = [&](const QString& name, int width) {
        return events.count("camera.live", {{"camera", name}, {"width", width}}) > 0;
    };
    start({.cameras = {cameraAt(joined.fileName()), cameraAt(web.url(), "Web")}});
    ASSERT_FALSE(shown("Porch").isNull());
    ASSERT_EVENTUALLY(announced("Web", usualSize.width()));
    enlarged = true;
    ASSERT_EVENTUALLY(announced("Web", 321));
    ASSERT_EVENTUALLY(announced("Porch", 160) && announced("Porch", 320));
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Streams, TimestampsThatRepeatJumpOrRunBackwardsStopNothing) {
    const RtspServer server;
    Relay relay(server.port());
    start(cameraAt(relay.url("/cam")));
    ASSERT_TRUE(flows());
    relay.mode = Relay::Mode::Restamp;
    EXPECT_TRUE(flows(40));
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Streams, CorruptPacketsAreSurvived) {
    const RtspServer server;
    Relay relay(server.port());
    start({.limits = {{{Limit::Grab, 600s}}}, .cameras = {cameraAt(relay.url("/cam"))}});
    ASSERT_TRUE(flows());
    relay.mode = Relay::Mode::Corrupt;
    ASSERT_EVENTUALLY(relay.spoiled > 20);
    ASSERT_TRUE(flows(15));
    relay.mode = Relay::Mode::Pass;
    const qint64 before = camera().outlet().counts.decoded;
    ASSERT_EVENTUALLY(live() && camera().outlet().counts.decoded > before + 20);
    EXPECT_EQ(relay.connections(), 1) << "the same decoder carries on";
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Streams, PicturesThatCannotBeDecodedAreNotLive) {
    const TcpServer web([](Connection& client) {
        client.readRequest();
        QByteArray broken = jpeg();
        broken[broken.indexOf("\xFF\xC0") + 9] = 9; // Nine colour components.
        streamMjpeg(client, [&](int frame) { return part(frame < 10 ? jpeg() : broken); });
    });
    start(withOwnGrab(cameraAt(web.url()), 800ms));
    EXPECT_EQ(firstLoss(), "no video that can be decoded for 800 ms (grab deadline)");
}

TEST_F(Streams, ABurstEndsOnItsNewestPicture) {
    const TcpServer web([](Connection& client) {
        client.readRequest();
        client.send(mjpegHead + part(jpeg(Qt::black, {16, 16})).repeated(300) + part(jpeg(Qt::white, {16, 16})));
        client.hang();
    });
    start(cameraAt(web.url()));
    ASSERT_EVENTUALLY(shown("Porch").pixelColor(0, 0).lightness() > 240);
}

TEST(Backlog, ADecoderThatLagsSkipsToTheNewestKeyframe) {
    PacketQueue queue;
    std::size_t dropped = 0;
    for (int frame = 0; frame < 45; ++frame) {
        Packet packet = Packet::ofPicture(Track::of(Track::Picture::Jpeg), "x");
        const_cast<AVPacket&>(*packet.data).flags = frame % 20 == 0 ? AV_PKT_FLAG_KEY : 0;
        packet.arrival = TimePoint(frame * 50ms);
        dropped += queue.push(packet);
    }
    EXPECT_EQ(dropped, 40U);
    EXPECT_EQ(queue.pop({})->arrival, TimePoint(2s));
}

TEST(Backlog, DisplayIsShedBeforeDecoding) {
    Outlet outlet;
    outlet.screen.setView({80, 60});
    DecodeLoop loop(outlet);
    const auto track = Track::of(Track::Picture::Jpeg);
    const QByteArray picture = jpeg();
    for (int frame = 0; frame < 50; ++frame) {
        Packet late = Packet::ofPicture(track, picture);
        late.arrival -= 1s;
        EXPECT_TRUE(loop.handle(late, true));
    }
    EXPECT_EQ(outlet.counts.decoded, 50);
    EXPECT_GT(outlet.counts.shed, 0);
    EXPECT_TRUE(outlet.screen.picture().fitted) << "some display goes on";
}

TEST(Backlog, ADecoderWaitsForThePainterOnlyWhileThereIsOne) {
    Outlet outlet;
    Screen& screen = outlet.screen;
    screen.setView({80, 60});
    const Packet packet = Packet::ofPicture(Track::of(Track::Picture::Jpeg), jpeg());
    ASSERT_TRUE(DecodeLoop(outlet).handle(packet, false));
    const TimePoint never = std::chrono::steady_clock::now() + 1h;
    std::atomic<bool> painting = false;
    {
        const std::jthread painter([&] {
            std::this_thread::sleep_for(20ms);
            painting = true;
            EXPECT_TRUE(screen.takePicture().second);
        });
        screen.waitUntilTaken(never, {});
        EXPECT_TRUE(painting);
    }
    EXPECT_FALSE(screen.takePicture().second) << "a repaint is not a new picture";

    Renderer renderer;
    screen.render(renderer);
    screen.render(renderer);
    screen.waitUntilTaken(never, {});
}

TEST_F(Streams, MjpegWithWrongFramingAndChunkedTransferPlays) {
    const TcpServer web([](Connection& client) {
        const QByteArray kind = client.readRequest().target;
        const QByteArray picture = "--not the declared one\nContent-Length: 12\n\n" + jpeg();
        const std::map<QByteArray, QByteArray> heads{
            {"/chunked", "HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=a\r\nTransfer-Encoding: "
                         "chunked\r\n\r\n"},
            {"/linefeeds", "HTTP/1.0 200 OK\nContent-Type: multipart/x-mixed-replace\n\n"},
            {"/untyped", "HTTP/1.0 200 OK\r\nContent-Type: image/jpeg\r\n\r\n"},
            {"/headless", ""}};
        const auto chunk = [](const QByteArray& bytes) {
            return QByteArray::number(bytes.size(), 16) + "\r\n" + bytes + "\r\n";
        };
        client.send(heads.at(kind));
        while (client.pause(50ms))
            client.send(kind == "/chunked" ? chunk(picture.left(99)) + chunk(picture.mid(99)) : picture);
    });
    Settings settings;
    for (const char* kind : {"/chunked", "/linefeeds", "/untyped", "/headless"})
        settings.cameras.push_back(cameraAt(web.url(kind), kind));
    start(settings);
    for (const CameraSettings& one : settings.cameras)
        EXPECT_TRUE(flows(5, one.name)) << one.name.toStdString();
    EXPECT_EQ(events.count("camera.lost"), 0);
}

TEST_F(Streams, ANetworkCameraCannotMakeUsOpenALocalFile) {
    const QByteArray secret = "file://" + video("private.mkv", "160x120", "-c:v mjpeg").toUtf8();
    const TcpServer web([&](Connection& client) {
        if (client.readRequest().target == "/redirect")
            client.reply("302 Found", "Location: " + secret + "\r\n");
        else
            client.reply("200 OK", "Content-Type: application/vnd.apple.mpegurl\r\n",
                         "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + secret + "\n#EXT-X-ENDLIST\n");
    });
    start({.cameras = {cameraAt(web.url("/redirect")), cameraAt(web.url("/list.m3u8"), "Playlist")}});
    ASSERT_EVENTUALLY(events.count("camera.lost") == 2);
    EXPECT_EQ(received() + received("Playlist"), 0);
}

} // namespace
} // namespace watchpost::test
