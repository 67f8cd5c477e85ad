// Snapshots, and their way to a server.
#include "tests/support/station_fixture.h"
#include "tests/support/upload_server.h"

#include <QFileInfo>

namespace watchpost::test {
namespace {

class Uplinks : public StationTest {
protected:
    void startWith(const QString& url, Limits limits = {}) {
        start({.station = "Home",
               .limits = std::move(limits),
               .cameras = {cameraAt(cameraServer.url())},
               .uplinks = {{.name = "NAS", .url = url}}});
        station->requestSnapshots({});
    }

    TcpServer cameraServer{healthyMjpeg};
};

TEST_F(Uplinks, ASnapshotIsSavedAndPutBelowTheAddress) {
    const UploadServer nas;
    startWith(nas.server.url("/cameras"));
    ASSERT_EVENTUALLY(events.count("upload.done", {{"uplink", "NAS"}}) == 1);
    const QString path = events.last("snapshot.saved", "path");
    EXPECT_EQ(events.last("upload.done", "path"), path);
    EXPECT_EQ(QImage(path).size(), usualSize);
    EXPECT_EQ(nas.files()[("/cameras/Home/" + path.section('/', -3)).toUtf8()], readWhole(path));
}

TEST_F(Uplinks, TimedSnapshotsKeepComing) {
    CameraSettings timed = cameraAt(cameraServer.url());
    timed.snapshotEvery = 100ms;
    start(timed);
    ASSERT_EVENTUALLY(events.count("snapshot.saved") >= 3);
}

TEST_F(Uplinks, SnapshotAllHasOneDeadlineAndKeepsWhatCameInTime) {
    const TcpServer silent(&Connection::hang);
    start({.limits = {{{Limit::SnapshotAll, 1500ms}}},
           .cameras = {cameraAt(cameraServer.url()), cameraAt(silent.url(), "Silent")}});
    ASSERT_TRUE(flows(3));
    station->requestSnapshots({});
    ASSERT_EVENTUALLY(events.count("snapshots.done") == 1);
    EXPECT_EQ(events.count("snapshot.saved", {{"camera", "Porch"}}), 1);
    EXPECT_EQ(events.all("snapshots.done")[0]["missed"].toVariant().toStringList(), QStringList("Silent"));
    ASSERT_EQ(loggedBy("snapshot all").size(), 1U);
    EXPECT_CONTAINS(loggedBy("snapshot all")[0].reached.join(' '), "snapshot \"Silent\": cancelled");
}

TEST_F(Uplinks, AHungServerLosesEachAttemptOnTheWireAndThenTheUpload) {
    std::atomic<bool> hung = true;
    const UploadServer nas([&](Connection& client, const Request&) {
        if (!hung)
            return true;
        client.hang();
        return false;
    });
    startWith(nas.server.url(), {{{Limit::Attempt, 200ms}, {Limit::Upload, 1500ms}}});
    ASSERT_EVENTUALLY(!loggedBy("upload").empty() && nas.server.ended() >= 2);
    ASSERT_FALSE(loggedBy("attempt").empty());
    EXPECT_EQ(loggedBy("attempt")[0].scopes.at(0).name, "upload");
    EXPECT_EQ(station->status().uplinks[0].problem, "no progress for 200 ms (attempt deadline)");
    hung = false;
    ASSERT_EVENTUALLY(nas.files().size() == 1);
}

TEST_F(Uplinks, RefusedFilesAreTroubleUntilTheyHaveBeenTriedAgainAndHaveArrived) {
    std::atomic<bool> refuses = true;
    const UploadServer nas(
        [&](Connection& client, const Request&) { return !refuses || !client.reply("403 Forbidden"); });
    startWith(nas.server.url());
    station->requestSnapshots({});
    ASSERT_EVENTUALLY(events.count("upload.parked") == 2);
    std::size_t arrivedWhenUp = 0;
    station->events.on<event::UplinkUp>(&*station, [&](const auto&) { arrivedWhenUp = nas.files().size(); });
    refuses = false;
    station->requestSnapshots({});
    ASSERT_EVENTUALLY(events.count("uplink.up") == 1);
    EXPECT_EQ(arrivedWhenUp, 3U);
    EXPECT_EQ(events.count("uplink.down"), 1);
}

} // namespace
} // namespace watchpost::test
