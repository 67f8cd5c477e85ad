// A network that holds a stream back, in the whole program, with ffprobe as the judge of the clips.
#include "tests/support/program.h"

#include <QDateTime>
#include <QRegularExpression>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class Stalls : public testing::Test {
protected:
    void start(const QString& url, const QString& timeouts = {}, const QString& record = "always") {
        program.emplace(
            headlessIn(folder, "[storage]\nmin_free_gb = 0\npost_roll_s = 3\n" +
                                   cameraTable(url, "record = '" + record + "'\n[camera.timeouts]\ngrab_ms = " +
                                                        QString::number(grabMs) + '\n' + timeouts)));
        ASSERT_TRUE(flows());
    }
    bool flows() {
        const int before = program->total("received");
        return eventually([&] {
            return program->total("received") > before + 25 && program->events().last("camera.stats", "live") == "true";
        });
    }
    /// Which connection wins must not depend on this machine's speed, so a new one is held unless asked for.
    void stall(Relay& relay, bool answersNewCallers = false) {
        relay.holdsNewCallers = !answersNewCallers;
        const int losses = program->events().count("camera.lost");
        relay.mode = Relay::Mode::Stall;
        ASSERT_EVENTUALLY(program->events().count("camera.lost") > losses);
        keepRunningFor(2500ms);
        relay.mode = Relay::Mode::Pass;
        ASSERT_TRUE(flows());
    }
    void expectOneClipWithAFrameEvery(double seconds, double tolerance) {
        ASSERT_EQ(program->stop(), 0);
        ASSERT_EQ(program->clips().size(), 1) << program->output().toStdString();
        const std::vector<double> times = frameTimes(program->clips()[0]);
        ASSERT_GT(times.size(), 100U);
        for (std::size_t i = 2; i < times.size(); ++i) // FFmpeg gives the first frame no stamp.
            ASSERT_NEAR(times[i] - times[i - 1], seconds, tolerance) << "at " << times[i];
    }
    int cancelled(const QString& task, const QString& scope) {
        return program->events().count("cancellation", {{"task", task}, {"scope", scope}});
    }

    int grabMs = 1000;
    QTemporaryDir folder;
    std::optional<Program> program;
};

TEST_F(Stalls, CostNoFrameAndDoubleNone) {
    const RtspServer server;
    Relay relay(server.port());
    start(relay.url("/cam"));
    stall(relay);
    stall(relay);
    expectOneClipWithAFrameEvery(0.05, 0.002);
    // A busy machine may starve the server into a third stall, which must then be told in the same way.
    // tests/simulation has the exact counts.
    const int stalls = program->events().count("camera.lost", {{"reason", "no video for 1.0 s (grab deadline)"}});
    EXPECT_GE(stalls, 2);
    EXPECT_EQ(program->events().count("camera.live"), stalls + 1);
    EXPECT_EQ(cancelled("camera \"Porch\"", "grab"), stalls);
    EXPECT_EQ(cancelled("new connection", "race"), stalls);
}

TEST_F(Stalls, CostNoFrameWhenTheRefusalOfASecondClientComesWithTheBacklog) {
    const RtspServer server;
    Relay camera(server.port());
    camera.servesOneClient = true;
    Relay relay(camera.port());
    start(relay.url("/cam"));
    stall(relay, true);
    expectOneClipWithAFrameEvery(0.05, 0.002);
}

TEST_F(Stalls, LongerThanThePostRollSplitNoMotionClip) {
    const RtspServer server;
    Relay relay(server.port());
    start(relay.url("/cam"), {}, "motion");
    stall(relay);
    expectOneClipWithAFrameEvery(0.05, 0.002);
}

QByteArray numberedPicture(int number) {
    return part(jpeg().insert(2, QByteArray("\xFF\xFE\0\x0A", 4) + "No." + QByteArray::number(10000 + number)));
}

TEST_F(Stalls, ABacklogThatComesJustAfterTheNewConnectionsPictureIsRecorded) {
    std::atomic<int> callers = 0;
    std::atomic<bool> holding = false;
    const TcpServer web([&](Connection& client) {
        const bool first = ++callers == 1;
        client.readRequest();
        streamMjpeg(client, [&](int frame) {
            if (!first)
                return numberedPicture(5000 + frame);
            if (!holding.exchange(false))
                return numberedPicture(frame);
            while (callers < 2 && client.pause(5ms)) {
            }
            client.pause(40ms);
            return numberedPicture(9000) + numberedPicture(9001);
        });
    });
    start(web.url());
    holding = true;
    ASSERT_EVENTUALLY(program->events().count("camera.live") == 2);
    ASSERT_EQ(program->stop(), 0);
    EXPECT_TRUE(readWhole(program->clips().at(0)).contains("No.19001"));
}

TEST_F(Stalls, ABacklogThatComesLongAfterTheNewConnectionIsLiveGetsAClipOfItsOwn) {
    std::atomic<int> callers = 0;
    std::atomic<bool> holding = false;
    const TcpServer web([&](Connection& client) {
        const bool first = ++callers == 1;
        client.readRequest();
        streamMjpeg(client, [&](int frame) {
            if (!first || !holding)
                return numberedPicture(first ? frame : 5000 + frame);
            while (holding && client.pause(5ms)) {
            }
            return numberedPicture(9000) + numberedPicture(9001);
        });
    });
    start(web.url());
    holding = true;
    ASSERT_EVENTUALLY(program->events().count("camera.live") == 2);
    ASSERT_TRUE(flows());
    holding = false;
    ASSERT_EVENTUALLY(web.ended() == 1 && program->clips().size() == 2);
    EXPECT_TRUE(readWhole(program->clips().at(1)).contains("No.19001"));
    EXPECT_EQ(program->events().count("camera.lost"), 1);
}

TEST_F(Stalls, PicturesThatCameWhileThisComputerStoodStillAreNotDatedByItsWaking) {
    enum class Camera : std::uint8_t { Sending, Silent, Returning };
    std::atomic<Camera> camera = Camera::Sending;
    std::atomic<int> callers = 0;
    std::atomic<qint64> lastSent = 0;
    const TcpServer web([&](Connection& client) {
        client.readRequest();
        if (++callers == 1 && client.send(mjpegHead)) {
            for (int frame = 0; camera != Camera::Returning && client.pause(50ms); ++frame)
                client.send(camera == Camera::Sending ? numberedPicture(frame) : QByteArray());
            for (int frame = 9000; frame < 9010 && client.pause(50ms); ++frame)
                client.send(numberedPicture(frame));
            lastSent = QDateTime::currentMSecsSinceEpoch();
        }
        client.hang();
    });
    start(web.url());
    camera = Camera::Silent;
    ASSERT_EVENTUALLY(program->events().count("camera.lost") == 1);
    const int received = program->total("received");
    program->signal(SIGSTOP);
    camera = Camera::Returning;
    ASSERT_EVENTUALLY(lastSent > 0);
    keepRunningFor(4s);
    program->signal(SIGCONT);
    ASSERT_EVENTUALLY(program->total("received") >= received + 10);
    ASSERT_EQ(program->stop(), 0);

    const QString clip = program->clips().constLast();
    ASSERT_TRUE(readWhole(clip).contains("No.19009"));
    const QDateTime began = QDateTime::fromString(clip.section('_', -1).left(23) + 'Z', "yyyy-MM-ddTHH-mm-ss.zzzt");
    EXPECT_NEAR(frameTimes(clip).back(), static_cast<double>(lastSent - began.toMSecsSinceEpoch()) / 1000, 1.5);
}

class BriefSecondConnection : public Stalls, public testing::WithParamInterface<bool> {};

TEST_P(BriefSecondConnection, IsRecordedThoughItEndsBeforeItCanWin) {
    const bool oldOneEndsFirst = GetParam();
    std::atomic<int> callers = 0;
    std::atomic<bool> holding = false;
    const TcpServer web([&](Connection& client) {
        const int caller = ++callers;
        client.readRequest();
        if (caller == 2) {
            client.pause(300ms);
            client.send(mjpegHead + numberedPicture(9000) + numberedPicture(9001));
        } else if (caller > 2) {
            streamMjpeg(client, [](int frame) { return numberedPicture(5000 + frame); });
        } else {
            client.send(mjpegHead);
            for (int frame = 0; (callers == 1 || !oldOneEndsFirst) && client.pause(50ms); ++frame)
                client.send(holding ? QByteArray() : numberedPicture(frame));
        }
    });
    start(web.url());
    holding = true;
    ASSERT_EVENTUALLY(callers > 2);
    ASSERT_TRUE(flows());
    ASSERT_EQ(program->stop(), 0);
    QByteArray recorded;
    for (const QString& clip : program->clips())
        recorded += readWhole(clip);
    EXPECT_EQ(recorded.count("No.19000"), 1);
    EXPECT_EQ(recorded.count("No.19001"), 1);
}

INSTANTIATE_TEST_SUITE_P(WhicheverEndsFirst, BriefSecondConnection, testing::Bool());

TEST_F(Stalls, OfMjpegKeepEveryPictureAtItsTime) {
    const TcpServer web([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, numberedPicture);
    });
    Relay relay(web.port());
    start(relay.url("/", "http"));
    stall(relay);
    expectOneClipWithAFrameEvery(0.05, 1.5); // With no stamps, the times are estimates.
    int expected = 10000;
    for (const auto& match :
         QRegularExpression(R"(No\.(\d{5}))").globalMatch(QString::fromLatin1(readWhole(program->clips()[0]))))
        ASSERT_EQ(match.captured(1).toInt(), expected++);
    EXPECT_GT(expected, 10100);
}

TEST_F(Stalls, ADeadConnectionLosesToANewOne) {
    grabMs = 3000; // A busy machine must not add a stall of its own.
    const RtspServer server;
    Relay relay(server.port());
    start(relay.url("/cam"), "resume_ms = 600000");
    relay.blackHole();
    ASSERT_EVENTUALLY(program->events().count("camera.live") == 2);
    ASSERT_TRUE(flows());
    EXPECT_EQ(cancelled("old connection", "race"), 1);
    ASSERT_EQ(program->stop(), 0);
    ASSERT_EQ(program->clips().size(), 2);
    EXPECT_GE(frameTimes(program->clips()[0]).size() + frameTimes(program->clips()[1]).size(),
              program->total("received"));
}

TEST_F(Stalls, ACameraThatServesOneClientGetsItsSlotBackAtOnce) {
    grabMs = 3000; // A busy machine must not add a stall of its own.
    const RtspServer server;
    Relay relay(server.port());
    relay.servesOneClient = true;
    start(relay.url("/cam"), "resume_ms = 600000");
    for (int stalls = 1; stalls <= 2; ++stalls) {
        relay.blackHole();
        ASSERT_EVENTUALLY(program->events().count("camera.live") > stalls &&
                          cancelled("old connection", "second connection") >= stalls);
    }
}

TEST_F(Stalls, ACameraThatLeavesASecondCallerUnansweredIsWaitedForOnlyOnce) {
    std::atomic<int> served = 0;
    std::atomic<bool> holding = false;
    const TcpServer web([&](Connection& client) {
        if (served++ == 0) {
            client.readRequest();
            client.send(mjpegHead);
            for (int frame = 0; !holding.exchange(false) && client.pause(50ms); ++frame)
                client.send(numberedPicture(frame));
            client.hang();
            --served;
        } else {
            --served;
            client.hang();
        }
    });
    start(web.url(), "resume_ms = 5000\nconnect_ms = 1500");
    for (int stalls = 1; stalls <= 2; ++stalls) {
        holding = true;
        ASSERT_EVENTUALLY(program->events().count("camera.live") == stalls + 1);
        ASSERT_TRUE(flows());
    }
    EXPECT_EQ(program->events().count("cancellation", {{"scope", "resume"}, {"budget_ms", 5000}}), 1);
    EXPECT_EQ(program->events().count("cancellation", {{"scope", "resume"}, {"budget_ms", 1000}}), 1);
}

TEST_F(Stalls, TheResumeDeadlineClosesTheOldConnectionAndItsClip) {
    const RtspServer server;
    Relay relay(server.port());
    start(relay.url("/cam"), "resume_ms = 500");
    relay.mode = Relay::Mode::Stall;
    ASSERT_EVENTUALLY(cancelled("old connection", "resume") == 1 && program->clips().size() == 1);
    relay.mode = Relay::Mode::Pass;
    EXPECT_TRUE(flows());
}

} // namespace
} // namespace watchpost::test
