// Events that leave while they happen, the backup, and a station that is restored from it.
#include "camera/offsite/backup_seal.h"
#include "camera/offsite/restore.h"
#include "camera/settings/config_file.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"
#include "tests/support/file_servers.h"
#include "tests/support/program.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"

namespace watchpost::test {
namespace {

class OffSite : public StationTest {
protected:
    void startSending(UplinkSettings uplink, const QString& passphrase = {}) {
        uplink.name = "NAS";
        uplink.live = true;
        CameraSettings porch{
            .name = "Porch", .url = rtsp.url(), .access = {"admin", "camera-secret"}, .ownId = "first name"};
        start({.station = "Home 1",
               .limits = {{{Limit::Offsite, offsiteLimit}}},
               .cameras = {porch},
               .uplinks = {uplink},
               .backup = {passphrase}});
    }

    /// The end of the last footage that a restore would find now; 0 if there is none.
    static WallTime restorableUntil(const RestoreRequest& request) try {
        const QTemporaryDir data;
        Store store(data.path());
        restoreStation(store, request, makeProgress(), {});
        const auto parts = LedgerReader(data.path()).clipParts("first name", {});
        return parts.empty() ? 0 : parts.back().range.to;
    } catch (const Fault&) {
        return 0;
    }

    static QString whyNotRestored(const RestoreRequest& request) try {
        const QTemporaryDir data;
        Store store(data.path());
        restoreStation(store, request, makeProgress(), {});
        return {};
    } catch (const Fault& fault) {
        return fault.what();
    }

    [[nodiscard]] QStringList restoredPaths() const {
        return {"--config", elsewhere.filePath("config.toml"), "--data-dir", elsewhere.filePath("data")};
    }

    /// Leaves a clip on the server, and a backup that knows of it.
    void recordAndBackUp(const Nginx& nas) {
        startSending({.url = nas.url()});
        ASSERT_EVENTUALLY(nas.files("*_live.mp4").size() >= 2);
        change([](Settings& settings) { settings.cameras[0].paused = true; });
        ASSERT_EVENTUALLY(events.count("clip.saved") > 0 && nas.files("*_live.mp4").isEmpty());
    }

    RtspServer rtsp;
    QTemporaryDir elsewhere;
    Milliseconds offsiteLimit = 60s;
};

TEST_F(OffSite, AnEventThatNeverBecameAClipPlaysOnARestoredStation) {
    const Nginx nas;
    const QStringList arguments = headlessIn(
        folder, "station = 'Home'\n[timeouts]\noffsite_ms = 60000\n" + cameraTable(rtsp.url(), "id = 'first name'") +
                    "[[uplink]]\nname = 'NAS'\nlive = true\nurl = '" + nas.url() + "'");
    Program stolen(arguments);
    ASSERT_EVENTUALLY(nas.files("*_live.mp4").size() >= 2);
    const WallTime moment = wallTimeNow();
    ASSERT_EVENTUALLY(restorableUntil({nas.url() + "Home"}) > moment + 1000);
    stolen.signal(SIGKILL);
    ASSERT_TRUE(QDir(folder.filePath("data")).removeRecursively());
    for (const QString& part : nas.files("*_live.mp4"))
        EXPECT_EQ(runTool("ffmpeg", "-i FILE -f null -", part), "") << "each plays by itself";

    Program restoring(QStringList{"--restore", nas.url() + "Home"} + restoredPaths());
    ASSERT_EQ(restoring.status(), 0) << restoring.complaints().toStdString();
    EXPECT_CONTAINS(restoring.output(), "Type the address of the camera Porch again.");
    EXPECT_EQ(Program(QStringList{"--restore", nas.url() + "Home"} + restoredPaths()).status(), 2);
    Program report(QStringList{"--report", "--from", isoTime(moment - 50), "--to", isoTime(moment)} + restoredPaths());
    ASSERT_EQ(report.status(), 0);
    EXPECT_CONTAINS(report.output(), R"("where":"NAS")");

    ASSERT_TRUE(QFile::rename(elsewhere.filePath("data"), folder.filePath("data")));
    start(loadConfig(elsewhere.filePath("config.toml")));
    EXPECT_EQ(station->settings().cameras.at(0).id(), "first name");
    EXPECT_CONTAINS(firstLoss(), "type it again");
    const auto playback = station->openPlayback();
    ASSERT_EVENTUALLY(!runOnLoop(playback->frameAt({"Porch", moment})).picture.isNull());
    EXPECT_FALSE(runOnLoop(station->readCatalogue({}, 0))->cameras.at("Porch").motions.empty());
}

TEST_F(OffSite, MinioHasTheEventAndAnEncryptedBackupWithTheLogins) {
    if (installed("minio").isEmpty()) {
        ASSERT_FALSE(qEnvironmentVariableIsSet("WATCHPOST_REQUIRE_MINIO"));
        GTEST_SKIP() << "minio is not on the PATH";
    }
    const Minio minio;
    const auto target = Target::of(minio.uplink(), {});
    ASSERT_EVENTUALLY(runOnLoop(attempt(target->test())).ok());
    startSending(minio.uplink(), "open sesame");
    RestoreRequest request{minio.uplink().url + "/Home 1", minio.uplink().access, "open sesame"};
    ASSERT_EVENTUALLY(events.count("motion.start") > 0 && flows(20) && restorableUntil(request) > 0);

    Store store(elsewhere.path());
    const Restored restored = restoreStation(store, request, makeProgress(), {});
    EXPECT_EQ(restored.settings.cameras, station->settings().cameras);
    EXPECT_EQ(restored.remarks, QStringList());
    const Copy part = LedgerReader(elsewhere.path()).clipParts("first name", {}).back().copy.value();
    EXPECT_FALSE(
        frameTimes(CopyCache{elsewhere.path(), restored.settings.uplinks}.fetch(part, makeProgress(), {})).empty());
    request.passphrase = "not-the-one";
    EXPECT_CONTAINS(whyNotRestored(request), "the passphrase is wrong");
}

TEST_F(OffSite, PartsGoOnceTheClipIsThereAndAGoneClipIsFetchedUntilTheServerLosesIt) {
    const Nginx nas;
    recordAndBackUp(nas);
    const QString clip = events.last("clip.saved", "path");
    const std::size_t frames = frameTimes(clip).size();
    const Catalogue::Segment recorded = runOnLoop(station->readCatalogue({}, 0))->cameras.at("Porch").clips.back();
    const auto middle = [&] {
        const WallTime time = (recorded.start + recorded.end) / 2;
        return LedgerReader(folder.filePath("data")).coverage("first name", time, time + 1).front();
    };
    EXPECT_EQ(middle().where, "");
    QFile::remove(clip);
    ASSERT_EVENTUALLY(middle().where == "NAS");
    EXPECT_EQ(middle().state, Coverage::Recorded);
    const ExportRequest request{"Porch", {recorded.start, recorded.end}, elsewhere.filePath("out.mp4")};
    EXPECT_EQ(frameTimes(runOnLoop(station->exportRange(request, makeProgress())).path).size(), frames);

    QDir(folder.filePath("data/.fetched")).removeRecursively();
    QFile::remove(nas.files(QFileInfo(clip).fileName()).at(0));
    EXPECT_FALSE(runOnLoop(attempt(station->exportRange(request, makeProgress()))).ok());
    EXPECT_EQ(middle().state, Coverage::Deleted);
    EXPECT_CONTAINS(middle().reason, "the uplink NAS no longer has it");
}

TEST_F(OffSite, AFreshStationOfTheSameNameLeavesTheOldBackupAlone) {
    const Nginx nas;
    recordAndBackUp(nas);
    stop();
    const WallTime until = restorableUntil({nas.url() + "Home 1"});
    ASSERT_GT(until, 0);
    const QString first = nas.files("*-1.bin").filter("/settings/").at(0);
    const QByteArray settings = readWhole(first);
    const QByteArray plain = QJsonDocument(BackupSeal().open({}, settings)).toJson();
    EXPECT_FALSE(plain.contains("camera-secret") || plain.contains(rtsp.url().toUtf8())) << plain.toStdString();

    ASSERT_TRUE(QDir(folder.filePath("data")).removeRecursively());
    start({.station = "Home 1", .uplinks = {{.name = "Other", .url = nas.url(), .live = true}}});
    ASSERT_EVENTUALLY(runOnLoop(station->readHealth({0, 1})).uplinks.at(0).rehearsed.has_value());
    EXPECT_EQ(readWhole(first), settings);
    EXPECT_EQ(restorableUntil({nas.url() + "Home_1"}), until);
}

TEST_F(OffSite, AServerThatRefusesDeleteIsNoTrouble) {
    const Nginx nas("PUT");
    startSending({.url = nas.url()});
    const auto partsInIndex = [this] {
        return station->archive().store()->index.query("SELECT 1 FROM copies WHERE kind = 3").size();
    };
    ASSERT_EVENTUALLY(partsInIndex() >= 2);
    change([](Settings& settings) { settings.cameras[0].paused = true; });
    ASSERT_EVENTUALLY(partsInIndex() == 0);
    EXPECT_GE(nas.files("*_live.mp4").size(), 2);
    EXPECT_EQ(events.count("uplink.down"), 0);
}

TEST_F(OffSite, ALinkThatIsTooSlowForVideoGetsPictures) {
    std::atomic<int> pictures = 0;
    const TcpServer thin([&](Connection& client) {
        const Request request = client.readRequest();
        const QByteArray body = client.read(request.header("Content-Length").toLongLong());
        if (request.target.endsWith(".mp4"))
            return client.hang();
        pictures += request.target.endsWith("_live.jpg") && !QImage::fromData(body).isNull() ? 1 : 0;
        client.reply("201 Created", "Connection: close\r\n");
    });
    offsiteLimit = 3s;
    startSending({.url = thin.url(), .backup = false});
    ASSERT_EVENTUALLY(pictures >= 3);
    EXPECT_CONTAINS(events.all("offsite.late").at(0)["reason"].toString(), "a picture each second");
    EXPECT_TRUE(camera().activity().recording);
}

TEST_F(OffSite, TheTimeBeforeARestoreInARunningStationWasNotRunning) {
    const Nginx nas;
    recordAndBackUp(nas);
    stop();
    ASSERT_TRUE(QDir(folder.filePath("data")).removeRecursively());
    start(Settings());
    const WallTime opened = wallTimeNow();
    keepRunningFor(1500ms);
    runOnLoop(station->saveRecords());
    runOnLoop(station->restore(nas.url() + "Home 1", {}, {}, {}, makeProgress()));
    runOnLoop(station->saveRecords());
    for (const CoverageSpan& span : LedgerReader(folder.filePath("data")).coverage("first name", opened, opened + 1000))
        EXPECT_EQ(span.state, Coverage::NotRunning);
}

TEST(BackupSeal, TellsAWrongPassphraseFromDamageAndHidesWhatItHolds) {
    const QJsonObject content{{"password", "hunter2"}};
    const BackupSeal seal("right");
    QByteArray piece = seal.seal("head", content);
    EXPECT_NE(piece, seal.seal("head", content));
    EXPECT_EQ(BackupKeys("right").of(piece).open("head", piece), content);
    EXPECT_THROW(static_cast<void>(BackupKeys("wrong").of(piece).open("head", piece)), WrongPassphrase);
    EXPECT_THROW(static_cast<void>(BackupSeal().open("head", piece)), WrongPassphrase);
    EXPECT_THROW(static_cast<void>(seal.open("recent", piece)), Fault);
    EXPECT_THROW(static_cast<void>(seal.open("head", BackupSeal().seal("head", content))), Fault);
    piece[45] = static_cast<char>(piece[45] ^ 1);
    EXPECT_THAT([&] { return seal.open("head", piece); }, testing::ThrowsMessage<Fault>(testing::HasSubstr("damaged")));
}

} // namespace
} // namespace watchpost::test
