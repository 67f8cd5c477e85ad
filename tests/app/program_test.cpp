// The command line, the exit statuses and the ways out.
#include "camera/base/files.h"
#include "tests/support/program.h"
#include "tests/support/upload_server.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <gtest/gtest.h>

#include <sys/stat.h>

namespace watchpost::test {
namespace {

class CommandLine : public testing::Test {
protected:
    QStringList headless(const QString& config, const QStringList& more = {}) {
        return headlessIn(folder, config) + more;
    }

    /// A camera whose read can never be interrupted: a pipe that nobody writes to.
    QString stuckCamera(const QString& timeouts) {
        mkfifo(folder.filePath("pipe").toUtf8().constData(), 0600);
        return "[timeouts]\n" + timeouts + "\n[[camera]]\nname = 'Stuck'\nurl = 'pipe'";
    }

    QTemporaryDir folder;
};

TEST_F(CommandLine, TheDemoRunsThroughTheNetworkAndEveryEventHasATime) {
    Program program(headless(""));
    ASSERT_EVENTUALLY(program.events().count("camera.live") == 4 && program.events().count("upload.done") > 0 &&
                      program.events().count("camera.stats") > 0);
    program.signal(SIGINT);
    EXPECT_EQ(program.status(), 0);
    for (const QByteArray& line : program.output().trimmed().split('\n'))
        EXPECT_TRUE(
            QDateTime::fromString(QJsonDocument::fromJson(line)["time"].toString(), Qt::ISODateWithMs).isValid());
    EXPECT_EQ(program.events().count("shutdown.done"), 1);
}

TEST_F(CommandLine, AUrlIsACameraAndQuitAfterEndsTheRun) {
    Program program(
        headless("", {"rtsp://admin:hunter2@127.0.0.1:" + QString::number(freePort()), "--quit-after", "1"}));
    EXPECT_EQ(program.status(), 0);
    EXPECT_EQ(program.events().count("camera.lost", {{"camera", "127.0.0.1"}}), 1);
    EXPECT_FALSE((program.output() + program.complaints()).contains("hunter2"));
}

TEST_F(CommandLine, ANameLookupThatHangsDelaysNoOtherCameraAndNoShutdown) {
    const TcpServer healthy(healthyMjpeg);
    qputenv("LD_PRELOAD", hangsLibrary);
    Program program(headless("[timeouts]\nconnect_ms = 1500\ncleanup_ms = 300",
                             {"rtsp://hang.invalid/", "http://hang.invalid/", "rtsp://gone.invalid/",
                              "http://gone.invalid/", healthy.url()}));
    qunsetenv("LD_PRELOAD");
    ASSERT_EVENTUALLY(program.events().count("cancellation", {{"outcome", "abandoned"}}) >= 2);
    EXPECT_EQ(program.events().count("camera.live"), 1);
    EXPECT_EQ(program.events().count("camera.lost", {{"reason", "no answer within 1.5 s (connect deadline)"}}), 2);
    EXPECT_EQ(program.events().count("camera.lost", {{"reason", "the name gone.invalid was not found"}}), 2);
    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0);
}

TEST_F(CommandLine, APasswordThatACameraEchoesReachesNoOutput) {
    const TcpServer echo([](Connection& client) {
        const Request request = client.readRequest();
        client.send("RTSP/1.0 455 hunter2 " + request.target + "\r\nCSeq: 1\r\n\r\n");
    });
    Program program(
        headless("", {echo.url("/user=admin_password=tiger9_channel=1", "rtsp").replace("://", "://admin:hunter2@")}));
    ASSERT_EVENTUALLY(program.events().count("camera.lost") > 0);
    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0);
    EXPECT_CONTAINS(program.complaints(), "455");
    EXPECT_FALSE((program.output() + program.complaints()).contains(QRegularExpression("hunter2|tiger9")));
}

TEST_F(CommandLine, ACameraIsNotBlamedWhenThisComputerStoodStill) {
    const TcpServer healthy(healthyMjpeg);
    Program program(headless("[timeouts]\ngrab_ms = 1000", {healthy.url()}));
    ASSERT_EVENTUALLY(program.events().last("camera.stats", "decoded").toInt() > 10);
    program.signal(SIGSTOP);
    program.waitForFinished(2500);
    program.signal(SIGCONT);
    ASSERT_EVENTUALLY(program.events().last("camera.stats", "received").toInt() > 100);
    EXPECT_EQ(program.events().count("camera.lost"), 0);
}

TEST_F(CommandLine, BadArgumentsGiveStatusTwo) {
    for (const QStringList& arguments : {QStringList{"--wrong"},
                                         {"--quit-after", "soon"},
                                         {"--quit-after", "-1"},
                                         {"--events"},
                                         {"gopher://a/"},
                                         {"--config", folder.filePath("missing.toml")}}) {
        Program program(QStringList("--headless") + arguments);
        EXPECT_EQ(program.status(), 2) << arguments[0].toStdString();
        EXPECT_CONTAINS(program.complaints(), "watchpost: ");
    }
}

TEST_F(CommandLine, ABadConfigurationGivesItsLineAndIsLeftAlone) {
    Program program(headless("[timeouts]\ngrab_ms = 0\n"));
    EXPECT_EQ(program.status(), 2);
    EXPECT_CONTAINS(program.complaints(), "config.toml:2: grab_ms must be");
    EXPECT_EQ(readWhole(folder.filePath("config.toml")), "[timeouts]\ngrab_ms = 0\n");
}

TEST_F(CommandLine, AReadablePasswordDrawsAWarningUnlessItIsASystemdCredential) {
    const QStringList arguments =
        headless(cameraTable("rtsp://127.0.0.1:1/", "password = 'secret'\npaused = true"), {"--quit-after", "0"});
    QFile::setPermissions(folder.filePath("config.toml"), QFile::ReadOwner | QFile::ReadGroup);
    for (const QString& credentials : {QString("/run/elsewhere"), folder.path()}) {
        Program program(QStringList{"CREDENTIALS_DIRECTORY=" + credentials, Program::binary} + arguments, "env");
        EXPECT_EQ(program.status(), 0);
        EXPECT_EQ(program.complaints().contains("others can read"), credentials != folder.path());
    }
}

TEST_F(CommandLine, AFatalErrorShutsDownAndKeepsItsCauseThoughAWorkerOverruns) {
    // The first event comes after a second, when the camera is already stuck.
    Program program(headless(stuckCamera("shutdown_ms = 200\ncleanup_ms = 60000"), {"--events", "/dev/full"}));
    EXPECT_EQ(program.status(), 1);
    EXPECT_CONTAINS(program.complaints().section('\n', 0, 0), "cannot write events to");
    EXPECT_CONTAINS(program.complaints().section('\n', 1), "camera \"Stuck\"");
}

TEST_F(CommandLine, AnEventFileThatCannotBeOpenedIsFatal) {
    Program program(headless("", {"--events", folder.filePath("no/such/events")}));
    EXPECT_EQ(program.status(), 1);
    EXPECT_CONTAINS(program.complaints(), "cannot write events to");
}

TEST_F(CommandLine, ASecondInstanceOnOneDataFolderIsRefused) {
    Program first(headless(""));
    ASSERT_EVENTUALLY(first.events().count("snapshot.saved") > 0);
    Program second(headless(""));
    EXPECT_EQ(second.status(), 1);
    EXPECT_CONTAINS(second.complaints(), "another Watchpost is already using the data folder");
    EXPECT_EQ(second.events().count("shutdown.done"), 1);
}

TEST_F(CommandLine, SigtermCancelsSixteenStalledCamerasAndAHungUpload) {
    const RtspServer server({"/cam=" + h264({64, 48}, "5/1")});
    Relay relay(server.port());
    const TcpServer nas(&Connection::hang);
    QString config = "[timeouts]\ncleanup_ms = 20000\nshutdown_ms = 30000\ngrab_ms = 60000\nconnect_ms = "
                     "30000\nstartup_ms = 60000\n[[uplink]]\nname = 'NAS'\nurl = '" +
                     nas.url() + "'\n";
    for (int i = 0; i < 16; ++i)
        config +=
            QString("[[camera]]\nname = 'c%1'\nurl = '%2'\nsnapshot_every_s = 600\n").arg(i).arg(relay.url("/cam"));
    Program program(headless(config));
    ASSERT_EVENTUALLY(program.events().count("snapshot.saved") >= 16 && nas.connections() > 0);
    relay.mode = Relay::Mode::Stall;

    program.signal(SIGTERM);
    EXPECT_EQ(program.status(), 0) << program.complaints().toStdString();
    for (const char* task : {"camera \"c0\"", "camera \"c15\"", "uplink \"NAS\""})
        EXPECT_EQ(
            program.events().count("cancellation", {{"task", task}, {"cause", "shutdown"}, {"outcome", "cancelled"}}),
            1)
            << task;
    EXPECT_EQ(program.events().count("cancellation", {{"outcome", "abandoned"}}), 0);
}

TEST_F(CommandLine, ACallThatCannotBeInterruptedIsAbandonedAndTheExitIsClean) {
    Program program(headless(stuckCamera("cleanup_ms = 100"), {"--quit-after", "0.5"}));
    EXPECT_EQ(program.status(), 0);
    EXPECT_EQ(
        program.events().count("cancellation", {{"camera", "Stuck"}, {"scope", "cleanup"}, {"outcome", "abandoned"}}),
        1);
}

TEST_F(CommandLine, AnOverrunGivesStatusThreeAndNamesTheTask) {
    Program program(headless(stuckCamera("shutdown_ms = 200\ncleanup_ms = 60000"), {"--quit-after", "0.5"}));
    EXPECT_EQ(program.status(), 3);
    EXPECT_CONTAINS(program.complaints(), "camera \"Stuck\"");
}

TEST_F(CommandLine, ASecondSignalEndsItAtOnce) {
    Program program(headless(stuckCamera("shutdown_ms = 600000\ncleanup_ms = 600000")));
    ASSERT_EVENTUALLY(program.events().count("camera.stats") > 0);
    program.signal(SIGTERM);
    ASSERT_EVENTUALLY(program.events().count("cancellation") > 0);
    ASSERT_EVENTUALLY((program.signal(SIGTERM), program.waitForFinished(50), program.state() == QProcess::NotRunning));
    EXPECT_EQ(program.status(), 128 + SIGTERM);
}

} // namespace
} // namespace watchpost::test
