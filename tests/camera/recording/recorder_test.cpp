// The recorder, fed from files on a clock of the test's own, with ffprobe as the judge.
#include "camera/recording/recorder.h"
#include "camera/storage/clip_check.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/reconcile.h"
#include "camera/video/clip_reader.h"
#include "tests/support/cameras.h"
#include "tests/support/shifted_clocks.h"
#include "tests/support/waiting.h"

#include <QDir>
#include <QTemporaryDir>

#include <gtest/gtest.h>

extern "C" {
#include <libavcodec/packet.h>
}

namespace watchpost::test {
namespace {

/// Keyframes every second, at 10 frames a second.
const QString usual = " -c:v libx264 -pix_fmt yuv420p -g 10 -sc_threshold 0 ";

class Recordings : public testing::Test {
protected:
    Recordings() { recorder.follow({.until = TimePoint::max()}); }

    std::vector<Packet> encode(const QString& ffmpeg, const QString& ending = "ts") {
        const QString source = folder.filePath("source." + ending);
        EXPECT_EQ(runTool("ffmpeg", ("-y -f lavfi -i " + ffmpeg + " FILE").simplified(), source), "");
        const auto input = openVideoFile(source);
        Demuxer demuxer(*input);
        std::vector<Packet> packets;
        while (const auto packet = demuxer.next())
            packets.push_back(*packet);
        return packets;
    }
    /// `each` sees every video packet, with its frame number, before the recorder does.
    void feed(const QString& ffmpeg, const QString& ending = "ts",
              const std::function<void(AVPacket&, int)>& each = {}) {
        for (Packet& packet : encode(ffmpeg, ending)) {
            if (packet.track->video && each)
                each(const_cast<AVPacket&>(*packet.data), frames);
            packet.arrival = start + frames * 100ms;
            frames += packet.track->video ? 1 : 0;
            recorder.take(packet);
            recorder.work(packet.arrival);
        }
    }
    std::vector<StoredFile> finish() {
        recorder.finishClip();
        for (const StoredFile& file : saved)
            EXPECT_EQ(runTool("ffmpeg", "-i FILE -vsync passthrough -enc_time_base -1 -f null -", store->pathOf(file)),
                      "")
                << "it decodes with no complaint";
        return saved;
    }
    QByteArray probe(const StoredFile& file, const QString& entries) const {
        return runTool("ffprobe", "-count_frames -show_entries stream=" + entries + " -of csv=p=0 FILE",
                       store->pathOf(file));
    }

    QTemporaryDir folder;
    std::shared_ptr<Store> store = std::make_shared<Store>(folder.filePath("data"));
    std::vector<StoredFile> saved;
    Recorder recorder{store, {"Porch"}, [this](const Recorder::News& news) {
                          EXPECT_EQ(news.trouble, "");
                          saved.insert(saved.end(), news.saved.begin(), news.saved.end());
                      }};
    TimePoint start = std::chrono::steady_clock::now();
    int frames = 0;
};

TEST_F(Recordings, MotionGetsItsPreRollFromAKeyframeAndEndsWithThePostRoll) {
    recorder.follow({});
    feed("testsrc=s=160x120:r=10:d=20 -bf 0" + usual, "ts", [&](AVPacket&, int frame) {
        if (frame == 123)
            recorder.follow({.until = start + 15s});
    });
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_NEAR(clips[0].start, wallTimeOf(start + 6s), 50);
    EXPECT_EQ(probe(clips[0], "codec_name,nb_read_frames"), "h264,91");
}

TEST_F(Recordings, LongRecordingsSplitWithoutAGapEvenWithReorderedFrames) {
    recorder.configure({.clipLength = 3s});
    feed("testsrc=s=160x120:r=10:d=9 -bf 2" + usual);
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 3U);
    for (const StoredFile& clip : clips) {
        EXPECT_EQ(probe(clip, "nb_read_frames"), "30");
        EXPECT_NEAR(clip.end - clip.start, 3000, 110);
    }
}

TEST_F(Recordings, AChangeOfFormatStartsANewFile) {
    feed("testsrc=s=160x120:r=10:d=2" + usual);
    feed("testsrc=s=320x180:r=10:d=2" + usual);
    feed("testsrc=s=320x180:r=10:d=2" + usual + "-c:v libx265 -x265-params log-level=none:pools=none");
    feed("testsrc=s=161x121:r=10:d=2 -c:v mjpeg -pix_fmt yuvj420p", "avi");
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 4U);
    EXPECT_EQ(probe(clips[0], "codec_tag_string,width,nb_read_frames"), "avc1,160,20");
    EXPECT_EQ(probe(clips[1], "codec_tag_string,width,nb_read_frames"), "avc1,320,20");
    EXPECT_EQ(probe(clips[2], "codec_tag_string,width,nb_read_frames"), "hvc1,320,20");
    EXPECT_EQ(probe(clips[3], "codec_name,width,nb_read_frames"), "mjpeg,161,20");
}

TEST_F(Recordings, AudioIsKeptAndItsTroubleCostsNoVideo) {
    const QString both = "testsrc=s=160x120:r=10:d=3 -f lavfi -i sine=r=8000:d=%1 -c:a %2" + usual;
    for (const auto& [options, ending] : {std::pair{both.arg("3", "aac"), "mp4"},
                                          {both.arg("3", "pcm_mulaw"), "mkv"},
                                          {both.arg("0.3", "aac"), "mp4"},
                                          {both.arg("3", "aac"), "ts"}}) {
        feed(options, ending);
        recorder.cut();
    }
    recorder.work(start);
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 4U);
    EXPECT_EQ(probe(clips[0], "codec_name"), "h264\naac");
    EXPECT_EQ(probe(clips[1], "codec_name"), "h264\npcm_mulaw");
    for (const StoredFile& clip : clips) // The third's audio stops early, and the fourth's has no description.
        EXPECT_EQ(probe(clip, "nb_read_frames").split('\n')[0], "30");
}

TEST_F(Recordings, WildTimestampsGiveAClipOfTheTrueLength) {
    feed("testsrc=s=160x120:r=10:d=8 -bf 0" + usual, "ts", [](AVPacket& packet, int frame) {
        const std::array<qint64, 4> stamps{packet.pts, 5, packet.pts + 4'000'000'000, 90'000'000 - (frame * 90'000LL)};
        packet.pts = packet.dts = stamps.at(frame / 20);
    });
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(probe(clips[0], "nb_read_frames"), "80");
    EXPECT_NEAR(clips[0].end - clips[0].start, 8000, 150);
}

TEST_F(Recordings, SecondsThatTwoConnectionsHaveDeliveredAreHeldOnce) {
    const std::vector<Packet> packets = encode("testsrc=s=160x120:r=10:d=9 -bf 0" + usual + "-g 40");
    const auto deliver = [&](int from, int to, int notBefore) {
        for (int frame = from; frame < to; ++frame) {
            Packet packet = packets.at(frame);
            packet.arrival = start + std::max(frame, notBefore) * 100ms;
            recorder.take(packet);
            recorder.work(packet.arrival);
        }
    };
    deliver(0, 45, 0);
    recorder.splice();
    deliver(40, 90, 65); // Two seconds into the stall, it opens with all since the last keyframe.
    recorder.cut();
    start += 20s;
    deliver(0, 90, 30);
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 2U);
    EXPECT_EQ(probe(clips[0], "nb_read_frames"), "90");
    EXPECT_NEAR(clips[0].end - clips[0].start, 9000, 110);
    EXPECT_NEAR(clips[1].start, wallTimeOf(start), 50) << "the least delayed frame dates a clip, not the first";
}

TEST_F(Recordings, AStallJustAfterTheUnstampedFirstFrameMisdatesNothing) {
    int frame = 0;
    for (Packet& packet : encode("testsrc=s=160x120:r=10:d=9 -bf 0" + usual)) {
        if (frame == 0)
            const_cast<AVPacket&>(*packet.data).pts = AV_NOPTS_VALUE;
        packet.arrival = start + (frame == 0 ? 0 : std::max(frame, 60)) * 100ms;
        recorder.work(packet.arrival);
        recorder.take(packet);
        ++frame;
    }
    recorder.work(start + 9s);
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_NEAR(clips[0].start, wallTimeOf(start), 50);
    const std::vector<double> times = frameTimes(store->pathOf(clips[0]));
    ASSERT_EQ(times.size(), 90U);
    EXPECT_NEAR(times.back(), 8.9, 0.05);
}

TEST_F(Recordings, SoundDoesNotWaitForTheSecondFrameOfASlowCamera) {
    for (Packet& packet : encode("testsrc=s=160x120:r=0.1:d=2 -f lavfi -i sine=r=8000:d=2 -c:a aac" + usual, "mp4")) {
        packet.arrival = start + Milliseconds(std::llround(packet.stamp().value_or(0) * 1000));
        if (packet.track->video)
            const_cast<AVPacket&>(*packet.data).pts = AV_NOPTS_VALUE;
        recorder.take(packet);
        recorder.work(packet.arrival);
    }
    EXPECT_TRUE(recorder.recording());
}

TEST_F(Recordings, ASecondConnectionThatEndsWithNothingNewDoublesNothing) {
    const std::vector<Packet> packets = encode("testsrc=s=160x120:r=10:d=6 -bf 0" + usual);
    const auto deliverAtOnce = [&](int from, int to) {
        for (int frame = from; frame < to; ++frame) {
            Packet packet = packets.at(frame);
            packet.arrival = start + 6s;
            recorder.take(packet);
        }
    };
    deliverAtOnce(0, 56);
    recorder.splice();
    deliverAtOnce(30, 55);
    recorder.splice();
    deliverAtOnce(40, 58);
    recorder.cut();
    recorder.work(start + 6s);
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(probe(clips[0], "nb_read_frames"), "58");
}

TEST_F(Recordings, ABacklogIsKeptIfItsMotionIsKnownOnlyAfterItsConnectionHasEnded) {
    recorder.follow({.decidedTo = start + 2s});
    int frame = 0;
    for (Packet& packet : encode("testsrc=s=160x120:r=10:d=6 -bf 0" + usual)) {
        const TimePoint captured = start + frame * 100ms;
        packet.arrival = ++frame > 20 ? start + 8s : captured;
        packet.delay = packet.arrival - captured;
        recorder.take(packet);
    }
    recorder.cut();
    recorder.work(start + 8s);
    EXPECT_TRUE(saved.empty());
    recorder.follow({.until = start + 13s});
    recorder.work(start + 9s);
    EXPECT_EQ(probe(finish().at(0), "nb_read_frames"), "60");
}

TEST_F(Recordings, AStallSplitsNoClipThoughABusyDetectorNeedsSecondsForTheBacklog) {
    recorder.follow({.until = start + 5s, .decidedTo = start + 2s});
    int frame = 0;
    for (Packet& packet : encode("testsrc=s=160x120:r=10:d=20 -bf 0" + usual)) {
        const TimePoint captured = start + frame * 100ms;
        packet.arrival = frame >= 20 ? std::max<TimePoint>(captured, start + 6s) : captured;
        packet.delay = packet.arrival - captured;
        if (++frame == 110)
            recorder.follow({.until = start + 15s});
        recorder.take(packet);
        recorder.work(packet.arrival);
    }
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(probe(clips[0], "nb_read_frames"), "151");
}

TEST_F(Recordings, MotionThatIsKnownOnlyAfterItsPostRollIsRecordedAndNoMore) {
    recorder.follow({.decidedTo = start + 7s});
    feed("testsrc=s=160x120:r=10:d=20 -bf 0" + usual, "ts", [&](AVPacket&, int frame) {
        if (frame == 180)
            recorder.follow({.until = start + 12s, .decidedTo = start + 18s});
    });
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(probe(clips[0], "nb_read_frames"), "111") << "from the keyframe at 1 s";
}

TEST_F(Recordings, AStepOfTheClockBeginsAClipThatHasTheNewTime) {
    ShiftedClocks clocks;
    feed("testsrc=s=160x120:r=10:d=10 -bf 0" + usual, "ts", [&](AVPacket&, int frame) {
        if (frame == 45)
            clocks.step(1h);
    });
    const auto clips = finish();
    ASSERT_EQ(clips.size(), 2U);
    EXPECT_NEAR(clips[1].start - clips[0].start, toMilliseconds(1h + 4s), 500);
    EXPECT_EQ(probe(clips[1], "nb_read_frames"), "60");
}

class StoredClips : public Recordings {
protected:
    /// Ten seconds, of which the camera sent nothing from the fourth to the sixth.
    StoredFile recordWithAHole() {
        for (Packet& packet : encode("testsrc=s=160x120:r=10:d=10 -bf 0" + usual)) {
            packet.arrival = start + frames * 100ms;
            if (frames < 40 || frames >= 60)
                recorder.take(packet);
            recorder.work(packet.arrival);
            ++frames;
        }
        return finish().at(0);
    }
    [[nodiscard]] double secondsThatAre(Coverage state, const StoredFile& clip) const {
        qint64 total = 0;
        for (const CoverageSpan& span :
             LedgerReader(store->folder()).coverage("Porch", clip.start, clip.start + 10'000))
            total += span.state == state ? span.length() : 0;
        return toSeconds(Milliseconds(total));
    }
};

TEST_F(StoredClips, HaveTheirHolesInTheLedgerEvenAfterItIsRebuilt) {
    const StoredFile clip = recordWithAHole();
    EXPECT_NEAR(secondsThatAre(Coverage::Recorded, clip), 7.9, 0.25);
    ASSERT_TRUE(QFile::remove(folder.filePath("data/index.sqlite")));
    EXPECT_ANY_THROW(store->index.check());
    ASSERT_EQ(reconcile(*store, {"Porch"}, {}).recovered.size(), 1U);
    EXPECT_NEAR(secondsThatAre(Coverage::Recorded, clip), 7.9, 0.25);
}

TEST_F(StoredClips, ThatAreCutShortEmptiedOrRemovedStopCountingAsRecorded) {
    const StoredFile clip = recordWithAHole();
    FileCheck check;
    EXPECT_EQ(check.nextRound(*store), 0);
    ASSERT_TRUE(QFile::resize(store->pathOf(clip), clip.bytes / 3));
    EXPECT_EQ(check.nextRound(*store), 1);
    EXPECT_NEAR(secondsThatAre(Coverage::Recorded, clip), frameTimes(store->pathOf(clip)).back(), 0.3);
    EXPECT_EQ(check.nextRound(*store), 0);

    QFile damaged(store->pathOf(clip));
    ASSERT_TRUE(damaged.open(QIODevice::ReadWrite));
    damaged.write(QByteArray(damaged.size(), '\0'));
    damaged.close();
    store->suspect(store->pathOf(clip));
    EXPECT_EQ(check.nextRound(*store), 1);
    EXPECT_EQ(secondsThatAre(Coverage::Recorded, clip), 0);
    ASSERT_TRUE(damaged.remove());
    EXPECT_EQ(check.nextRound(*store), 1);
}

TEST_F(Recordings, AClipThatWasNeverFinishedIsRecoveredAndPlays) {
    feed("testsrc=s=160x120:r=10:d=5 -bf 0" + usual);
    const StoredFile growing = store->claimed().at(0);
    Store afterCrash(folder.filePath("copy"));
    afterCrash.setRoutes({{"NAS"}});
    QDir().mkpath(QFileInfo(afterCrash.pathOf(growing)).path());
    QFile torn(afterCrash.pathOf(growing));
    ASSERT_TRUE(torn.open(QIODevice::WriteOnly));
    torn.write(readWhole(store->pathOf(growing)).chopped(20));
    torn.close();

    EXPECT_TRUE(reconcile(*store, {"Porch"}, {}).recovered.empty()) << "a clip being written is left alone";
    const auto recovered = reconcile(afterCrash, {"Porch"}, {}).recovered;
    ASSERT_EQ(recovered.size(), 1U);
    EXPECT_GT(recovered[0].end - recovered[0].start, 4000);
    EXPECT_EQ(runTool("ffmpeg", "-i FILE -f null -", torn.fileName()), "");
    EXPECT_EQ(afterCrash.index.query("SELECT * FROM outbox").size(), 1U);
}

TEST_F(Recordings, ThePlayerFindsTheFrameForAnyTime) {
    feed("testsrc=s=160x120:r=10:d=9 -bf 0" + usual);
    ClipReader reader(store->pathOf(finish().at(0)));
    for (const auto& [asked, shown] :
         {std::pair{0ms, 0ms}, {250ms, 200ms}, {7777ms, 7700ms}, {7699ms, 7600ms}, {99s, 8900ms}, {1000ms, 1000ms}})
        EXPECT_EQ(reader.at(asked).time.count(), shown.count());
    EXPECT_EQ(reader.at(1000ms).next, 1100ms);
}

} // namespace
} // namespace watchpost::test
