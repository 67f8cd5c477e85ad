// Exporting a range, and reading pictures and sound back.
#include "camera/base/files.h"
#include "camera/export/caption.h"
#include "camera/export/range_export.h"
#include "camera/media/renderer.h"
#include "camera/media/sound.h"
#include "camera/media/sound_encoder.h"
#include "camera/net/http.h"
#include "camera/storage/ledger.h"
#include "camera/storage/remuxed_file.h"
#include "tests/support/file_servers.h"
#include "tests/support/filmed.h"
#include "tests/support/marked_patch.h"
#include "tests/support/program.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"
#include "tests/support/stored_visits.h"

#include <QCryptographicHash>
#include <QDir>

#include <opencv2/core.hpp>

extern "C" {
#include <libavcodec/codec_par.h>
#include <libavutil/frame.h>
}

namespace watchpost::test {
namespace {

/// The times, in seconds, at which a beep begins.
std::vector<double> beepsIn(const QByteArray& samples) {
    std::vector<double> beeps;
    const auto* values = reinterpret_cast<const qint16*>(samples.constData());
    for (qsizetype at = 0; at < samples.size() / 2; ++at) {
        const double time = static_cast<double>(at) / soundRate;
        if (std::abs(values[at]) > 8000 && (beeps.empty() || time > beeps.back() + 0.5))
            beeps.push_back(time);
    }
    return beeps;
}

class Export : public StationTest {
protected:
    void film(const Film& what, double from = 0, double to = 1e9) {
        record(store, "Porch", what.packets(folder), start, from, to);
    }

    Exported exported(double from, double to, const std::stop_token& stop = {}) const {
        QDir().mkpath(folder.filePath("out"));
        return exportRange({store->folder(), "Porch", "Home"},
                           {"Porch", {at(from), at(to)}, folder.filePath("out/porch.mp4")}, makeProgress(), stop);
    }
    [[nodiscard]] WallTime at(double seconds) const { return startTime + std::llround(seconds * 1000); }

    /// As another program decodes them.
    [[nodiscard]] std::vector<int> framesIn(const QString& file) const {
        const QString raw = folder.filePath("frames.yuv");
        EXPECT_EQ(
            runTool("ffmpeg",
                    "-y -i FILE -vsync passthrough -enc_time_base -1 -vf scale=2:2:out_range=tv -pix_fmt yuv420p " +
                        raw,
                    file),
            "");
        std::vector<int> numbers;
        const QByteArray pixels = readWhole(raw);
        for (qsizetype frame = 0; frame < pixels.size(); frame += 6)
            numbers.push_back(static_cast<uchar>(pixels[frame]) - 16);
        return numbers;
    }
    void expectFrames(const QString& file, std::initializer_list<std::pair<int, int>> runs) const {
        std::vector<testing::Matcher<int>> wanted;
        for (const auto& [first, end] : runs) {
            for (int number = first; number < end; ++number)
                wanted.push_back(testing::AllOf(testing::Ge(number - 1), testing::Le(number + 1)));
        }
        EXPECT_THAT(framesIn(file), testing::ElementsAreArray(wanted));
    }

    std::shared_ptr<Store> store = std::make_shared<Store>(folder.filePath("data"));
    TimePoint start = std::chrono::steady_clock::now() - 1h;
    WallTime startTime = wallTimeOf(start);
};

TEST_F(Export, TellsOfAClipThatIsCutShortAndTakesTheCodecThatHasTheMost) {
    film({}, 0, 8);
    const QString first =
        store->folder() + '/' + store->index.query("SELECT path FROM files ORDER BY start_ms").at(0).at(0).toString();
    film({.video = "mjpeg", .seconds = 14}, 9, 14);
    EXPECT_CONTAINS(exported(0, 8).note, "Gaps: none");
    QFile::resize(first, QFileInfo(first).size() / 2);
    const Exported result = exported(1, 13);
    EXPECT_CONTAINS(result.note, "its clip is damaged, cut short or gone");
    EXPECT_CONTAINS(result.note, "it is mjpeg, and the rest is h264");
}

TEST_F(Export, AcrossLocalAndFetchedClipsHasEveryFrameOnce) {
    const Nginx nas;
    film({});
    const StoredFile middle =
        fileOf(store->index.query("SELECT " WATCHPOST_FILE_COLUMNS " FROM files ORDER BY start_ms").at(1));
    const Copy copy{middle, "NAS", "Home"};
    writeAtomically(nas.root() + '/' + copy.remotePath(), readWhole(store->pathOf(middle)));
    copies::add(*store, {copy});
    QFile::remove(store->pathOf(middle));
    store->index.transaction([&](Database& index) { ledger::forgetFile(index, middle.path, ledger::Fate::TooOld); });
    store->index.query("INSERT INTO routes VALUES ('NAS')");
    const ExportSource source{
        .dataFolder = store->folder(), .cameraId = "Porch", .offSite = {store->folder(), {{"NAS", nas.url()}}}};
    const Exported result =
        exportRange(source, {"Porch", {at(2.05), at(9.95)}, folder.filePath("porch.mp4")}, makeProgress(), {});
    expectFrames(result.path, {{20, 100}});
    EXPECT_THAT(result.remarks, testing::IsEmpty());
}

TEST_F(Export, TheSameFramesHaveOneHashWhateverTheRateOfTheirGrowingClip) {
    const std::vector<Packet> packets = Film{.seconds = 2}.packets(folder);
    const auto hashAt = [&](qint64 bitsPerSecond) {
        const std::shared_ptr<Track> track = packets.front().track->copy();
        track->codec->bit_rate = bitsPerSecond;
        RemuxedFile file(folder.filePath("a.mp4"), *track, {});
        for (const Packet& packet : packets)
            file.write(packet, 0);
        return file.finish({});
    };
    EXPECT_EQ(hashAt(1'000'000), hashAt(2'000'000));
}

class EditedExport : public Export {
protected:
    /// The range ends between two frames, since a frame's time of day is true only to a millisecond.
    Exported exportedWith(ExportEdits edits, const QString& name = "edited.mp4", double from = -1) const {
        return exportRange({store->folder(), "Porch", "Home"},
                           {"Porch", {at(from), at(10.95)}, folder.filePath(name), true, std::move(edits)},
                           makeProgress(), {});
    }
    static PatchCount patchIn(const Exported& result) { return countPatchIn(readWhole(result.path)); }
    static bool hasSound(const Exported& result) {
        return runTool("ffprobe", "-show_streams FILE", result.path).contains("codec_type=audio");
    }

    const QString patch = ",drawbox=x=iw*0.6:y=ih*0.3:w=iw*0.1:h=ih*0.3:color=magenta:t=fill";
    const QRectF onPatch{0.55, 0.2, 0.2, 0.6};
};

TEST_F(EditedExport, ShowsTheChosenVisitorAndNoPatchBesideThemAcrossClipsAndAStall) {
    film({.video = "libx264 -bf 2", .sound = "aac", .filters = patch}, 0, 6);
    film({.size = "320x240", .sound = "aac", .filters = patch}, 8, 12);
    const Visit visitor = personAt(1, {at(1), at(11)});
    const Visit bystander = personAt(2, {at(1.45), at(3.45)}, onPatch);
    save(*store, {visitor, bystander});

    const Exported untouched = exportedWith({}, "untouched.mp4");
    const Exported alone = exportedWith({.hidesOthers = true, .visits = {visitor.mark()}});
    EXPECT_EQ(patchIn(alone).frames, patchIn(untouched).withPatch);
    EXPECT_EQ(patchIn(alone).withPatch, 0);
    EXPECT_FALSE(hasSound(alone));
    EXPECT_EQ(alone.sha256, QCryptographicHash::hash(readWhole(alone.path), QCryptographicHash::Sha256).toHex());
    EXPECT_CONTAINS(alone.note,
                    "untouched export: " +
                        QCryptographicHash::hash(readWhole(untouched.path), QCryptographicHash::Sha256).toHex());
    EXPECT_CONTAINS(alone.note, "The sound is left out.");
    EXPECT_THAT(QDir(store->folder()).entryList({".untouched*"}, QDir::Files | QDir::Hidden), testing::IsEmpty());

    const Exported both =
        exportedWith({.hidesOthers = true, .visits = {visitor.mark(), bystander.mark()}, .keepsSound = true});
    EXPECT_NEAR(patchIn(both).withPatch, 20, 1);
    EXPECT_TRUE(hasSound(both));
    const PatchCount inArea = patchIn(exportedWith({.hidesOthers = true, .areas = {QPolygonF(onPatch)}}));
    EXPECT_EQ(inArea.withPatch, inArea.frames);
}

TEST_F(EditedExport, HidesABystanderWhoPassesInFrontOfTheVisitor) {
    film({.filters = patch});
    const Visit visitor = personAt(1, {at(0), at(12)}, onPatch);
    save(*store, {visitor, personAt(2, {at(2.95), at(4.95)}, onPatch.translated(0, 0.05))});
    const PatchCount count = patchIn(exportedWith({.hidesOthers = true, .visits = {visitor.mark()}}));
    EXPECT_NEAR(count.frames - count.withPatch, 20, 1);
}

TEST_F(EditedExport, ACaptionKeepsEachFrameAndTheSoundAndChangesWithEachSecond) {
    film({.size = "640x480", .sound = "aac", .filters = ",geq=128:128:128"});
    const Exported result = exportedWith({.hasCaption = true}, "captioned.mkv");
    const Exported untouched = exportedWith({}, "untouched.mkv");
    EXPECT_THAT(frameTimes(result.path), testing::Pointwise(testing::DoubleNear(0.002), frameTimes(untouched.path)));
    EXPECT_TRUE(hasSound(result));
    EXPECT_CONTAINS(result.note, "untouched export: " + untouched.sha256);
    const auto changesIn = [&](const QString& crop) {
        return runTool("ffmpeg",
                       "-i FILE -an -vsync passthrough -vf crop=" + crop + ",mpdecimate=hi=2000:lo=2000 -f framecrc -",
                       result.path)
            .count("\n0,");
    };
    EXPECT_NEAR(changesIn("320:20:0:460"), 11, 1);
    EXPECT_EQ(changesIn("640:440:0:0"), 1);
}

TEST_F(EditedExport, BeginsWithTheRangeAndKeepsItsSoundInStep) {
    film({.sound = "aac"});
    const Exported result =
        exportedWith({.hidesOthers = true, .areas = {QPolygonF(wholePicture)}, .keepsSound = true}, "late.mp4", 2.55);
    expectFrames(result.path, {{26, 110}});
    EXPECT_CONTAINS(result.note, "0:00:00.000 in the file is " + localIsoTime(at(2.6)).left(19));
    const QString samples = folder.filePath("sound.raw");
    runTool("ffmpeg",
            "-y -i FILE -af aresample=async=1:first_pts=0 -ac 1 -ar " + QString::number(soundRate) + " -f s16le " +
                samples,
            result.path);
    EXPECT_NEAR(beepsIn(readWhole(samples)).at(0), 0.4, 0.1);
}

TEST_F(EditedExport, ABoxThatTakesInABystanderForAMomentDoesNotShowThem) {
    film({.filters = patch});
    Visit visitor = personAt(1, {at(0), at(12)}, {0.55, 0.7, 0.2, 0.3});
    const Visit::Point usual = visitor.path.front();
    visitor.path.insert(
        visitor.path.begin() + 1,
        {{4800, usual.feet, usual.size}, {5000, usual.feet, {0.2, 0.8}}, {5200, usual.feet, usual.size}});
    save(*store, {visitor});
    EXPECT_EQ(patchIn(exportedWith({.hidesOthers = true, .visits = {visitor.mark()}})).withPatch, 0);
}

TEST_F(EditedExport, HasTheSizeAndShapeOfItsLargestClipAndEachClipsOwnLevels) {
    film({.size = "176x144", .video = "libx264 -bf 0 -pix_fmt yuvj420p", .filters = ",setsar=16/11"}, 0, 7);
    film({.size = "320x180"}, 8, 12);
    const Exported result = exportedWith({.hidesOthers = true, .areas = {QPolygonF(wholePicture)}});
    EXPECT_CONTAINS(
        runTool("ffprobe", "-show_entries stream=width,height,display_aspect_ratio -of csv FILE", result.path),
        "320,180,16:9");
    EXPECT_CONTAINS(result.note, "scaled to one size");
    expectFrames(result.path, {{0, 70}, {80, 110}});
}

TEST_F(EditedExport, OfASlowNoisyCameraIsNotStarvedOfBits) {
    film({.size = "640x480", .video = "libx264 -bf 0 -crf 18 -r 2", .filters = ",noise=alls=14:allf=t"});
    const Exported result = exportedWith({.hasCaption = true});
    constexpr qint64 bytesInFrameAt25PerSecond = 640 * 480 * 4 / 8 / 25;
    EXPECT_GT(QFileInfo(result.path).size() / std::ssize(frameTimes(result.path)), 4 * bytesInFrameAt25PerSecond);
}

TEST(Caption, KeepsTheTimeWhateverTheScriptOfTheName) {
    const auto drawn = [](const QString& name) {
        const QString text = "2027-01-01 12:00:00 +01:00  " + name;
        const AvPtr<AVFrame> frame(av_frame_alloc());
        frame->width = 640;
        frame->height = 480;
        frame->format = AV_PIX_FMT_YUV420P;
        av_frame_get_buffer(frame.get(), 0);
        planeOf(*frame, 0) = 16;
        Caption(text, frame->height).draw(text, *frame);
        return cv::sum(planeOf(*frame, 0).colRange(0, 150) - 16)[0];
    };
    EXPECT_GT(drawn("Porch"), 0);
    for (const char* name : {"一楼东侧地下停车场入口摄像头", "שער ראשי"})
        EXPECT_EQ(drawn(name), drawn("Porch")) << name;
    EXPECT_FALSE(Caption("Tür", 480).lacksLetters());
    EXPECT_TRUE(Caption("\U0010FFF0", 480).lacksLetters());
}

TEST_F(EditedExport, RefusesWhatItCouldOnlyGuessAndLeavesNoFile) {
    film({});
    EXPECT_THROW(exportedWith({.hidesOthers = true, .visits = {"1 1"}}), Fault);
    EXPECT_THROW(exportedWith({.hidesOthers = true}), Fault);
    EXPECT_THROW(exportedWith({.areas = {QPolygonF(onPatch)}}), Fault);
    EXPECT_THROW(exportedWith({.hidesOthers = true, .areas = {QPolygonF(QRectF(0, 0, 1e9, 1))}}), Fault);
    EXPECT_FALSE(QFile::exists(folder.filePath("edited.mp4")));
}

class ExportOf : public Export, public testing::WithParamInterface<Film> {};

TEST_P(ExportOf, ThreeClipsHasEveryFrameOnceWithItsSoundInStep) {
    film(GetParam());
    ASSERT_EQ(store->index.query("SELECT 1 FROM files").size(), 3U);
    const Exported result = exported(2.55, 9.95);
    const bool allKeyframes = GetParam().video == "mjpeg";
    expectFrames(result.path, {{allKeyframes ? 25 : 20, 100}});
    EXPECT_THAT(result.remarks, testing::IsEmpty());
    EXPECT_EQ(readWhole(result.path + ".txt"), result.note);
    EXPECT_CONTAINS(result.note,
                    "SHA-256: " + QCryptographicHash::hash(readWhole(result.path), QCryptographicHash::Sha256).toHex());
    if (GetParam().sound.isEmpty())
        return;
    const QString raw = folder.filePath("sound.raw");
    ASSERT_EQ(runTool("ffmpeg", "-i FILE -af aresample=16000:async=1:first_pts=0:min_hard_comp=0.01 -f s16le " + raw,
                      result.path),
              "");
    EXPECT_THAT(beepsIn(readWhole(raw)), testing::Pointwise(testing::DoubleNear(0.06), {1.0, 3.0, 5.0, 7.0}));
}

INSTANTIATE_TEST_SUITE_P(Codecs, ExportOf,
                         testing::Values(Film{.sound = "aac"}, Film{.sound = "pcm_mulaw"}, Film{.video = "mjpeg"},
                                         Film{.sound = "g722"}, Film{.sound = "mp2"},
                                         Film{.video = "libx265 -x265-params log-level=none:bframes=0:open-gop=0"}));

TEST_F(Export, InMatroskaKeepsG711AsItIs) {
    film({.sound = "pcm_alaw"});
    const Exported result = exportRange({store->folder(), "Porch", "Home"},
                                        {"Porch", {at(2), at(10)}, folder.filePath("porch.mkv")}, makeProgress(), {});
    EXPECT_EQ(runTool("ffprobe", "-of csv=p=0 -show_entries stream=codec_name FILE", result.path), "h264\npcm_alaw");
    EXPECT_THAT(result.remarks, testing::IsEmpty());
}

TEST_F(Export, OfClipsWithDifferentSoundHasAllOfItInStep) {
    film({.sound = "aac"}, 0, 6);
    film({.sound = "pcm_mulaw"}, 6, 12);
    const QString raw = folder.filePath("sound.raw");
    ASSERT_EQ(runTool("ffmpeg", "-i FILE -af aresample=16000:async=1:first_pts=0:min_hard_comp=0.01 -f s16le " + raw,
                      exported(0, 10).path),
              "");
    EXPECT_THAT(beepsIn(readWhole(raw)), testing::Pointwise(testing::DoubleNear(0.08), {1.0, 3.0, 5.0, 7.0, 9.0}));
}

TEST_F(Export, OfOpenGroupsOfPicturesIsEvenAcrossItsJoins) {
    film({.video = "libx265 -x265-params log-level=none:bframes=3:b-adapt=0:open-gop=1:scenecut=0"});
    ASSERT_GE(store->index.query("SELECT 1 FROM files").size(), 3U);
    const std::vector<double> times = frameTimes(exported(0, 11.95).path);
    ASSERT_GE(times.size(), 117U);
    for (std::size_t frame = 1; frame < times.size(); ++frame)
        EXPECT_NEAR(times[frame] - times[frame - 1], 0.1, 0.005) << frame;
}

TEST(SoundEncoder, StaysInStepWithASoundClockThatIsFast) {
    const QTemporaryDir folder;
    const std::vector<Packet> film = Film{.sound = "pcm_mulaw", .seconds = 1}.packets(folder);
    Packet sound = *std::ranges::find_if(film, [](const Packet& one) { return !one.track->video; });
    const double length = static_cast<double>(sound.size()) / 8000;
    SoundEncoder encoder(*sound.track);
    double stamp = 0;
    double heard = 0;
    for (int count = 0; count < 5000; ++count) {
        stamp = count * length * 0.99;
        heard += static_cast<double>(encoder.encode(sound, stamp).size()) * 1024 / 8000;
    }
    EXPECT_NEAR(heard, stamp, 0.3) << "it would be seconds ahead if every sample were kept";
}

TEST_F(Export, APreRollThatRepeatsTheClipBeforeIsLeftOutAndAGapIsStated) {
    film({}, 0, 3.5);
    film({}, 2, 6);
    film({}, 9, 12);
    const Exported result = exported(0, 11.95);
    expectFrames(result.path, {{0, 60}, {90, 120}});
    ASSERT_EQ(result.remarks.size(), 1);
    EXPECT_CONTAINS(result.remarks[0], "no record of Watchpost running");
    EXPECT_CONTAINS(result.note, "0:00:07.000 in the file is " + localIsoTime(at(9)).left(19));
}

TEST_F(Export, AChangeOfSizePlaysOnAndAnotherCodecOrAMissingFileIsStated) {
    film({}, 0, 4);
    film({.size = "320x180"}, 4, 6);
    film({.video = "mjpeg"}, 6, 7);
    film({}, 7, 8);
    QFile::remove(store->folder() + '/' +
                  store->index.query("SELECT path FROM files ORDER BY id DESC")[0][0].toString());
    film({}, 8, 10);
    const Exported result = exported(0, 9.95);
    expectFrames(result.path, {{0, 60}, {80, 100}});
    for (const char* remark :
         {"from 160x120 to 320x180", "left out: it is mjpeg", "its clip is damaged, cut short or gone"})
        EXPECT_CONTAINS(result.note, remark);
}

TEST_F(Export, CancellingLeavesNoFileAndASecondExportReplacesNone) {
    film({});
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(exported(0, 12, stop.get_token()), Stopped);
    EXPECT_THAT(QDir(folder.filePath("out")).entryList(QDir::Files | QDir::Hidden), testing::IsEmpty());
    EXPECT_NE(exported(0, 2).path, exported(0, 2).path);
}

TEST_F(Export, CancellingAtTheLastMomentLeavesNoTextFileEither) {
    film({});
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(writeNoteOf(exported(0, 2), stop.get_token()), Stopped);
    EXPECT_THAT(QDir(folder.filePath("out")).entryList(QDir::Files | QDir::Hidden), testing::IsEmpty());
}

TEST_F(Export, FromAShellItWorksBesideTheStationAndExplainsAnEmptyRange) {
    const RtspServer server;
    const QStringList arguments =
        headlessIn(folder, "[storage]\nmin_free_gb = 0\n" + cameraTable(server.url(), "record = 'always'"));
    Program running(arguments);
    ASSERT_EVENTUALLY(running.total("received") > 120);
    const auto exportOf = [&](WallTime from, WallTime to) {
        return arguments.mid(3) +
               QStringList{"--export", folder.filePath("a.mkv"), "--camera", "Porch", "--from", isoTime(from), "--to",
                           isoTime(to)};
    };
    Program empty(exportOf(1000, 2000));
    EXPECT_EQ(empty.status(), 1);
    EXPECT_CONTAINS(empty.complaints(), "Porch has no footage in this range: the ledger has no record");
    EXPECT_FALSE(QFile::exists(folder.filePath("a.mkv")));
    Program whole(exportOf(wallTimeNow() - 600'000, wallTimeNow()));
    EXPECT_EQ(whole.status(), 0);
    EXPECT_GT(frameTimes(folder.filePath("a.mkv")).size(), 80U);
}

class PlaybackOf : public ExportOf {};

TEST_P(PlaybackOf, SoundGoesOnAcrossClipsAndPicturesAreThoseOfTheirTime) {
    film(GetParam());
    store.reset();
    make({});
    const auto playback = station->openPlayback();
    QByteArray samples;
    for (int piece = 8; piece < 40; ++piece)
        samples += runOnLoop(playback->soundOf("Porch", at(piece / 4.0), 250ms));
    EXPECT_EQ(samples.size(), 8000 * soundBytesPerMs);
    EXPECT_THAT(beepsIn(samples), testing::Pointwise(testing::DoubleNear(0.06), {1.0, 3.0, 5.0, 7.0}));
    for (const int number : {77, 3, 39, 40, 119})
        EXPECT_NEAR(frameNumberOf(runOnLoop(playback->frameAt({"Porch", at(number / 10.0) + 50})).picture), number, 1);
    EXPECT_NEAR(
        frameNumberOf(runOnLoop(playback->frameAt({.camera = "Porch", .time = at(5.75), .keyframe = true})).picture),
        50, 1);
    const Playback::Frame before = runOnLoop(playback->frameAt({"Porch", at(-5)}));
    EXPECT_CONTAINS(before.absence, "no record");
    EXPECT_NEAR(before.nextFootage.value_or(0), at(0), 5);
}

INSTANTIATE_TEST_SUITE_P(Codecs, PlaybackOf, testing::Values(Film{.sound = "aac"}, Film{.sound = "pcm_alaw"}));

TEST_F(Export, ALiveCamerasSoundReachesItsListener) {
    store.reset();
    const RtspServer server({"/cam=" + h264() + g711()});
    StationTest::start(cameraAt(server.url()));
    const auto queue = std::make_shared<SoundQueue>(1s);
    camera().setListener(queue);
    ASSERT_EVENTUALLY(!beepsIn(queue->take(100'000)).empty());
    ASSERT_EVENTUALLY(camera().activity().hasSound);
}

} // namespace
} // namespace watchpost::test
