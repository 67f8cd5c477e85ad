// Recording in the whole program: motion, crashes and bad disks.
#include "camera/storage/files.h"
#include "tests/support/program.h"
#include "tests/support/upload_server.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>

#include <sys/resource.h>

namespace watchpost::test {
namespace {

class WholeProgram : public testing::Test {
protected:
    QStringList headless(const QString& config) {
        return headlessIn(folder, "[storage]\nmin_free_gb = 0\npost_roll_s = 1\n" + config);
    }
    static QString camera(const QString& url, const QString& more = {}) {
        return "[[camera]]\nname = 'Porch'\nurl = '" + url + "'\n" + more + '\n';
    }

    QTemporaryDir folder;
};

TEST_F(WholeProgram, MotionOnTheSubStreamRecordsTheMainStreamWithSoundAndNeverDecodesIt) {
    const RtspServer server({"/sub=" + h264(), "/main=" + h264({320, 240}) + g711()});
    Program program(headless(camera(server.url("/main"), "sub_url = '" + server.url("/sub") + "'")));
    ASSERT_EVENTUALLY(program.events().count("motion.start") > 0 &&
                      program.events().last("camera.stats", "main_received").toInt() > 30);
    program.signal(SIGTERM);
    ASSERT_EQ(program.status(), 0);
    EXPECT_EQ(program.events().count("motion.end"), program.events().count("motion.start"));
    EXPECT_CONTAINS(program.events().last("snapshot.saved", "path"), "_motion.jpg");
    EXPECT_EQ(program.events().last("camera.stats", "main_decoded"), "0");
    EXPECT_EQ(runTool("ffprobe", "-show_entries stream=codec_name,width -of csv=p=0 FILE",
                      program.events().last("clip.saved", "path")),
              "h264,320\npcm_mulaw");
}

TEST_F(WholeProgram, AReconnectToAnotherSceneRaisesNoEvent) {
    std::atomic<int> visits = 0;
    const TcpServer web([&](Connection& client) {
        client.readRequest();
        client.send(mjpegHead);
        const QByteArray picture = part(jpeg(++visits % 2 == 0 ? Qt::white : Qt::darkGray));
        for (int frame = 0; frame < 15 && client.pause(20ms); ++frame)
            client.send(picture);
    });
    Program program(headless(camera(web.url())));
    ASSERT_EVENTUALLY(program.events().count("camera.lost") == 3);
    EXPECT_GT(program.events().last("camera.stats", "analysed").toInt(), 10);
    EXPECT_EQ(program.events().count("motion.start"), 0);
}

TEST_F(WholeProgram, AClipCutShortByAKillPlaysAndReachesTheServer) {
    const RtspServer server;
    const UploadServer nas;
    const QString uplink = "[[uplink]]\nurl = '" + nas.server.url() + "'\n";
    {
        Program killed(headless(camera(server.url(), "record = 'always'\nsensitivity = 0") + uplink));
        ASSERT_EVENTUALLY(killed.events().last("camera.stats", "received").toInt() > 50);
    }
    Program program(headless(camera(server.url(), "paused = true") + uplink));
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 1);
    const QString path = program.events().last("file.recovered", "path");
    EXPECT_EQ(nas.files().begin()->second, readWhole(path));
    EXPECT_GT(runTool("ffprobe", "-count_frames -show_entries stream=nb_read_frames -of csv=p=0 FILE", path).toInt(),
              10);
}

TEST_F(WholeProgram, ADiskThatRefusesWritesRaisesTheAlarmAndLiveViewGoesOn) {
    const TcpServer web(healthyMjpeg);
    Program program(headless(camera(web.url(), "record = 'always'")));
    ASSERT_EVENTUALLY(program.events().count("camera.stats", {{"live", true}}) > 0);
    const rlimit full{0, 0};
    ASSERT_EQ(prlimit(static_cast<pid_t>(program.processId()), RLIMIT_FSIZE, &full, nullptr), 0);
    ASSERT_EVENTUALLY(program.events().count("disk.alarm") == 1);
    const int received = program.events().last("camera.stats", "received").toInt();
    ASSERT_EVENTUALLY(program.events().last("camera.stats", "received").toInt() > received + 20);
    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0);
    EXPECT_EQ(program.events().count("camera.lost"), 0);
}

TEST_F(WholeProgram, ADiskThatHangsRaisesTheAlarmWhileLiveViewAndShutdownWork) {
    const TcpServer web(healthyMjpeg);
    qputenv("LD_PRELOAD", hangsLibrary);
    qputenv("WATCHPOST_TEST_DISK_HANGS", "1");
    Program program(headless("clip_length_s = 1\n" + camera(web.url(), "record = 'always'")));
    qunsetenv("LD_PRELOAD");
    ASSERT_EVENTUALLY(program.events().last("disk.alarm", "reason").contains("the disk does not answer"));
    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0);
    EXPECT_EQ(program.events().count("camera.lost"), 0);
    EXPECT_GT(program.events().last("camera.stats", "decoded").toInt(), 50);
}

TEST_F(WholeProgram, AnalysePrintsBoxesInTheVideosOwnPixels) {
    const QString file = folder.filePath("walk.mkv");
    ASSERT_EQ(
        runTool(
            "ffmpeg",
            "-f lavfi -i "
            "color=gray:s=640x360:r=10:d=2[a];color=white:s=40x80[b];[a][b]overlay=x=100+200*t:y=200:shortest=1 FILE",
            file),
        "");
    Program program({"--analyse", file});
    ASSERT_EQ(program.status(), 0);
    const QList<QByteArray> lines = program.output().trimmed().split('\n');
    ASSERT_EQ(lines.size(), 20);
    const QJsonDocument last = QJsonDocument::fromJson(lines.last());
    EXPECT_EQ(last["frame"].toInt(), 19);
    EXPECT_NEAR(last["boxes"][0][0].toInt(), 480, 12);
    EXPECT_NEAR(last["boxes"][0][3].toInt(), 80, 12);
    EXPECT_EQ(Program({"--analyse", folder.filePath("missing.mkv")}).status(), 2);
}

} // namespace
} // namespace watchpost::test
