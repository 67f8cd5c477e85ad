// Decoding less must find all that decoding everything finds.
#include "camera/feed/camera_outlet.h"
#include "camera/media/demuxer.h"
#include "camera/video/decode_loop.h"
#include "tests/support/cameras.h"
#include "tests/support/waiting.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>
#include <set>

namespace watchpost::test {
namespace {

struct Watch {
    std::optional<int> reportedAtFrame;
    qint64 analysed = 0;
    std::set<int> movingFrames; ///< Those that an event covers, with its two still seconds.
};

Watch watch(const QString& file, bool decodeAll) {
    CameraOutlet outlet(CameraOutlet::Role::Watched, std::make_shared<DecodeSlots>(1));
    outlet.demand.framesAskedFor = decodeAll ? 1 : 0;
    DecodeLoop loop(outlet);
    const auto input = openVideoFile(file);
    Demuxer demuxer(*input);

    Watch result;
    for (int frame = 1; auto packet = demuxer.next(); ++frame) {
        packet->arrival = TimePoint(frame * 1000ms / 15);
        loop.handle(*packet, false);
        if (!result.reportedAtFrame && outlet.latest.motion.load() != TimePoint())
            result.reportedAtFrame = frame;
        if (result.reportedAtFrame && packet->arrival - outlet.latest.motion.load() < 2s)
            result.movingFrames.insert(frame);
    }
    loop.finishBatch();
    result.analysed = outlet.counts.analysed;
    return result;
}

class DecodingLess : public testing::TestWithParam<std::tuple<const char*, const char*, bool>> {};

TEST_P(DecodingLess, FindsASmallFigureBetweenTwoKeyframesWithinASecondOfFullDecoding) {
    const auto [noise, rate, packetsCanTell] = GetParam();
    const QTemporaryDir folder;
    const QString file = folder.filePath("scene.ts");
    // Keyframes fall on even seconds, and the figure is there from 10.4 s to 11.6 s.
    const QString scene = "smptebars=s=640x360:r=15:d=14[a];color=white:s=10x22[b];[a][b]overlay=x=300+40*(t-10):y=120:"
                          "shortest=1:enable='between(t,10.4,11.6)'";
    ASSERT_EQ(runTool("ffmpeg",
                      "-f lavfi -i " + scene + noise + " -c:v libx264 -preset veryfast -bf 0 -g 30 -sc_threshold 0 " +
                          rate + " FILE",
                      file),
              "");

    const Watch full = watch(file, true);
    const Watch frugal = watch(file, false);
    ASSERT_TRUE(full.reportedAtFrame && frugal.reportedAtFrame);
    EXPECT_GT(*full.reportedAtFrame, 156);
    EXPECT_GT(*frugal.reportedAtFrame, 156);
    EXPECT_LE(*frugal.reportedAtFrame, *full.reportedAtFrame + 15);
    EXPECT_EQ(frugal.analysed < full.analysed * 3 / 4, packetsCanTell) << frugal.analysed << " of " << full.analysed;
}

TEST(StillKeyframes, AreLeftUndecodedAndHideNoEventThatStartsAroundOne) {
    const QTemporaryDir folder;
    const auto sceneWithFigure = [&](int firstFrame, int frames) {
        const QString file = folder.filePath(QString("%1-%2.ts").arg(firstFrame).arg(frames));
        const QString scene = QString("smptebars=s=320x180:r=15:d=12[a];color=white:s=6x12:r=15[b];[a][b]overlay=x=100+"
                                      "30*t:y=60:shortest=1:enable='between(n,%1,%2)'")
                                  .arg(firstFrame)
                                  .arg(firstFrame + frames - 1);
        EXPECT_EQ(runTool("ffmpeg",
                          "-f lavfi -i " + scene + " -c:v libx264 -preset veryfast -bf 0 -g 30 -sc_threshold 0 FILE",
                          file),
                  "");
        return file;
    };
    // The first second, in which the watcher settles, and the two keyframes that tell whether the picture is frozen.
    const Watch still = watch(sceneWithFigure(0, 0), false);
    EXPECT_GT(still.analysed, 20);
    EXPECT_LT(still.analysed, 30);

    constexpr int keyframe = 90;
    for (int first = keyframe - 3; first <= keyframe + 2; ++first) {
        const QString file = sceneWithFigure(first, 4); // As brief as an event can be, and a frame to spare.
        const Watch full = watch(file, true);
        const Watch frugal = watch(file, false);
        ASSERT_TRUE(full.reportedAtFrame && frugal.reportedAtFrame) << first;
        EXPECT_LE(*frugal.reportedAtFrame, *full.reportedAtFrame + 15) << first;
    }
}

TEST(Skimming, FollowsALongEventByItsKeyframesAndEndsItNoSooner) {
    const QTemporaryDir folder;
    // The figure walks for 12 s, is away for one keyframe, and crosses once more between two others.
    const QString scene = "smptebars=s=320x180:r=15:d=30[a];color=white:s=12x24:r=15[b];[a][b]overlay=x=20+15*t:y=40:"
                          "shortest=1:enable='between(t,1,13)+between(t,14.4,15.6)'";
    for (const int keyframeEvery : {30, 90}) {
        const QString file = folder.filePath(QString::number(keyframeEvery) + ".ts");
        ASSERT_EQ(runTool("ffmpeg",
                          QString("-f lavfi -i %1,noise=alls=4:allf=t -c:v libx264 -preset veryfast -bf 0 -g %2 "
                                  "-sc_threshold 0 -b:v 400k FILE")
                              .arg(scene)
                              .arg(keyframeEvery),
                          file),
                  "");
        const Watch full = watch(file, true);
        const Watch frugal = watch(file, false);
        ASSERT_FALSE(full.movingFrames.empty());
        EXPECT_LE(*frugal.movingFrames.begin(), *full.movingFrames.begin() + 4) << "a batch is a quarter of a second";
        EXPECT_TRUE(std::includes(frugal.movingFrames.begin(), frugal.movingFrames.end(),
                                  std::next(full.movingFrames.begin(), 4), full.movingFrames.end()));
        EXPECT_LE(*frugal.movingFrames.rbegin(), *full.movingFrames.rbegin() + 60);
        EXPECT_EQ(frugal.analysed < full.analysed - 100, keyframeEvery == 30) << frugal.analysed;
    }
}

TEST(RoughDecoding, FindsMotionAndNeverReachesASnapshot) {
    const QTemporaryDir folder;
    const QString file = folder.filePath("large.ts");
    ASSERT_EQ(runTool("ffmpeg",
                      "-f lavfi -i testsrc2=s=1280x720:r=15:d=1.4 -c:v libx264 -preset superfast -bf 0 -crf 35 FILE",
                      file),
              "");
    const auto lastPicture = [&](int askedFromFrame) {
        CameraOutlet outlet(CameraOutlet::Role::Watched, std::make_shared<DecodeSlots>(1));
        DecodeLoop loop(outlet);
        const auto input = openVideoFile(file);
        Demuxer demuxer(*input);
        for (int frame = 0; const auto packet = demuxer.next(); ++frame) {
            outlet.demand.framesAskedFor = frame >= askedFromFrame ? 1 : 0;
            loop.handle(*packet, false);
        }
        EXPECT_EQ(outlet.counts.analysed, 21);
        EXPECT_NE(outlet.latest.motion.load(), TimePoint());
        return Renderer().render(*outlet.screen.frame(), {1280, 720});
    };
    EXPECT_TRUE(lastPicture(20) == lastPicture(0));
}

TEST(RoughDecoding, RaisesNoEventInAStillSceneThatIsCompressedHard) {
    const QTemporaryDir folder;
    const QString scene = "mandelbrot=s=640x360:r=15,trim=end_frame=1,loop=-1:1,setpts=N/15/TB,"
                          "eq=brightness=0.01*t:eval=frame,noise=alls=12:allf=t";
    for (const QString rate : {"100k", "500k"}) {
        const QString file = folder.filePath(rate + ".ts");
        ASSERT_EQ(
            runTool("ffmpeg",
                    "-f lavfi -i " + scene + " -t 12 -c:v libx264 -preset veryfast -bf 0 -g 150 -b:v " + rate + " FILE",
                    file),
            "");
        const Watch rough = watch(file, false);
        EXPECT_GT(rough.analysed, 150) << qPrintable(rate);
        EXPECT_EQ(rough.reportedAtFrame, std::nullopt) << qPrintable(rate);
    }
}

TEST(Batches, HoldUnseenFramesForAQuarterOfASecondAndLoseNone) {
    const QTemporaryDir folder;
    const QString file = folder.filePath("busy.ts");
    ASSERT_EQ(runTool("ffmpeg", "-f lavfi -i testsrc2=s=320x180:r=10:d=1 -c:v libx264 -bf 0 -g 5 FILE", file), "");
    CameraOutlet outlet(CameraOutlet::Role::Watched, std::make_shared<DecodeSlots>(1));
    DecodeLoop loop(outlet);
    const auto input = openVideoFile(file);
    Demuxer demuxer(*input);

    std::vector<qint64> analysed;
    for (int frame = 0; auto packet = demuxer.next(); ++frame) {
        packet->arrival = TimePoint(frame * 100ms);
        EXPECT_TRUE(loop.handle(*packet, false));
        analysed.push_back(outlet.counts.analysed);
    }
    EXPECT_EQ(analysed, (std::vector<qint64>{1, 1, 1, 4, 4, 6, 6, 6, 9, 9})); // The sixth is a keyframe.
    EXPECT_TRUE(loop.batching());
    loop.finishBatch();
    EXPECT_EQ(outlet.counts.analysed, 10);
    EXPECT_FALSE(loop.batching());
}

INSTANTIATE_TEST_SUITE_P(
    Streams, DecodingLess,
    testing::Values(std::tuple("", "-crf 26", true), std::tuple("", "-qp 40", true),
                    std::tuple("", "-b:v 500k -minrate 500k -maxrate 500k -bufsize 500k -nal-hrd cbr -qmin 20", true),
                    std::tuple(",noise=alls=8:allf=t",
                               "-b:v 500k -minrate 500k -maxrate 500k -bufsize 500k -nal-hrd cbr", false)));

} // namespace
} // namespace watchpost::test
