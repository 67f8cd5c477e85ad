// What a window may count on, whether its station is in this process or behind the API.
#include "camera/media/renderer.h"
#include "camera/media/sound.h"
#include "camera/model/event_json.h"
#include "camera/remote/remote_station.h"
#include "camera/settings/config_file.h"
#include "core/finally.h"
#include "tests/support/broker.h"
#include "tests/support/filmed.h"
#include "tests/support/onvif_device.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/served_station.h"
#include "tests/support/stored_visits.h"

#include <QCryptographicHash>
#include <QDir>
#include <QDirIterator>
#include <QPainter>

namespace watchpost::test {
namespace {

enum class Reached : std::uint8_t { Locally, OverTheNetwork };

class Contract : public ServedStationTest, public testing::WithParamInterface<Reached> {
protected:
    void open(Settings settings) {
        serve(std::move(settings), {folder.filePath("config.toml")});
        if (GetParam() == Reached::OverTheNetwork) {
            remote = std::make_shared<RemoteStation>(
                std::make_shared<ApiClient>(RemoteSettings{api.url(), {.password = api.password}}),
                DecodeSlots::forThisMachine(), nullptr);
            spawn("remote", remote->run());
            ASSERT_EVENTUALLY(remote->linked());
        }
        QObject::connect(&subject().events, &EventBus::publish,
                         [this](const Event& event) { heard.add(toJson(event)); });
    }
    [[nodiscard]] Station& subject() { return remote ? static_cast<Station&>(*remote) : *station; }

    /// Twelve seconds of "Front/door", which begin at `begun`.
    void openWithFootage() {
        // Filming blocks the loop, which a remote station would take for silence.
        const auto packets = Film{.sound = "aac"}.packets(folder);
        open({.cameras = {{.name = "Front/door", .url = "rtsp://127.0.0.1:1/", .paused = true}}});
        const TimePoint from = now() - 1min;
        record(station->archive().store(), "Front/door", packets, from);
        begun = wallTimeOf(from);
    }

    std::shared_ptr<RemoteStation> remote;
    EventRecord heard;
    WallTime begun = 0;
};

TEST_P(Contract, ADeletionIsMeasuredBeforeTheChangeAndGoesOnceItIsAgreedTo) {
    openWithFootage();
    const auto tighten = [](Settings& settings) { settings.storage.mostGigabytes = 1e-9; };
    Settings tight = subject().settings();
    tighten(tight);
    ASSERT_EVENTUALLY(QFile::exists(folder.filePath("data/retention.json")));
    const Deletion foreseen = runOnLoop(subject().previewDeletion(RetentionRules::of(tight)));
    EXPECT_EQ(foreseen.files, 3);
    EXPECT_NEAR(foreseen.footageMs, 12'000, 100);
    ASSERT_EQ(subject().change(tighten), "");
    runOnLoop(subject().deleteNow());
    EXPECT_FALSE(QDirIterator(folder.filePath("data/cameras"), QDir::Files, QDirIterator::Subdirectories).hasNext());
}

INSTANTIATE_TEST_SUITE_P(Both, Contract, testing::Values(Reached::Locally, Reached::OverTheNetwork),
                         [](const auto& one) { return one.param == Reached::Locally ? "Local" : "Remote"; });

TEST_P(Contract, AWatchedCameraGivesFreshPicturesAndSoundOfBothStreams) {
    const RtspServer rtsp({"/main=" + h264({320, 240}) + g711(), "/sub=" + h264()});
    CameraSettings porch = cameraAt(rtsp.url("/main"));
    porch.subUrl = rtsp.url("/sub");
    open({.cameras = {porch}});
    const auto seen = subject().camera("Porch");
    ASSERT_TRUE(seen && seen->hasSubStream());
    EXPECT_FALSE(subject().camera("Nowhere"));

    seen->screen(StreamKind::Watched).setView({80, 60});
    ASSERT_EVENTUALLY(seen->status(StreamKind::Watched).live() && seen->screen(StreamKind::Watched).picture().fitted);
    const TimePoint later = now();
    ASSERT_EVENTUALLY(seen->screen(StreamKind::Watched).picture().captured > later);
    EXPECT_EQ(sizeOf(*seen->screen(StreamKind::Watched).picture().fitted), QSize(80, 60));
    ASSERT_EVENTUALLY(seen->staleAfter(StreamKind::Watched) == 2s);
    EXPECT_FALSE(seen->status(StreamKind::Main).live());

    const auto sound = std::make_shared<SoundQueue>(1s);
    seen->setListener(sound);
    seen->screen(StreamKind::Main).setView({320, 240});
    seen->setEnlarged(true);
    ASSERT_EVENTUALLY(seen->status(StreamKind::Main).live() && seen->screen(StreamKind::Main).picture().fitted);
    EXPECT_EQ(sizeOf(*seen->screen(StreamKind::Main).frame()), QSize(320, 240));
    ASSERT_EVENTUALLY(seen->activity().hasSound && !sound->take(1000).isEmpty());
    seen->setEnlarged(false);
    ASSERT_EVENTUALLY(!seen->status(StreamKind::Main).live());
}

TEST_P(Contract, AStallShowsInTheStatusTheEventsTheLanesTheLogAndTheStatistics) {
    const RtspServer rtsp;
    Relay relay(rtsp.port());
    open({.limits = {{{Limit::Grab, 900ms}, {Limit::Remote, 20s}}}, .cameras = {cameraAt(relay.url("/cam"))}});
    std::map<qint64, LogEntry> told;
    const QObject listener;
    QObject::connect(&subject(), &Station::logged, &listener, [&](const LogEntry& entry) { told[entry.id] = entry; });
    ASSERT_TRUE(flows());

    relay.mode = Relay::Mode::Stall;
    ASSERT_EVENTUALLY(subject().camera("Porch")->status(StreamKind::Watched).reason.contains("grab deadline"));
    ASSERT_EVENTUALLY(heard.last("camera.lost", "camera") == "Porch");
    const auto isGrab = [](const auto& entry) {
        return entry.second.scope == "grab" && entry.second.camera == "Porch";
    };
    ASSERT_EVENTUALLY(std::ranges::any_of(told, isGrab));
    EXPECT_TRUE(std::ranges::any_of(runOnLoop(subject().readLog()), isGrab));
    ASSERT_EVENTUALLY(subject().waits(Limit::Grab, "Porch").fired() > 0);

    std::uint64_t resume = 0;
    ASSERT_TRUE(eventually([&] {
        subject().sampleLanes();
        for (const auto& [key, lane] : subject().lanes()) {
            for (const auto& [id, span] : lane.spans)
                resume = span.limit == Limit::Resume && span.runsAt(now()) && lane.camera == "Porch" ? id : resume;
        }
        return resume != 0;
    }));
    ASSERT_TRUE(subject().canCancelWait(resume));
    subject().cancelWait(resume);
    ASSERT_EVENTUALLY(!loggedBy("resume").empty());
    EXPECT_EQ(loggedBy("resume").front().cause, "user");
}

TEST_P(Contract, AChangeShowsAtOnceIsPutToWorkAndSavedWithItsPasswordsWhole) {
    const TcpServer web(healthyMjpeg);
    CameraSettings porch = cameraAt(web.url("/video?token=abc"));
    porch.access = {.username = "viewer", .password = "sesame"};
    open({.cameras = {porch}});
    EXPECT_EQ(subject().change([](Settings& settings) { settings.cameras[0].limits.set[Limit::Grab] = 7s; }), "");
    EXPECT_EQ(
        subject().change([&](Settings& settings) { settings.cameras.push_back(cameraAt(web.url("/2"), "Gate")); }), "");
    EXPECT_EQ(subject().settings().limitsFor("Porch")[Limit::Grab], 7s);
    EXPECT_TRUE(subject().camera("Gate"));

    ASSERT_EVENTUALLY(subject().camera("Gate")->status(StreamKind::Watched).live());
    ASSERT_EVENTUALLY(station->settings().limitsFor("Porch")[Limit::Grab] == 7s);
    ASSERT_EVENTUALLY(readWhole(folder.filePath("config.toml")).contains("Gate"));
    porch.limits.set[Limit::Grab] = 7s;
    EXPECT_TRUE(loadConfig(folder.filePath("config.toml")).cameras[0] == porch);
    EXPECT_TRUE(station->settings().api == api);

    EXPECT_CONTAINS(subject().change([](Settings& settings) { settings.cameras[1].name = "Porch"; }), "used twice");
    EXPECT_TRUE(subject().camera("Gate"));
}

TEST_P(Contract, CommandsReachTheCameras) {
    const TcpServer web(healthyMjpeg);
    open({.cameras = {cameraAt(web.url(), "..")}});
    ASSERT_TRUE(flows(3, ".."));
    EXPECT_TRUE(subject().requestSnapshots({}));
    ASSERT_EVENTUALLY(heard.last("snapshots.done", "saved") == "1");
    EXPECT_EQ(runOnLoop(subject().thumbnail(
                            QDir(folder.filePath("data")).relativeFilePath(events.last("snapshot.saved", "path")),
                            {40, 30}, {0, 0, 1, 1}))
                  .size(),
              QSize(40, 30));
    subject().camera("..")->reconnect();
    ASSERT_EVENTUALLY(web.connections() == 2);
}

class Steered : public Contract {
protected:
    void openSteered(Limits limits = {}) {
        CameraSettings porch = cameraAt(web.url());
        porch.access = {"a<b", "secret"};
        porch.onvifUrl = device.server.url();
        open({.limits = std::move(limits), .cameras = {porch}});
        steered = subject().camera("Porch");
    }
    Task<> beginMove(PtzVelocity velocity) {
        Task<> task = spawn("steering", steered->move(velocity));
        EXPECT_TRUE(eventually([&] { return device.velocity() == velocity; }));
        return task;
    }
    /// By a Stop, and not only by the move's own timeout.
    [[nodiscard]] bool stops() const {
        return eventually([this] { return device.commands().endsWith("stop") && !device.turning(); });
    }

    OnvifDevice device;
    std::atomic<bool> sceneMoves = false;
    TcpServer web{[this](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [this](int frame) {
            QImage picture(usualSize, QImage::Format_RGB32);
            picture.fill(Qt::gray);
            QPainter(&picture).fillRect(sceneMoves || device.turning() ? frame * 7 % 120 : 0, 40, 30, 40, Qt::black);
            return part(toJpeg(picture));
        });
    }};
    std::shared_ptr<Camera> steered;
};

INSTANTIATE_TEST_SUITE_P(Both, Steered, testing::Values(Reached::Locally, Reached::OverTheNetwork),
                         [](const auto& one) { return one.param == Reached::Locally ? "Local" : "Remote"; });

TEST_P(Steered, AMoveLastsUntilItIsCancelledAndRaisesNoMotion) {
    openSteered();
    ASSERT_TRUE(flows(20));
    const Task<> move = beginMove({0.5, -0.25, 1});
    ASSERT_EVENTUALLY(device.commands().count("move") == 5); // Longer than any timeout in between.
    EXPECT_FALSE(device.commands().contains("stop"));
    move.cancel();
    ASSERT_TRUE(stops());
    ASSERT_TRUE(flows(70));
    EXPECT_EQ(events.count("motion.start"), 0);
    sceneMoves = true;
    ASSERT_EVENTUALLY(events.count("motion.start") == 1);
}

TEST_P(Steered, ANewerCommandEndsTheOlderWhoseStopCannotStopIt) {
    openSteered();
    const Task<> older = beginMove({.zoom = 1});
    const Task<> newer = beginMove({.pan = -1});
    ASSERT_EVENTUALLY(older.done());
    EXPECT_TRUE(older.result().ok());
    EXPECT_TRUE(device.commands().endsWith("move"));

    const std::vector<PtzPreset> presets = runOnLoop(steered->presets());
    ASSERT_EQ(presets.size(), 2U);
    EXPECT_EQ(presets[0].name, "Gate & drive");
    runOnLoop(steered->goToPreset(presets[1].token));
    EXPECT_EQ(device.commands().mid(device.commands().size() - 2), (QStringList{"stop", "a<2"}));
    ASSERT_EVENTUALLY(newer.done());
}

TEST_P(Steered, AHeadThatRefusesATimeoutMovesWithoutOneAndTheRiskIsTold) {
    device.refusesTimeouts = true;
    openSteered();
    const Task<> move = beginMove({.pan = 1});
    ASSERT_EVENTUALLY(events.last("camera.note", "reason").contains("will go on turning"));
    move.cancel();
    ASSERT_TRUE(stops());
}

TEST_P(Steered, TheMoveDeadlineStopsIt) {
    openSteered({{{Limit::Move, 1500ms}}});
    const Task<> move = beginMove({.tilt = 1});
    ASSERT_EVENTUALLY(move.done());
    EXPECT_CONTAINS(explain(move.result().error()), "move");
    EXPECT_TRUE(stops());
}

TEST_P(Steered, AMoveThatOvertakesItsStopAndAStopThatIsRefusedGetAnother) {
    openSteered({{{Limit::Ptz, 20s}}});
    device.timeToObeyMove = 600ms;
    const Task<> slow = spawn("steering", steered->move({.pan = 1}));
    ASSERT_EVENTUALLY(device.movesHeard == 1);
    slow.cancel();
    ASSERT_EVENTUALLY(device.commands().contains("move"));
    ASSERT_TRUE(stops());

    device.timeToObeyMove = 0ms;
    const Task<> move = beginMove({.pan = 1});
    device.stopsToRefuse = 1;
    move.cancel();
    ASSERT_TRUE(stops());

    const Task<> last = beginMove({.pan = 1});
    device.stopsToRefuse = 2;
    last.cancel();
    ASSERT_EVENTUALLY(events.last("camera.note", "reason").contains("did not confirm that it has stopped"));
    ASSERT_EVENTUALLY(!device.turning());
}

TEST_P(Steered, ARejectedLoginIsNotSentAgainWithEachKeyPress) {
    openSteered();
    change([](Settings& settings) { settings.cameras[0].access.password = "a guess"; });
    EXPECT_CONTAINS(explain(runOnLoop(attempt(steered->presets())).error()), "login was rejected");
    const int calls = device.server.connections();
    EXPECT_CONTAINS(explain(runOnLoop(attempt(steered->move({.pan = 1}))).error()), "login was rejected");
    EXPECT_EQ(device.server.connections(), calls);
    change([](Settings& settings) { settings.cameras[0].access.password = "secret"; });
    beginMove({.pan = 1});
}

TEST_P(Steered, ShutdownWaitsForItsStop) {
    openSteered();
    beginMove({.pan = 1});
    endTasks();
    EXPECT_EQ(device.commands().last(), "stop");
}

TEST_P(Contract, FootageIsListedPlayedAndProtected) {
    openWithFootage();
    const auto catalogue = runOnLoop(subject().readCatalogue({}, 1000));
    EXPECT_EQ(catalogue->names, QStringList{"Front/door"});
    ASSERT_EQ(catalogue->cameras.at("Front/door").clips.size(), 1U);
    EXPECT_NEAR(catalogue->cameras.at("Front/door").clips[0].start, begun, 50);
    EXPECT_FALSE(runOnLoop(subject().findEvent(begun, Direction::Forward, {}, {})));
    const Health health = runOnLoop(subject().readHealth({begun - 5000, begun + 20'000}));
    EXPECT_NEAR(health.cameras.at(0).stateMs[static_cast<int>(Coverage::Recorded)], 12'000, 200);

    const auto playback = subject().openPlayback();
    const Playback::Frame frame = runOnLoop(playback->frameAt({"Front/door", begun + 5550, {80, 60}}));
    EXPECT_NEAR(frameNumberOf(frame.picture), 55, 1);
    EXPECT_TRUE(frame.shown.holds(begun + 5550));
    const Playback::Frame none = runOnLoop(playback->frameAt({"Front/door", begun - 9000}));
    EXPECT_NE(none.absence, "");
    EXPECT_NEAR(none.nextFootage.value(), begun, 50);
    const QByteArray beep = runOnLoop(playback->soundOf("Front/door", begun + 1000, 200ms));
    EXPECT_EQ(beep.size(), 200 * soundBytesPerMs);
    EXPECT_LT(beep.count('\0'), beep.size() / 2);

    const ProtectedRange kept{"Front/door", {begun, begun + 3000}, "the parcel"};
    runOnLoop(subject().setProtected(kept, true));
    EXPECT_TRUE(runOnLoop(subject().readCatalogue({}, 0))->protectedRanges == std::vector{kept});
    runOnLoop(subject().setProtected(kept, false));
    EXPECT_TRUE(runOnLoop(subject().readCatalogue({}, 0))->protectedRanges.empty());
}

TEST_P(Contract, ALongCatalogueLogAndCoverageComeInPagesThatAddUp) {
    Settings settings{.storage = {.keepDays = 0}};
    for (const char* name : {"A", "B", "C"})
        settings.cameras.push_back({.name = name, .url = "rtsp://127.0.0.1:1/", .paused = true});
    open(settings);
    constexpr qint64 clips = 24'000; // Every fifth reaches nearly to the next.
    constexpr qint64 entries = (2 * LogEntry::perPage) + 7;
    const WallTime first = wallTimeNow() - (clips * 600'000);
    station->archive().store()->index.transaction([&](Database& index) {
        const QByteArray numbers = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1) ";
        for (const char* camera : {"A", "B", "C"})
            index.run(numbers + "INSERT INTO footage SELECT ?2, ?3 + i * 600000, ?3 + i * 600000, ?3 + i * 600000 +"
                                " 20000 + i % 5 / 4 * 570000, 0 FROM n",
                      {clips, camera, first});
        index.run(numbers + "INSERT INTO cancellations SELECT i + 1, '{}' FROM n", {entries});
    });
    const Catalogue page = runOnLoop(subject().readCataloguePage({}, 0, 0, {}));
    EXPECT_EQ(page.names, (QStringList{"A", "B"}));
    const auto whole = runOnLoop(subject().readCatalogue({}, 0));
    EXPECT_EQ(whole->names, (QStringList{"A", "B", "C"}));
    const std::vector<Catalogue::Segment>& joined = whole->cameras.at("C").clips;
    EXPECT_LE(joined.size(), Catalogue::mostSegments);
    EXPECT_NEAR(joined.front().start, first, 50);
    EXPECT_NEAR(joined.back().end, first + (clips * 600'000) - 10'000, 50);
    EXPECT_EQ(runOnLoop(subject().readLogPage({})).size(), LogEntry::perPage);
    EXPECT_EQ(runOnLoop(subject().readLog()).size(), entries);

    const QJsonArray spans = get("/cameras/A/coverage?from=" + isoTime(first)).json().toArray();
    EXPECT_EQ(std::ranges::count_if(spans, [](const QJsonValue& span) { return span["state"] == "recorded"; }), clips);
    for (qsizetype i = 1; i < spans.size(); ++i)
        ASSERT_EQ(spans[i]["from"], spans[i - 1]["to"]);
}

TEST_P(Contract, AnExportLandsOnTheCallersMachineOrLeavesNothing) {
    openWithFootage();
    const QTemporaryDir out;
    const Progress progress = makeProgress();
    const Exported exported =
        runOnLoop(subject().exportRange({"Front/door", {begun + 2050, begun + 9950}, out.filePath("a.mp4")}, progress));
    EXPECT_EQ(frameTimes(exported.path).size(), 80U);
    EXPECT_EQ(*progress, 1);
    EXPECT_CONTAINS(readWhole(exported.path + ".txt"),
                    QCryptographicHash::hash(readWhole(exported.path), QCryptographicHash::Sha256).toHex());

    const auto empty = runOnLoop(
        attempt(subject().exportRange({"Front/door", {begun - 9000, begun - 5000}, out.filePath("b.mp4")}, progress)));
    EXPECT_CONTAINS(explain(empty.error()), "has no footage in this range");
    EXPECT_EQ(QDir(out.path()).entryList(QDir::Files | QDir::Hidden), (QStringList{"a.mp4", "a.mp4.txt"}));
    EXPECT_EQ(QDir(folder.filePath("data")).entryList({".export*"}, QDir::AllEntries | QDir::Hidden), QStringList());
}

TEST_P(Contract, AVisitorIsFoundByColourAndByLooksAndIsExportedAlone) {
    openWithFootage();
    std::vector<Visit> visits{personAt(71, {begun + 2000, begun + 4000}), personAt(72, {begun + 6000, begun + 8000})};
    for (Visit& visit : visits) {
        visit.camera = station->settings().camera("Front/door")->id();
        visit.colours.upper = visit.track == 71 ? Colour::Red : Colour::Blue;
        visit.signature = QByteArray(100, 51);
    }
    save(*station->archive().store(), visits);
    const TimeRange range{begun, begun + 10'000};
    const std::vector<Card> red = runOnLoop(subject().searchVisits(range, "person", Colour::Red, {}, {}));
    ASSERT_EQ(red.size(), 1U);
    const std::vector<Card> alike = runOnLoop(subject().findSimilar(VisitExample::of(red.front()), range, {}));
    ASSERT_EQ(alike.size(), 1U);
    EXPECT_EQ(alike.front().mark, visits.back().mark());

    const QTemporaryDir out;
    const ExportEdits edits{.hidesOthers = true, .visits = {red.front().mark}, .hasCaption = true};
    const Exported alone = runOnLoop(subject().exportRange(
        {"Front/door", {begun + 2050, begun + 7950}, out.filePath("a.mp4"), false, edits}, makeProgress()));
    EXPECT_CONTAINS(readWhole(alone.path + ".txt"), "A person is shown from");
    // The range is the note's, since a window's estimate of the station's clock can move between two exports.
    const QRegularExpressionMatch asked = QRegularExpression(R"(Asked for: (\S+) to (\S+))").match(alone.note);
    const auto timeAt = [&](int place) {
        return QDateTime::fromString(asked.captured(place), Qt::ISODateWithMs).toMSecsSinceEpoch();
    };
    const ExportRequest untouched{"Front/door", {timeAt(1), timeAt(2)}, out.filePath("b.mp4")};
    EXPECT_EQ(alone.untouchedSha256, runOnLoop(station->exportRange(untouched, makeProgress())).sha256);
    EXPECT_NE(alone.untouchedSha256, alone.sha256);
}

TEST_P(Contract, TestsSayWhatWorksAndWhichStepDoesNot) {
    const TcpServer web(healthyMjpeg, TcpServer::Security::SelfSigned);
    const TcpServer refusing([](Connection& client) {
        client.readRequest();
        client.reply("401 Unauthorized");
    });
    open({});
    CameraSettings camera = cameraAt(web.url("/", "https"));
    const Probe untrusted = runOnLoop(subject().testCamera(camera, false, {80, 60}));
    EXPECT_EQ(untrusted.failedStep, Fault::Step::Certificate);
    camera.access.certificatePin = untrusted.untrustedPin;
    const Probe probe = runOnLoop(subject().testCamera(camera, false, {80, 60}));
    EXPECT_EQ(probe.size, usualSize);
    EXPECT_EQ(probe.preview.size(), QSize(80, 60));

    EXPECT_EQ(runOnLoop(attempt(subject().testUplink({"NAS", refusing.url()}))).errorAs<Fault>()->step(),
              Fault::Step::Login);
    EXPECT_FALSE(runOnLoop(attempt(subject().testAlert({"Phone", refusing.url()}))).ok());
    EXPECT_CONTAINS(explain(runOnLoop(attempt(subject().testHeartbeat(refusing.url()))).error()), "401");
}

TEST_P(Contract, SearchesFindDevicesTheirStreamsAndOtherStations) {
    const OnvifDevice device;
    const Broker broker;
    Child other("mosquitto_pub",
                {"-h", "127.0.0.1", "-p", QString::number(broker.port()), "-r", "-t", "watchpost/Barn/api", "-m",
                 R"({"name": "Barn", "url": "https://barn.example:8765"})"});
    open({.uplinks = {{"Broker", broker.url()}}});
    ASSERT_EVENTUALLY(broker.retainedTopics().filter("/api").size() == 2);

    const auto stations = runOnLoop(subject().findStations());
    ASSERT_EQ(stations.size(), 1U) << "not the station itself";
    EXPECT_EQ(stations[0].url, "https://barn.example:8765");
    const auto onLoopback = discoverySeam.fill([&] { return device.discovery.localPort(); });
    const auto devices = runOnLoop(subject().findDevices());
    ASSERT_EQ(devices.size(), 1U);
    EXPECT_EQ(runOnLoop(subject().askForStreams(devices[0].serviceUrl, {"a<b", "secret"})).at(0).mainSize,
              QSize(1920, 1080));
    ASSERT_EVENTUALLY(subject().status().uplinks.at(0).name == "Broker" && subject().status().bytesFree > 0);
}

} // namespace
} // namespace watchpost::test
