// Uplinks against real nginx, MinIO and mosquitto, and against servers that misbehave.
#include "camera/base/files.h"
#include "core/finally.h"
#include "tests/support/activities.h"
#include "tests/support/broker.h"
#include "tests/support/file_servers.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/station_fixture.h"
#include "tests/support/upload_server.h"

#include <QDir>

namespace watchpost::test {
namespace {

class Targets : public StationTest {
protected:
    void startWith(std::vector<UplinkSettings> uplinks, Recording record = Recording::Off) {
        CameraSettings porch = cameraAt(cameraServer.url(), cameraName);
        porch.record = record;
        start({.station = "Home 1", .storage = {.clipLength = 1s}, .cameras = {porch}, .uplinks = std::move(uplinks)});
        station->requestSnapshots({});
    }
    static QString tested(const UplinkSettings& uplink) {
        const auto target = Target::of(uplink, {.station = "Home 1"});
        const Result<> result = runOnLoop(attempt(target->test()));
        return result.ok() ? "ok" : explain(result.error());
    }
    static QString remotePathOf(const QString& local) { return "Home_1/" + local.section('/', -3); }

    QString cameraName = "Tür & #1";
    TcpServer cameraServer{healthyMjpeg};
    int port = freePort();
    QString host = "127.0.0.1:" + QString::number(port);
};

TEST_F(Targets, NginxTakesClipsAndSnapshotsByWebDavWithBasicOrBearer) {
    writeAtomically(folder.filePath("users"), "nas:{PLAIN}p@w d\n");
    QDir().mkpath(folder.filePath("www/basic"));
    QDir().mkpath(folder.filePath("www/bearer"));
    writeAtomically(folder.filePath("nginx.conf"),
                    QString(R"(daemon off; master_process off; pid pid; error_log log; events {}
        http { access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
          server { listen %1; root www; dav_methods PUT MKCOL; client_max_body_size 0;
            location /basic/ { auth_basic nas; auth_basic_user_file users; }
            location /bearer/ { create_full_put_path on; if ($http_authorization != "Bearer t0ken") { return 401; } } } })")
                        .arg(host)
                        .toUtf8());
    const Child nginx(installed("nginx"), {"-p", folder.path(), "-c", folder.filePath("nginx.conf"), "-e", "stderr"});
    ASSERT_TRUE(listensSoon(port));

    UplinkSettings basic{.name = "basic", .url = "http://" + host + "/basic", .access = {"nas", "p@w d"}};
    startWith({basic,
               {.name = "bearer",
                .url = "http://" + host + "/bearer/",
                .access = {.password = "t0ken"},
                .auth = Auth::Bearer}},
              Recording::Always);
    ASSERT_EVENTUALLY(events.count("clip.saved") > 0 && events.count("snapshot.saved") > 0);
    for (const QString& path : {events.last("clip.saved", "path"), events.last("snapshot.saved", "path")}) {
        ASSERT_EVENTUALLY(events.count("upload.done", {{"path", path}}) == 2);
        for (const char* place : {"www/basic/", "www/bearer/"})
            EXPECT_EQ(readWhole(folder.filePath(place + remotePathOf(path))), readWhole(path));
    }
    EXPECT_EQ(tested(basic), "ok");
    basic.access.password = "wrong";
    EXPECT_EQ(tested(basic), "the server rejected the login (HTTP 401)");
}

TEST_F(Targets, MinioTakesSignedUploads) {
    if (installed("minio").isEmpty()) {
        ASSERT_FALSE(qEnvironmentVariableIsSet("WATCHPOST_REQUIRE_MINIO"));
        GTEST_SKIP() << "minio is not on the PATH";
    }
    const Minio minio;
    UplinkSettings bucket = minio.uplink();
    ASSERT_EVENTUALLY(tested(bucket) == "ok") << tested(bucket).toStdString();

    startWith({bucket});
    ASSERT_EVENTUALLY(events.count("upload.done") == 1);
    const QString path = events.last("upload.done", "path");
    // MinIO keeps a small object inside its metadata file.
    EXPECT_TRUE(readWhole(minio.root() + "a prefix+(1)/" + remotePathOf(path) + "/xl.meta").contains(readWhole(path)));
    bucket.access.password = "wrong key";
    EXPECT_CONTAINS(tested(bucket), "SignatureDoesNotMatch");
}

TEST_F(Targets, MosquittoHearsOfAvailabilityMotionSnapshotsAndTheLastWill) {
    cameraName = "Porch";
    startWith({{.name = "Broker", .url = "mqtt://" + host}});
    ASSERT_EVENTUALLY(events.count("snapshot.saved") == 1 && station->status().uplinks[0].problem.contains("broker"));

    Broker broker(port);
    EXPECT_TRUE(broker.hears("watchpost/Home_1/status online"));
    EXPECT_TRUE(broker.hears("watchpost/Home_1/Porch/status online"));
    EXPECT_TRUE(broker.hears("watchpost/Home_1/Porch/snapshot " + readWhole(events.last("snapshot.saved", "path"))));
    EXPECT_TRUE(broker.hears("homeassistant/binary_sensor/watchpost_"));
    EXPECT_TRUE(broker.hears(R"("state_topic":"watchpost/Home_1/Porch/motion")"));
    station->events.publish(motionAt({"Porch", "Porch"}));
    EXPECT_TRUE(broker.hears("watchpost/Home_1/Porch/motion ON"));
    EXPECT_EQ(tested(station->settings().uplinks[0]), "ok");
    stop();
    EXPECT_TRUE(broker.hears("watchpost/Home_1/status offline"));
}

TEST_F(Targets, AnEditTakesNothingElseOffline) {
    Broker broker;
    cameraName = "Porch";
    startWith({{.name = "Broker", .url = broker.url()}});
    ASSERT_TRUE(broker.hears("Porch/status online"));
    const qsizetype before = broker.count("Porch/status offline");
    change([&](Settings& settings) { settings.cameras.push_back(cameraAt(cameraServer.url(), "Gate")); });
    ASSERT_TRUE(broker.hears("Gate/status online"));
    change([](Settings& settings) { settings.uplinks[0].access.username = "station"; });
    ASSERT_EVENTUALLY(broker.count("Home_1/status online") == 2);
    change([](Settings& settings) { settings.cameras.pop_back(); });
    keepRunningFor(5s); // The will's delay, and more.
    EXPECT_GT(broker.count("Gate/status offline"), 0);
    EXPECT_EQ(broker.retainedTopics().filter("Gate"), QStringList());
    EXPECT_EQ(broker.count("Porch/status offline"), before);
    EXPECT_EQ(broker.count("Home_1/status offline"), 0);
}

TEST_F(Targets, ARenamedCameraKeepsItsTopicsAndUploadsAndARemovedOneLeavesNothingBehind) {
    Broker broker;
    const UploadServer nas;
    cameraName = "Porch";
    startWith({{.name = "Broker", .url = broker.url()}, {.name = "NAS", .url = nas.server.url()}});
    ASSERT_EVENTUALLY(broker.count("Porch/snapshot \xFF") == 1 && broker.count("Porch/motion O") > 0);
    const QStringList topics = broker.retainedTopics();
    ASSERT_EQ(topics.filter("homeassistant/").size(), 2);

    change([](Settings& settings) { settings.cameras[0].ownId = std::exchange(settings.cameras[0].name, "Veranda"); });
    ASSERT_TRUE(flows(1, "Veranda"));
    station->requestSnapshots({});
    ASSERT_EVENTUALLY(broker.count("Porch/snapshot \xFF") == 2 && nas.files().size() == 2);
    EXPECT_TRUE(broker.hears(R"("name":"Home 1 Veranda")"));
    EXPECT_EQ(broker.retainedTopics(), topics);
    EXPECT_CONTAINS(QString(nas.files().rbegin()->first), "Home_1/Porch/");

    // It is removed while the station is not running.
    Settings settings = station->settings();
    stop();
    settings.cameras.clear();
    start(settings);
    ASSERT_EVENTUALLY(broker.retainedTopics() == QStringList("watchpost/Home_1/status"));
}

TEST_F(Targets, SnapshotsReachTheBrokerAfterTheClockStepsBack) {
    Broker broker;
    ShiftedClocks clocks;
    cameraName = "Porch";
    startWith({{.name = "Broker", .url = broker.url()}});
    ASSERT_EVENTUALLY(broker.count("Porch/snapshot \xFF") == 1);
    clocks.step(-1h);
    station->requestSnapshots({});
    ASSERT_EVENTUALLY(broker.count("Porch/snapshot \xFF") == 2 && events.count("clock.stepped") == 1);
    EXPECT_NEAR(events.last("clock.stepped", "by_ms").toDouble(), -3'600'000, 1000);
}

TEST_F(Targets, AServerThatWasDownGetsEverythingEvenAcrossARestartAndDelaysNoOther) {
    const UploadServer other;
    startWith({{.name = "NAS", .url = "http://" + host}, {.name = "Other", .url = other.server.url()}},
              Recording::Always);
    ASSERT_EVENTUALLY(other.files().size() >= 3);
    Settings settings = station->settings();
    stop();

    settings.cameras.clear();
    start(settings);
    ASSERT_EVENTUALLY(!station->status().uplinks[0].problem.isEmpty());
    const UploadServer nas({}, port);
    const std::size_t saved = events.count("clip.saved") + events.count("snapshot.saved");
    ASSERT_EVENTUALLY(nas.files().size() == saved && other.files().size() == saved);
    EXPECT_EQ(nas.files(), other.files());
}

TEST_F(Targets, RetryAfterIsReadFromTheReply) {
    const UploadServer busy(
        [](Connection& client, const Request&) { return !client.reply("503 Busy", "Retry-After: 120\r\n"); });
    const auto target = Target::of({.url = busy.server.url()}, {});
    const auto refusal = runOnLoop(attempt(target->test())).errorAs<Refusal>();
    EXPECT_EQ(refusal->retryAfter, 120s);
    EXPECT_FALSE(refusal->permanent);
}

TEST_F(Targets, AServerThatReadsSlowlyCountsAsProgress) {
    const TcpServer slow([](Connection& client) {
        qint64 left = client.readRequest().header("Content-Length").toLongLong();
        while (left > 0 && client.pause(50ms))
            left -= client.read(std::min<qint64>(left, 50'000)).size();
        client.reply("201 Created");
    });
    start({.limits = {{{Limit::Attempt, 2s}, {Limit::Upload, 2500ms}}},
           .uplinks = {{.name = "NAS", .url = slow.url(), .backup = false}}});
    Archive& archive = station->archive();
    archive.announce({"Porch", "Porch"}, archive.store()->saveSnapshot({"Porch"}, FileKind::Snapshot, wallTimeNow(),
                                                                       QByteArray(4'000'000, 'x')));
    ASSERT_EVENTUALLY(events.count("upload.done") == 1);
    EXPECT_EQ(slow.connections(), 1);
}

} // namespace
} // namespace watchpost::test
