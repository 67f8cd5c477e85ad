// One window over headless stations, each a process of its own.
#include "camera/media/renderer.h"
#include "camera/remote/api_client.h"
#include "core/finally.h"
#include "tests/support/file_servers.h"
#include "tests/support/onvif_device.h"
#include "tests/support/program.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/served_station.h"
#include "tests/ui/window_fixture.h"
#include "ui/wall/wall.h"

#include <QComboBox>
#include <QListWidget>
#include <QPlainTextEdit>

#include <fcntl.h>
#include <sys/stat.h>

namespace watchpost::test {
namespace {

struct Headless {
    Headless(const QString& name, const QString& tables)
        : program(
              headlessIn(folder, QString("station = '%1'\n[storage]\nmin_free_gb = 0\n[api]\nlisten = "
                                         "'127.0.0.1:%2'\npassword = 'sesame'\nread_only_password = 'just-looking'\n")
                                         .arg(name)
                                         .arg(port) +
                                     tables)) {
        EXPECT_TRUE(listensSoon(port));
    }

    [[nodiscard]] RemoteSettings remote(const QString& password = "sesame") const {
        return {"http://127.0.0.1:" + QString::number(port), {.password = password}};
    }

    QTemporaryDir folder;
    int port = freePort();
    Program program;
};

class ManyStations : public WindowTest {
protected:
    [[nodiscard]] bool says(const QString& tile, const QString& words) const {
        return window->findChild<QWidget*>(tile) && tileSays(tile).contains(words);
    }
    [[nodiscard]] Station& remote(std::size_t index = 0) const { return *site->members().at(index).station; }

    TcpServer web{healthyMjpeg};
};

TEST_F(ManyStations, OneIsAddedWatchedTunedAndRemoved) {
    const RtspServer rtsp;
    Relay relay(rtsp.port());
    Headless shed("Shed", cameraTable(relay.url("/cam")));
    open({.cameras = {cameraAt(web.url())}});
    trigger("addStation");
    type("url", "127.0.0.1:" + QString::number(shed.port));
    type("password", "sesame");
    click("test");
    ASSERT_EVENTUALLY(textOf("finding").contains("Shed let us in. Cameras: 1."));
    click("save");
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live") && says("Porch", "Live"));

    QTest::mouseClick(find("Shed / Porch"), Qt::LeftButton);
    EXPECT_EQ(find<QComboBox>("currentStation")->currentText(), "Shed");
    relay.mode = Relay::Mode::Stall;
    ASSERT_EVENTUALLY(says("Shed / Porch", "(grab deadline)"));
    const DeadlineList* list = window->findChildren<DeadlineList*>().last();
    EXPECT_TRUE(list->isVisible());
    ASSERT_EVENTUALLY(!list->rows().empty() &&
                      std::ranges::count(list->rows()[0].boxes, "resume", &DeadlineBox::name) > 0);
    EXPECT_TRUE(says("Porch", "Live"));

    trigger("pauseCamera");
    ASSERT_EVENTUALLY(readWhole(shed.folder.filePath("config.toml")).contains("paused = true"));
    EXPECT_FALSE(station->settings().cameras[0].paused);

    for (const char* action : {"settings", "log", "health", "review", "edit"})
        trigger(action);
    EXPECT_EQ(find("settingsDialog")->windowTitle(), "Shed / Settings");
    station->change([](Settings& settings) { settings.remotes.clear(); });
    EXPECT_THROW(find("Shed / Porch"), std::runtime_error);
    EXPECT_THROW(find("settingsDialog"), std::runtime_error);
    EXPECT_THROW(find("cameraDialog"), std::runtime_error);
    EXPECT_FALSE(find("stationBar")->isVisible());
    ASSERT_TRUE(flows());
}

TEST_F(ManyStations, OneThatStallsOrDiesMarksOnlyItsOwnTilesAndComesBack) {
    Headless shed("Shed", cameraTable(web.url()));
    Headless barn("Shed", cameraTable(web.url()));
    open({.remotes = {shed.remote(), barn.remote("just-looking")}});
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live") && says("Shed 2 / Porch", "Live"));
    EXPECT_EQ(remote(1).change([](Settings&) {}), "this password only allows looking");

    shed.program.signal(SIGSTOP);
    const auto health = spawn("health", attempt(remote().readHealth({0, 1000})));
    ASSERT_EVENTUALLY(says("Shed / Porch", "cannot be reached: no answer for 2.0 s (remote deadline)") &&
                      health.done());
    EXPECT_CONTAINS(explain(health.result().value().error()), "cannot be reached");
    ASSERT_EVENTUALLY(textOf("alarm").contains("Shed · The station cannot be reached"));
    ASSERT_EVENTUALLY(says("Shed 2 / Porch", "Live"));
    shed.program.signal(SIGCONT);
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live"));

    barn.program.kill();
    ASSERT_EVENTUALLY(says("Shed 2 / Porch", "cannot be reached") && says("Shed / Porch", "Live"));
}

TEST_F(ManyStations, SharingMakesAPasswordAndACertificateAndStoppingForgetsThem) {
    open({.cameras = {cameraAt(web.url())}});
    trigger("settings");
    click("share");
    ASSERT_EVENTUALLY(textOf("sharePin").startsWith("sha256//"));
    const QString password = find<QLineEdit>("sharePassword")->text();
    EXPECT_GE(password.size(), 20);
    EXPECT_CONTAINS(textOf("shareUrls"), "https://");
    ASSERT_EVENTUALLY(readWhole(configPath).contains(password.toUtf8()));
    EXPECT_EQ(loadConfig(configPath).api.value_or(ApiSettings()).certificate, "auto");
    click("share");
    click("confirm");
    ASSERT_EVENTUALLY(!readWhole(configPath).contains(password.toUtf8()));
}

TEST_F(ManyStations, OneBehindNginxIsWatchedAndChanged) {
    const Headless shed("Shed", cameraTable(web.url()));
    const Nginx proxy("off", "location / { proxy_pass " + shed.remote().url + "; }");
    open({.remotes = {{proxy.url(), {.password = "sesame"}}}});
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live"));
    QTest::mouseClick(find("Shed / Porch"), Qt::LeftButton);
    trigger("pauseCamera");
    ASSERT_EVENTUALLY(readWhole(shed.folder.filePath("config.toml")).contains("paused = true"));
}

TEST_F(ManyStations, ARemovalThatIsRefusedSaysWhy) {
    const Headless shed("Shed", cameraTable(web.url()) + "\n[[uplink]]\nname = 'NAS'\nurl = '" + web.url() + "'\n");
    open({.remotes = {shed.remote("just-looking")}});
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live"));
    QTest::mouseClick(find("Shed / Porch"), Qt::LeftButton);
    trigger("settings");
    click("removeUplink");
    EXPECT_EQ(textOf("uplinkProblem"), "Not removed: this password only allows looking.");
    EXPECT_EQ(remote().settings().uplinks.size(), 1U);
}

TEST_F(ManyStations, ASearchForTheNextEventNamesOneThatItCouldNotAsk) {
    Headless shed("Shed", cameraTable(web.url()));
    open({.cameras = {cameraAt(web.url())}, .remotes = {shed.remote()}});
    ASSERT_EVENTUALLY(says("Shed / Porch", "Live"));
    shed.program.kill();
    ASSERT_EVENTUALLY(says("Shed / Porch", "cannot be reached"));
    openTimeline();
    click("nextEvent");
    ASSERT_EVENTUALLY(textOf("reviewNote").startsWith("Shed was not searched: the station cannot be reached"));
}

TEST_F(ManyStations, OnlyTheTilesOnShowAreStreamed) {
    QString tables;
    for (int number = 1; number <= 17; ++number)
        tables += cameraTable(web.url(), "record = 'off'\nsensitivity = 0").replace("Porch", QString::number(number));
    const Headless shed("Shed", tables);
    open({.remotes = {shed.remote()}});
    const auto streams = [this] {
        station->sampleLanes();
        QStringList names;
        for (const auto& [key, lane] : station->lanes()) {
            for (const auto& [id, span] : lane.spans) {
                if (span.name.startsWith("video of") && !span.end)
                    names << span.name;
            }
        }
        return names;
    };
    ASSERT_EVENTUALLY(streams().size() == 16 && says("Shed / 16", "Live"));
    EXPECT_FALSE(remote().camera("17")->screen(StreamKind::Watched).frame());
    EXPECT_EQ(textOf("page"), "Page 1 of 2");
    trigger("nextPage");
    ASSERT_EVENTUALLY(streams() == QStringList{"video of \"17\""} && says("Shed / 17", "Live"));
}

TEST_F(ManyStations, OneWhoseClockIsAnHourAheadLinesUpInReviewAndExports) {
    qputenv("LD_PRELOAD", hangsLibrary);
    qputenv("WATCHPOST_TEST_CLOCK_AHEAD_S", "3600");
    const WallTime before = wallTimeNow();
    Headless shed("Shed", cameraTable(web.url(), "record = 'always'"));
    qunsetenv("LD_PRELOAD");
    qunsetenv("WATCHPOST_TEST_CLOCK_AHEAD_S");
    open({.remotes = {shed.remote()}});
    ASSERT_EVENTUALLY(says("Shed / Porch", "REC") && shed.program.total("received") > 60);
    ASSERT_GT(
        QDateTime::fromString(shed.program.events().last("camera.stats", "time"), Qt::ISODate).toMSecsSinceEpoch(),
        before + 3'500'000);
    const WallTime begun =
        runOnLoop(remote().readCatalogue({before, wallTimeNow()}, 0))->cameras.at("Porch").clips.at(0).start;
    EXPECT_TRUE((TimeRange{before, wallTimeNow() - 2000}.holds(begun)));

    QTest::mouseClick(find("Shed / Porch"), Qt::LeftButton);
    openTimeline();
    ASSERT_EVENTUALLY(textOf("position").startsWith("Shed / Porch"));
    click("export");
    type("exportFolder", folder.path());
    click("go");
    ASSERT_EVENTUALLY(find<QPlainTextEdit>("rangeReport")->toPlainText().contains("60 min ahead of"));
    const QFileInfoList files = QDir(folder.path()).entryInfoList({"*.mp4"});
    ASSERT_EQ(files.size(), 1);
    EXPECT_GT(frameTimes(files[0].filePath()).size(), 20U);
}

TEST_F(ManyStations, NoDeathOfTheStationOrOfItsClientLeavesACameraTurning) {
    const OnvifDevice device;
    Headless shed("Shed", cameraTable(web.url(), "username = 'a<b'\npassword = 'secret'\nonvif_url = '" +
                                                     device.server.url() + '\''));
    const QStringList move{"-s",
                           "--noproxy",
                           "*",
                           "-u",
                           ":sesame",
                           "--json",
                           R"({"velocity": {"pan": 1}})",
                           shed.remote().url + "/api/v1/cameras/Porch/move"};
    for (const int signal : {SIGKILL, SIGSTOP}) { // The second is like a cable that is pulled.
        const Child client("curl", move);
        ASSERT_EVENTUALLY(device.turning());
        kill(static_cast<pid_t>(client.processId()), signal);
        ASSERT_EVENTUALLY(device.commands().endsWith("stop"));
    }
    const Child client("curl", move);
    ASSERT_EVENTUALLY(device.turning());
    shed.program.kill();
    ASSERT_EVENTUALLY(!device.turning());
    EXPECT_EQ(device.commands().last(), "move") << "its own timeout has ended it";
}

TEST(Attaching, AWindowJoinsTheHeadlessStationOfItsFolderThroughASocketOfItsOwner) {
    const QTemporaryDir folder(QDir::tempPath() + '/' + QString(110, 'x') +
                               "-XXXXXX"); // Longer than a socket's path may be.
    const TcpServer web(healthyMjpeg);
    const QStringList arguments = headlessIn(folder, cameraTable(web.url()));
    Program headless(arguments);
    ASSERT_EVENTUALLY(ApiClient::answersIn(folder.filePath("data")));
    struct stat socket{};
    stat(qPrintable(folder.filePath("data/station.sock")), &socket);
    EXPECT_EQ(socket.st_mode, S_IFSOCK | 0600);

    const Descriptor directory(::open(qPrintable(folder.filePath("data")), O_PATH | O_CLOEXEC));
    Program attached({"--data-dir", folder.filePath("data")});
    const auto viewers = [&] {
        return curl("http://localhost/api/v1/lanes",
                    {"--unix-socket", "/proc/" + QString::number(getpid()) + "/fd/" + QString::number(directory.get()) +
                                          "/station.sock"})
            .body;
    };
    ASSERT_EVENTUALLY(viewers().contains("GET packets"));
    EXPECT_EQ(attached.stop(), 0) << attached.complaints().toStdString();
    EXPECT_EQ(web.connections(), 1);
    EXPECT_EQ(headless.events().count("camera.stopped"), 0);
    EXPECT_EQ(headless.stop(), 0);
}

} // namespace
} // namespace watchpost::test
