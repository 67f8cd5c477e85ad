// The ledger and the alerts in the whole program, through outages and kills.
#include "camera/base/typed_time.h"
#include "tests/support/inbox.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

class Accounting : public testing::Test {
protected:
    void start(const QString& more = {}, const QString& storage = {}) {
        program.emplace(headlessIn(folder, "station = 'Home'\n[storage]\nmin_free_gb = 0\n" + storage + '\n' +
                                               cameraTable(relay.url("/cam"), "record = 'always'") + more));
    }
    bool flows() {
        const int before = program->total("received");
        return eventually([&] { return program->total("received") > before + 30; });
    }
    void kill() {
        program->signal(SIGKILL);
        program->waitForFinished();
    }
    [[nodiscard]] QStringList reportArguments(const QStringList& more) const {
        return QStringList{"--report", "--config", folder.filePath("config.toml"), "--data-dir",
                           folder.filePath("data")} +
               more;
    }
    /// Checks that the spans fill the time since the test began, and returns those in this state.
    std::vector<QJsonObject> report(const QString& state) {
        const QString to = isoTime(wallTimeNow());
        Program reporter(reportArguments({"--camera", "Porch", "--from", began, "--to", to}));
        EXPECT_EQ(reporter.status(), 0) << reporter.complaints().toStdString();
        std::vector<QJsonObject> spans;
        QString reached = began;
        for (const QByteArray& line : reporter.output().trimmed().split('\n')) {
            const QJsonObject span = QJsonDocument::fromJson(line).object();
            EXPECT_EQ(span["from"].toString(), std::exchange(reached, span["to"].toString()));
            // A busy machine records when in doubt, and a recorded second carries its blindness as a flag.
            if (span["state"] == state || (state == "blind" && span["blind"].toBool()))
                spans.push_back(span);
        }
        EXPECT_EQ(reached, to);
        return spans;
    }
    [[nodiscard]] static double secondsBetween(WallTime time, const QJsonValue& text) {
        return toSeconds(Milliseconds(parseTime(text.toString()) - time));
    }

    QTemporaryDir folder;
    RtspServer server;
    Relay relay{server.port()};
    QString began = isoTime(wallTimeNow());
    std::optional<Program> program;
};

TEST_F(Accounting, AnOutageBeginsAtTheLastFrameAndTheReportWorksWhileItRuns) {
    start("[camera.timeouts]\ngrab_ms = 3000");
    ASSERT_TRUE(flows());
    relay.blackHole();
    const WallTime cut = wallTimeNow();
    ASSERT_EVENTUALLY(program->events().count("camera.live") == 2);
    ASSERT_TRUE(flows());
    // A busy machine starves the server, which makes short silences of its own. tests/simulation has the exact counts.
    const auto isTheOutage = [&](const QJsonObject& lost) {
        return lost["reason"].toString().contains("grab deadline") && std::abs(secondsBetween(cut, lost["from"])) < 1.5;
    };
    ASSERT_EVENTUALLY(std::ranges::any_of(report("lost"), isTheOutage));
    ASSERT_EQ(program->stop(), 0);
    EXPECT_GE(report("recorded").size(), 2U);
    EXPECT_CONTAINS(report("not_running").back()["reason"].toString(), "shut down");
}

TEST_F(Accounting, ACoveredCameraIsBlindFromItsFirstFrameAndIsADefaultAlert) {
    const TcpServer covered([](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [](int) { return part(jpeg(Qt::black)); });
    });
    Inbox inbox;
    program.emplace(headlessIn(folder, "[storage]\nmin_free_gb = 0\n" + cameraTable(covered.url()) +
                                           cameraTable(covered.url(), "may_be_dark = true").replace("Porch", "Cellar") +
                                           "[[alert]]\nafter_s = 1\nurl = '" + inbox.url() + "'\n"));
    ASSERT_EVENTUALLY(!inbox.entries().empty());
    ASSERT_EQ(program->stop(), 0);
    EXPECT_EQ(inbox.entries().front().json()["event"], "camera.blind");
    EXPECT_EQ(program->events().count("camera.blind"), 1);
    const std::vector<QJsonObject> blind = report("blind");
    ASSERT_FALSE(blind.empty());
    EXPECT_NEAR(secondsBetween(parseTime(program->events().last("camera.blind", "time")), blind[0]["from"]), 0, 1);
}

TEST_F(Accounting, ACameraThatRecordsOnMotionWithNoSensitivityIsOff) {
    program.emplace(headlessIn(folder, cameraTable(relay.url("/cam"), "sensitivity = 0")));
    ASSERT_TRUE(flows());
    ASSERT_EQ(program->stop(), 0);
    EXPECT_EQ(report("off").size(), 1U);
    EXPECT_THAT(report("idle"), testing::IsEmpty());
}

TEST_F(Accounting, AKillIsInTheLedgerAndTheNextStartTellsOfIt) {
    const Inbox inbox;
    const QString alert = "[[alert]]\nurl = '" + inbox.url() + "'";
    start(alert);
    ASSERT_TRUE(flows() && flows());
    const WallTime killed = wallTimeNow();
    kill();
    keepRunningFor(1s);
    start(alert);
    ASSERT_EVENTUALLY(inbox.size() == 1);
    EXPECT_EQ(inbox.entries()[0].json()["event"], "station.interrupted");
    EXPECT_GE(inbox.entries()[0].json()["away_ms"].toInt(), 1000);
    const auto absences = report("not_running");
    const auto kill = std::ranges::find_if(
        absences, [](const QJsonObject& span) { return span["reason"].toString().contains("a kill"); });
    ASSERT_NE(kill, absences.end());
    EXPECT_NEAR(secondsBetween(killed, (*kill)["from"]), 0, 5);

    ASSERT_EQ(program->stop(), 0);
    start(alert);
    ASSERT_TRUE(flows());
    EXPECT_EQ(program->events().count("station.interrupted"), 0);
}

TEST_F(Accounting, DeletedFootageNamesItsRule) {
    start({}, "clip_length_s = 1\nmax_gb = 0.000001");
    ASSERT_TRUE(flows());
    ASSERT_EVENTUALLY(!report("deleted").empty());
    EXPECT_CONTAINS(report("deleted")[0]["reason"].toString(), "max_gb");
}

TEST_F(Accounting, AnOutageSendsOneMessageAndOneForItsEndThroughADeadTargetAndARestart) {
    Inbox inbox;
    inbox.status = 503;
    const QString alert = "[[alert]]\nname = 'Phone'\nafter_s = 1\nurl = '" + inbox.url() + "'";
    start(alert);
    ASSERT_TRUE(flows());
    relay.mode = Relay::Mode::Drop;
    ASSERT_EVENTUALLY(program->events().count("alert.failed") == 1);
    ASSERT_EQ(program->stop(), 0);

    start(alert);
    ASSERT_EVENTUALLY(program->events().count("camera.lost") > 0);
    keepRunningFor(1500ms);
    relay.mode = Relay::Mode::Pass;
    inbox.status = 200;
    ASSERT_EVENTUALLY(program->events().count("alert.sent", {{"about", "camera.live"}}) == 1);
    ASSERT_EQ(inbox.size(), 2U);
    const QJsonObject trouble = inbox.entries()[0].json();
    const QJsonObject end = inbox.entries()[1].json();
    EXPECT_EQ(trouble["event"], "camera.lost");
    EXPECT_EQ(trouble["camera"], "Porch");
    EXPECT_EQ(trouble["station"], "Home");
    EXPECT_CONTAINS(trouble["message"].toString(), trouble["reason"].toString());
    EXPECT_GT(end["lasted_ms"].toInt(), 2500);
    EXPECT_GT(end["missed_ms"].toInt(), 2000);
    EXPECT_CONTAINS(end["message"].toString(), "Footage was lost");
}

TEST_F(Accounting, TheReportNamesWhatIsWrongWithItsArguments) {
    static_cast<void>(headlessIn(folder, cameraTable("rtsp://127.0.0.1:1/", "password_env = 'NOT_SET_HERE'")));
    for (const auto& [arguments, complaint] : {std::pair{QStringList{"--camera", "Gate"}, "there are Porch"},
                                               {{"--from", "Tuesday"}, "--from"},
                                               {{"--from", "2026-02-02", "--to", "2026-02-01"}, "before --to"}}) {
        Program reporter(reportArguments(arguments));
        EXPECT_EQ(reporter.status(), 2);
        EXPECT_CONTAINS(reporter.complaints(), complaint);
    }
}

TEST_F(Accounting, ASecondLaunchRaisesTheWindowAndLeaves) {
    const QStringList arguments = headlessIn(folder, cameraTable(relay.url("/cam"))).mid(1);
    program.emplace(arguments);
    ASSERT_TRUE(flows());
    Program second(arguments);
    EXPECT_EQ(second.status(), 0);
    EXPECT_CONTAINS(second.complaints(), "raised its window");
    EXPECT_EQ(program->stop(), 0);
}

} // namespace
} // namespace watchpost::test
