// A patch under a privacy mask must reach no file, reply or upload.
#include "camera/media/renderer.h"
#include "camera/storage/ledger_reader.h"
#include "tests/support/marked_patch.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/served_station.h"
#include "tests/support/upload_server.h"

#include <QDirIterator>
#include <QPainter>

namespace watchpost::test {
namespace {

const Shapes upperLeft{QPolygonF({{0, 0}, {0.5, 0}, {0.5, 0.5}, {0, 0.5}})};

/// The patch fills the upper left quarter exactly, and a bar moves below it.
QByteArray patchedPicture(QSize size, int frame) {
    QImage picture(size, QImage::Format_RGB32);
    picture.fill(Qt::gray);
    QPainter painter(&picture);
    painter.fillRect(QRect({}, size / 2), Qt::magenta);
    painter.fillRect(frame % 8 * size.width() / 8, size.height() * 6 / 10, size.width() / 8, size.height() / 3,
                     Qt::black);
    painter.end();
    return toJpeg(picture);
}

TEST(MaskRotations, AShapeStaysOverItsPlaceThroughARenameANewShapeAndAStaleEditor) {
    const QPolygonF upperRight({{1, 0}, {1, 0.5}, {0.5, 0.5}, {0.5, 0}});
    const QPolygonF added({{0, 1}, {0.1, 1}, {0, 0.9}});
    Settings inUse{.cameras = {{.name = "Porch", .url = "rtsp://porch/", .privacy = upperLeft}}};
    Settings inEditor = inUse;
    inEditor.cameras[0].name = "Door";
    inEditor.cameras[0].orientation.rotation = 90;
    inEditor.cameras[0].privacy.push_back(added);
    MaskRotations rotations;
    for (int save = 0; save < 2; ++save) {
        Settings saved = inEditor;
        EXPECT_TRUE(rotations.turnWithCameras(saved, inUse));
        EXPECT_EQ(saved.cameras[0].privacy, (Shapes{upperRight, added}));
        inUse = saved;
        EXPECT_FALSE(rotations.turnWithCameras(saved, inUse));
    }
}

class Privacy : public ServedStationTest {
protected:
    void serveCamera(CameraSettings porch) {
        porch.name = "Porch";
        serve({.cameras = {porch}, .uplinks = {{.name = "NAS", .url = nas.server.url(), .live = true}}});
    }
    void pause() {
        const int savedBefore = events.count("clip.saved");
        change([](Settings& settings) { settings.cameras[0].paused = true; });
        ASSERT_EVENTUALLY(events.count("clip.saved") > savedBefore);
    }
    void keepReplies() {
        CurlReply reply;
        ASSERT_EVENTUALLY((reply = get("/cameras/Porch/snapshot.jpg")).status == 200);
        found["snapshot " + QString::number(found.size())] = reply.body;
        const QStringList briefly{"--oauth2-bearer", api.password, "--max-time", "2"};
        if (const QByteArray live = curl(urlOf("/api/v1/cameras/Porch/live.mp4"), briefly).body;
            countPatchIn(live).frames > 0)
            found["live " + QString::number(found.size())] = live;
    }
    void keepFilesAndUploads() {
        ASSERT_EVENTUALLY(
            std::ranges::any_of(nas.files(), [](const auto& file) { return !file.first.endsWith(".jpg"); }));
        found["export"] = get("/cameras/Porch/export?container=mkv").body;
        for (const auto& [path, bytes] : nas.files())
            found["upload " + path] = bytes;
        for (QDirIterator files(station->status().dataFolder, {"*.jpg", "*.mp4", "*.mkv"}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString path = files.next();
            found[path] = readWhole(path);
        }
    }
    void expectPatch(bool isThere) {
        keepFilesAndUploads();
        EXPECT_GE(found.size(), 3U);
        for (const auto& [where, bytes] : found) {
            const PatchCount count = countPatchIn(bytes);
            EXPECT_GT(count.frames, 0) << qPrintable(where);
            EXPECT_EQ(count.withPatch, isThere ? count.frames : 0) << qPrintable(where);
        }
    }

    std::map<QString, QByteArray> found;
    std::atomic<bool> isStalled = false;
    std::atomic<int> width = 320;
    UploadServer nas;
    TcpServer patched{[this](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [this](int frame) {
            return isStalled ? QByteArray() : part(patchedPicture({width, width * 3 / 4}, frame));
        });
    }};
};

TEST_F(Privacy, WithoutAMaskThePatchIsFoundEverywhere) {
    serveCamera({.url = patched.url(), .record = Recording::Always});
    ASSERT_TRUE(flows(20));
    keepReplies();
    pause();
    expectPatch(true);
    for (const char* slip :
         {R"(edit={"hides_others":true})", R"(edits={"hide_others":true})", "hides_others=true", "edits=yes"})
        EXPECT_EQ(get(QString("/cameras/Porch/export?") + slip).status, 400) << slip;
}

TEST_F(Privacy, TheMaskHoldsThroughAStallAndChangesOfSizeAndRotation) {
    serveCamera(withOwnGrab(
        {.url = patched.url(), .record = Recording::Always, .snapshotEvery = 1s, .privacy = upperLeft}, 2s));
    ASSERT_TRUE(flows(20));
    keepReplies();
    isStalled = true;
    ASSERT_EVENTUALLY(events.count("camera.lost") > 0);
    isStalled = false;
    ASSERT_TRUE(flows(10));
    width = 484;
    ASSERT_TRUE(flows(20));
    keepReplies();
    ASSERT_EQ(station->change([](Settings& settings) { settings.cameras[0].orientation.rotation = 90; }), "");
    ASSERT_TRUE(flows(20));
    keepReplies();
    pause();
    expectPatch(false);
}

TEST_F(Privacy, TheMaskHoldsOnBothStreamsOfRtsp) {
    const auto patchedH264 = [](QSize size) {
        return QString("videotestsrc is-live=true pattern=solid-color foreground-color=0xffff00ff ! "
                       "video/x-raw,format=I420,width=%1,height=%2,framerate=20/1"
                       " ! videobox right=-%1 bottom=-%2 ! x264enc speed-preset=ultrafast bframes=2 key-int-max=10 ! "
                       "rtph264pay name=pay0 pt=96")
            .arg(size.width() / 2)
            .arg(size.height() / 2);
    };
    const RtspServer camera({"/main=" + patchedH264({640, 480}), "/sub=" + patchedH264({160, 120})});
    serveCamera(
        {.url = camera.url("/main"), .subUrl = camera.url("/sub"), .record = Recording::Always, .privacy = upperLeft});
    ASSERT_TRUE(flows(40));
    keepReplies();
    pause();
    expectPatch(false);
}

TEST_F(Privacy, PreRollFromBeforeTheMaskIsNotWrittenAndTheChangeIsAudited) {
    serveCamera({.url = patched.url(), .record = Recording::Motion, .motion = {.zones = upperLeft}});
    ASSERT_TRUE(flows(30));
    ASSERT_EQ(events.count("motion.start"), 0);
    ASSERT_EQ(station->change([](Settings& settings) { settings.cameras[0].privacy = upperLeft; }), "");
    runOnLoop(station->raiseEvent("Porch", "bell", 30));
    keepReplies();
    ASSERT_TRUE(flows(20));
    pause();
    expectPatch(false);
    ASSERT_EVENTUALLY(std::ranges::any_of(runOnLoop(station->readAuditPage({}, std::nullopt)),
                                          [](const AuditEntry& entry) { return entry.detail.contains("privacy"); }));
}

TEST_F(Privacy, AnOverloadedComputerRecordsFewerFramesAndSaysSo) {
    // No computer encodes these pictures as fast as they come, though they are few bytes.
    const QByteArray large = part(patchedPicture({3840, 2160}, 0));
    const TcpServer hasty([&](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [&](int /*frame*/) { return QByteArray(large); }, 5ms);
    });
    const WallTime begun = wallTimeNow();
    serveCamera(withOwnGrab({.url = hasty.url(), .record = Recording::Always, .privacy = upperLeft}, 20s));
    ASSERT_EVENTUALLY(std::ranges::any_of(runOnLoop(station->readChecks()), [](const Check& check) {
        return check.name == "privacy Porch" && check.hasFailed();
    }));
    pause();
    runOnLoop(station->saveRecords());
    EXPECT_TRUE(std::ranges::any_of(LedgerReader(station->status().dataFolder).coverage("Porch", begun, wallTimeNow()),
                                    [](const CoverageSpan& span) { return span.reason.contains("privacy mask"); }));
    expectPatch(false);
}

} // namespace
} // namespace watchpost::test
