// A patch under a privacy mask must reach no file, reply or upload.
#include "camera/media/renderer.h"
#include "camera/remote/remote_station.h"
#include "camera/settings/config_file.h"
#include "camera/storage/ledger_reader.h"
#include "camera/video/mask_painter.h"
#include "camera/video/masker.h"
#include "tests/support/filmed.h"
#include "tests/support/marked_patch.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/served_station.h"
#include "tests/support/upload_server.h"

#include <QDirIterator>
#include <QPainter>
#include <QRandomGenerator>
#include <QTcpSocket>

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
    EXPECT_FALSE(rotations.turnWithCameras(inUse));
    for (int save = 0; save < 2; ++save) {
        Settings saved = inEditor;
        EXPECT_TRUE(rotations.turnWithCameras(saved));
        EXPECT_EQ(saved.cameras[0].privacy, (Shapes{upperRight, added}));
        EXPECT_FALSE(rotations.turnWithCameras(saved));
        rotations = MaskRotations(rotations.toJson(saved));
    }
}

TEST(MaskRotations, ANewShapeWithTheOldCornersOfATurnedOneStaysAsTyped) {
    Settings settings{.cameras = {{.name = "Porch"}}};
    CameraSettings& camera = settings.cameras.front();
    camera.privacy = upperLeft;
    MaskRotations rotations;
    rotations.turnWithCameras(settings);
    camera.orientation.rotation = 180;
    ASSERT_TRUE(rotations.turnWithCameras(settings));
    camera.privacy.push_back(upperLeft.front());
    EXPECT_FALSE(rotations.turnWithCameras(settings));
    EXPECT_EQ(camera.privacy.back(), upperLeft.front());
}

TEST(MaskRotations, AShapeIsKnownByTheCornersThatTheFileHasRounded) {
    Settings settings{.cameras = {{.name = "Porch"}}};
    CameraSettings& camera = settings.cameras.front();
    camera.privacy = {QPolygonF({{0, 0}, {1.0 / 3, 0}, {0, 1}})};
    MaskRotations rotations;
    rotations.turnWithCameras(settings);
    camera.privacy = {QPolygonF({{0, 0}, {0.3333, 0}, {0, 1}})};
    camera.orientation.rotation = 180;
    EXPECT_TRUE(rotations.turnWithCameras(settings));
}

TEST(MaskRotations, AMaskThatWasRemovedDoesNotTurnALaterOne) {
    Settings settings{.cameras = {{.name = "Porch", .url = "rtsp://porch/", .privacy = upperLeft}}};
    MaskRotations rotations;
    EXPECT_FALSE(rotations.turnWithCameras(settings));
    const QJsonObject stored = rotations.toJson({.cameras = {{.name = "Porch"}}});
    settings.cameras[0].orientation.rotation = 90;
    EXPECT_FALSE(MaskRotations(stored).turnWithCameras(settings));
}

TEST(Masker, AfterASkipARollingRefreshGivesNoFrameUntilItIsWholeAndOwnsUpToTheHole) {
    const QTemporaryDir folder;
    std::vector<Packet> packets = Film{.video = "libx264 -bf 0 -refs 1 -intra-refresh 1", .seconds = 7}.packets(folder);
    for (TimePoint arrival = std::chrono::steady_clock::now(); Packet & packet : packets)
        packet.arrival = arrival += 100ms;
    std::vector<TimePoint> passed;
    Intervals leftOut;
    std::optional<Masker> masker;
    const auto getAllTheRestDuringTheFirstFrame = [&](const Packet& masked) {
        passed.push_back(masked.captured());
        for (std::size_t next = 1; passed.size() == 1 && next < packets.size(); ++next)
            masker->push(packets[next]);
    };
    masker.emplace(upperLeft,
                   Masker::Listeners{getAllTheRestDuringTheFirstFrame, [&](Interval during) { leftOut.add(during); }});
    masker->push(packets.front());
    {
        const std::jthread thread([&](const std::stop_token& stop) { masker->run(stop); });
        masker->finish({});
    }
    ASSERT_GE(passed.size(), 2U);
    EXPECT_GT(passed[1], packets[55].arrival) << "the refresh that it has skipped to begins with frame 50";
    const Intervals hole{{passed[0], passed[1]}};
    EXPECT_TRUE(hole.without(leftOut).empty());
}

TEST(MaskPainter, H265ThatBeginsBetweenKeyframesGivesNoFrameBeforeTheNext) {
    const QTemporaryDir folder;
    const std::vector<Packet> packets =
        Film{.video = "libx265 -x265-params log-level=none:bframes=0:open-gop=0", .seconds = 2}.packets(folder);
    MaskPainter painter(upperLeft);
    std::size_t frames = 0;
    for (const Packet& packet : std::span(packets).subspan(3))
        frames += painter.decode(packet).size();
    EXPECT_EQ(frames, 10U);
}

TEST(MaskPainter, TakesTheFramesFromABrokenOneToTheNextKeyframeForDamaged) {
    const QTemporaryDir folder;
    std::vector<Packet> packets = Film{.seconds = 2, .filters = ",noise=alls=30:allf=t"}.packets(folder);
    AvPtr<AVPacket> broken(av_packet_clone(packets[4].data.get()));
    av_packet_make_writable(broken.get());
    std::fill_n(broken->data + (broken->size / 2), broken->size / 2, 0xFF);
    packets[4].data = std::move(broken);
    MaskPainter painter(upperLeft);
    QString marks;
    for (const Packet& packet : packets)
        marks += painter.decode(packet).at(0).isDamaged ? 'x' : '.';
    EXPECT_EQ(marks, "....xxxxxx..........");
}

QByteArray noisyJpeg() {
    QImage picture(320, 240, QImage::Format_RGB32);
    QRandomGenerator(1).fillRange(reinterpret_cast<quint32*>(picture.bits()), picture.sizeInBytes() / 4);
    return toJpeg(picture.scaled(40, 30).scaled(320, 240, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

TEST(JpegCheck, RefusesAPictureThatHasLostOrGainedBlocks) {
    const QByteArray whole = noisyJpeg();
    JpegCheck check;
    for (qsizetype at = whole.size() / 4; at < whole.size() * 3 / 4; at += whole.size() / 20) {
        EXPECT_TRUE(check.passes(whole));
        EXPECT_FALSE(check.passes(QByteArray(whole).remove(at, 300))) << at;
        EXPECT_FALSE(check.passes(QByteArray(whole).insert(at, whole.mid(at, 300)))) << at;
    }
}

TEST(JpegCheck, PassesTheHarmlessHabitsOfCameras) {
    const QByteArray whole = noisyJpeg();
    const auto withBeforeTheEnd = [&](const QByteArray& bytes) {
        return QByteArray(whole).insert(whole.size() - 2, bytes);
    };
    JpegCheck check;
    for (const QByteArray& jpeg : {whole.chopped(2), QByteArray(whole + "trailer"), withBeforeTheEnd(QByteArray(99, 0)),
                                   QByteArray(whole).insert(20, "stray")})
        EXPECT_TRUE(check.passes(jpeg));
    const QByteArray withLeftovers = withBeforeTheEnd(QByteArray(99, 'x'));
    EXPECT_EQ(std::ranges::count_if(std::vector(20, withLeftovers), std::bind_front(&JpegCheck::passes, &check)), 17);
}

TEST(MaskPainter, GivesUpWithAReasonWhenEveryPictureIsDamaged) {
    const QByteArray whole = noisyJpeg();
    const Packet damaged =
        Packet::ofPicture(Track::of(Track::Picture::Jpeg), QByteArray(whole).remove(whole.size() / 2, 300));
    MaskPainter painter(upperLeft);
    for (int picture = 0; picture < 8; ++picture)
        EXPECT_TRUE(painter.paint({.source = damaged}).empty());
    EXPECT_THROW(painter.paint({.source = damaged}), Fault);
}

class Privacy : public ServedStationTest {
protected:
    void serveCamera(CameraSettings porch) {
        porch.name = "Porch";
        serve({.cameras = {porch}, .uplinks = {{.name = "NAS", .url = nas.server.url(), .live = true}}});
    }
    std::shared_ptr<RemoteStation> followed(const QString& url) {
        const auto remote = std::make_shared<RemoteStation>(
            std::make_shared<ApiClient>(RemoteSettings{url, {.password = api.password}}), DecodeSlots::forThisMachine(),
            nullptr);
        spawn("remote", remote->run());
        EXPECT_TRUE(eventually([&] { return remote->linked(); }));
        return remote;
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

TEST_F(Privacy, TheMaskTurnsWithARotationThatIsEditedWhileTheStationIsOff) {
    const QString path = folder.filePath("config.toml");
    Settings inFile{
        .cameras = {{.name = "Porch", .url = patched.url(), .record = Recording::Always, .privacy = upperLeft}},
        .uplinks = {{.name = "NAS", .url = nas.server.url()}}};
    inFile.api = api;
    saveConfig(inFile, path);
    start(loadConfig(path), {path});
    ASSERT_TRUE(flows(20));
    stop();

    inFile.cameras[0].orientation.rotation = 90;
    saveConfig(inFile, path);
    serve(loadConfig(path), {path});
    ASSERT_TRUE(flows(20));
    keepReplies();
    ASSERT_EVENTUALLY(loadConfig(path).cameras[0].privacy == turned(upperLeft, 90));
    pause();
    expectPatch(false);
}

TEST_F(Privacy, AnAlertAndAnotherComputersWindowGetOnlyTheMaskedVideo) {
    std::array<QByteArray, 2> attachments;
    std::atomic<std::size_t> posts = 0;
    const TcpServer ntfy([&](Connection& client) {
        const QByteArray body = client.read(client.readRequest().header("Content-Length").toLongLong());
        attachments.at(posts) = body;
        ++posts;
        client.reply("200 OK", "Connection: close\r\n", "{}");
    });
    serveCamera({.url = patched.url(), .record = Recording::Always, .privacy = upperLeft});
    change([&](Settings& settings) {
        settings.alerts = {{.name = "Phone",
                            .url = ntfy.url("/gate"),
                            .format = AlertFormat::Ntfy,
                            .on = {"trigger.start"},
                            .attach = Attachment::Clip}};
    });
    const auto remote = followed(api.url());
    Screen& screen = remote->camera("Porch")->screen(StreamKind::Watched);
    screen.setView({320, 240});
    ASSERT_EVENTUALLY(screen.picture().fitted != nullptr);
    found["window"] = toJpeg(Renderer().render(*screen.frame(), {320, 240}));

    runOnLoop(station->raiseEvent("Porch", "bell", 3));
    ASSERT_EVENTUALLY(posts == 2);
    found["the alert's picture"] = attachments[0];
    found["the alert's video"] = attachments[1];
    pause();
    expectPatch(false);
    endTasks();
}

TEST_F(Privacy, AStationThatIsTooOldToHideAnythingGivesNoFile) {
    serve({.cameras = {{.name = "Porch", .url = patched.url(), .paused = true}}});
    const TcpServer oldStation([port = QUrl(api.url()).port()](Connection& client) {
        const Request request = client.readRequest();
        if (request.target.contains("/export")) {
            client.reply("200 OK", "Connection: close\r\n",
                         wire::toText(wire::encode(Exported{.sha256 = "0a"})) + "\nall of the video");
            return;
        }
        QTcpSocket today;
        today.connectToHost(QHostAddress::LocalHost, port);
        today.write(QByteArray(request.head).replace("\r\nHost:", "\r\nConnection: close\r\nHost:") + "\r\n");
        while (today.waitForReadyRead() && client.send(today.readAll())) {
        }
    });
    const auto remote = followed(oldStation.url(""));
    ExportRequest request{"Porch", {1000, 2000}, folder.filePath("untouched.mp4")};
    EXPECT_EQ(readWhole(runOnLoop(remote->exportRange(request, makeProgress())).path), "all of the video");
    request.path = folder.filePath("hidden.mp4");
    request.edits = {.hidesOthers = true, .areas = upperLeft};
    EXPECT_THROW(runOnLoop(remote->exportRange(request, makeProgress())), Fault);
    EXPECT_FALSE(QFile::exists(request.path));
    endTasks();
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
    camera().raiseEvent("bell", 30);
    std::this_thread::sleep_for(300ms); // Each task's timer is now due before the camera's restart can cancel it.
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
