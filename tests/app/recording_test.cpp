// Recording in the whole program: motion, crashes and bad disks.
#include "camera/base/files.h"
#include "camera/media/renderer.h"
#include "tests/support/program.h"
#include "tests/support/upload_server.h"

#include <QDir>
#include <QPainter>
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

    QTemporaryDir folder;
};

TEST_F(WholeProgram, MotionOnTheSubStreamRecordsTheMainStreamWithSoundAndNeverDecodesIt) {
    const RtspServer server({"/sub=" + h264(), "/main=" + h264({320, 240}) + g711()});
    Program program(headless(cameraTable(server.url("/main"), "sub_url = '" + server.url("/sub") + "'")));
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
    // Each scene has a box in a new place, and lasts for two frames.
    std::atomic<int> scenes = 0;
    std::atomic<bool> staysConnected = false;
    const TcpServer web([&](Connection& client) {
        client.readRequest();
        client.send(mjpegHead);
        for (bool first = true; client.open() && (std::exchange(first, false) || staysConnected);) {
            QImage scene(usualSize, QImage::Format_RGB32);
            scene.fill(Qt::darkGray);
            QPainter(&scene).fillRect(5 + (30 * (scenes++ % 5)), 40, 25, 40, Qt::white);
            for (int frame = 0; frame < 2 && client.send(part(toJpeg(scene))); ++frame)
                client.pause(150ms);
        }
    });
    Program program(headless(cameraTable(web.url())));
    ASSERT_EVENTUALLY(program.events().count("camera.lost") >= 4 && program.total("analysed") >= 7);
    EXPECT_EQ(program.events().count("motion.start"), 0);
    staysConnected = true; // The same scenes within one connection are motion.
    ASSERT_EVENTUALLY(program.events().count("motion.start") > 0);
}

TEST_F(WholeProgram, AClipCutShortByAKillPlaysAndReachesTheServer) {
    const RtspServer server;
    const UploadServer nas;
    const QString uplink = "[[uplink]]\nurl = '" + nas.server.url() + "'\n";
    {
        Program killed(headless(cameraTable(server.url(), "record = 'always'\nsensitivity = 0") + uplink));
        ASSERT_EVENTUALLY(killed.events().last("camera.stats", "received").toInt() > 50);
    }
    Program program(headless(cameraTable(server.url(), "paused = true") + uplink));
    ASSERT_EVENTUALLY(program.events().count("upload.done") == 1);
    const QString path = program.events().last("file.recovered", "path");
    EXPECT_EQ(nas.files().begin()->second, readWhole(path));
    EXPECT_GT(runTool("ffprobe", "-count_frames -show_entries stream=nb_read_frames -of csv=p=0 FILE", path).toInt(),
              10);
}

TEST_F(WholeProgram, ADiskThatRefusesWritesRaisesTheAlarmAndLiveViewGoesOn) {
    const TcpServer web(healthyMjpeg);
    Program program(headless(cameraTable(web.url(), "record = 'always'")));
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
    Program program(headless("clip_length_s = 1\n" + cameraTable(web.url(), "record = 'always'")));
    qunsetenv("LD_PRELOAD");
    ASSERT_EVENTUALLY(program.events().last("disk.alarm", "reason").contains("the disk does not answer"));
    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0);
    EXPECT_EQ(program.events().count("camera.lost"), 0);
    EXPECT_GT(program.events().last("camera.stats", "decoded").toInt(), 50);
}

TEST_F(WholeProgram, AMainStreamThatFailsIsToldOfAndTheSubStreamIsRecordedUntilItIsBack) {
    const RtspServer server({"/sub=" + h264(), "/main=" + h264({320, 240})});
    Relay main(server.port());
    main.mode = Relay::Mode::Drop;
    Program program(
        headless(cameraTable(main.url("/main"), "record = 'always'\nsub_url = '" + server.url("/sub") + "'")));
    ASSERT_EVENTUALLY(program.events().count("recording.stopped", {{"camera", "Porch"}}) > 0);
    const int beforeReturn = program.total("received");
    main.mode = Relay::Mode::Pass;
    ASSERT_EVENTUALLY(program.events().count("recording.resumed") == 1 && program.clips().size() == 1);
    EXPECT_GT(frameTimes(program.clips()[0]).size(), beforeReturn) << "from the first frame on";

    main.mode = Relay::Mode::Stall;
    ASSERT_EVENTUALLY(program.events().last("recording.stopped", "reason").contains("main stream: no video for 2.0 s"));
    ASSERT_EVENTUALLY(program.complaints().contains("Porch: main stream: no video"));
    keepRunningFor(1s);
    ASSERT_EQ(program.stop(), 0);
    QStringList clips = program.clips();
    clips.sort();
    QByteArrayList widths;
    for (const QString& clip : clips)
        widths << runTool("ffprobe", "-show_entries stream=width -of csv=p=0 FILE", clip);
    ASSERT_EQ(widths, (QByteArrayList{"160", "320", "160"}));
    EXPECT_GT(frameTimes(clips[2]).back(), 2.9) << "from where the main stream broke off";
    EXPECT_EQ(program.events().count("camera.lost"), 0);
}

TEST_F(WholeProgram, AMissingOrForbiddenMainStreamIsToldOf) {
    const RtspServer open;
    const RtspServer guarded({"--basic", "viewer", "secret", "/cam=" + h264()});
    const QString sub = "sub_url = '" + open.url() + "'";
    Program program(
        headless(cameraTable(open.url("/none"), sub) + cameraTable(guarded.url(), sub).replace("Porch", "Gate")));
    ASSERT_EVENTUALLY(program.events().count("recording.stopped") == 2);
    EXPECT_CONTAINS(program.events().last("recording.stopped", "reason", {{"camera", "Porch"}}),
                    "no stream at this path");
    EXPECT_CONTAINS(program.events().last("recording.stopped", "reason", {{"camera", "Gate"}}), "a login is required");
}

TEST_F(WholeProgram, ADataFolderThatIsDeletedRaisesTheAlarmAndIsTakenUpAgainWhole) {
    const TcpServer web(healthyMjpeg);
    const QStringList arguments = headless(cameraTable(web.url(), "record = 'always'"));
    Program program(arguments);
    ASSERT_EVENTUALLY(program.total("received") > 20);
    ASSERT_TRUE(QDir(folder.filePath("data")).removeRecursively());
    ASSERT_EVENTUALLY(program.events().count("disk.alarm") == 1 && program.events().count("recording.stopped") > 0);
    ASSERT_EVENTUALLY(program.events().count("recording.resumed") == 1);
    EXPECT_TRUE(QFile::exists(folder.filePath("data/index.sqlite")));
    EXPECT_EQ(Program(arguments).status(), 1) << "it holds the new folder's lock";
    ASSERT_EQ(program.stop(), 0);
    ASSERT_EQ(program.clips().size(), 1);
    EXPECT_GT(frameTimes(program.clips()[0]).size(), 60U);
}

TEST_F(WholeProgram, ADiskThatIsUnmountedRaisesTheAlarmAndNothingGoesToTheDiskBeneath) {
    const TcpServer web(healthyMjpeg);
    QDir().mkpath(folder.filePath("disk"));
    QDir().mkpath(folder.filePath("data"));
    // The mounts exist only for this shell and the station. It acts on each line that it reads.
    const QString script = R"(cd "$0" && mount --bind disk data || exit; "$@" & trap 'kill $!; wait' EXIT
        read; umount -l data; read; mount --bind disk data; read)";
    const QStringList privately{"--mount", "--map-root-user"};
    if (QProcess::execute("unshare", privately + QStringList{"mount", "--bind", folder.filePath("disk"),
                                                             folder.filePath("data")}) != 0)
        GTEST_SKIP() << "this system allows no private mounts";
    Program program(privately + QStringList{"bash", "-c", script, folder.path(), Program::binary} +
                        headless("clip_length_s = 1\n" + cameraTable(web.url(), "record = 'always'")),
                    "unshare");
    const auto endShell = qScopeGuard([&] {
        program.closeWriteChannel();
        program.waitForFinished();
    });
    ASSERT_EVENTUALLY(program.clips().size() > 0);
    program.write("\n");
    ASSERT_EVENTUALLY(program.events().count("disk.alarm") == 1 && program.events().count("recording.stopped") > 0);
    const qsizetype saved = program.clips().size();
    keepRunningFor(6s);
    EXPECT_TRUE(QDir(folder.filePath("data")).isEmpty());
    EXPECT_EQ(program.clips().size(), saved);
    program.write("\n");
    ASSERT_EVENTUALLY(program.clips().size() > saved);
    for (QString clip : program.clips())
        EXPECT_TRUE(QFile::exists(clip.replace("/data/", "/disk/")));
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
