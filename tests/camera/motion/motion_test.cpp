// Painted scenes: what must raise an event, and what must not.
#include "camera/motion/detector.h"
#include "camera/motion/patches.h"

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

namespace watchpost::test {
namespace {

using Change = std::function<void(cv::Mat& picture, int frame)>;

cv::Mat texture(int seed) {
    cv::Mat coarse(12, 20, CV_32F);
    cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 40, 200);
    cv::Mat picture;
    cv::resize(coarse, picture, {160, 90}, 0, 0, cv::INTER_NEAREST);
    return picture;
}

int framesWithAnEvent(const Change& change, const MotionSettings& settings = {}, double noise = 2) {
    MotionDetector detector(settings);
    cv::RNG random(1);
    int count = 0;
    for (int frame = 0; frame < 150; ++frame) {
        cv::Mat picture = texture(1);
        change(picture, frame);
        cv::Mat grain(picture.size(), CV_32F);
        random.fill(grain, cv::RNG::NORMAL, 0, noise);
        cv::Mat(picture + grain).convertTo(picture, CV_8U);
        count += detector.analyse(picture).confirmed ? 1 : 0;
    }
    return count;
}

void walker(cv::Mat& picture, int frame) { cv::rectangle(picture, cv::Rect(frame, 60, 4, 9), 250, cv::FILLED); }

void clock(cv::Mat& picture, int frame) {
    cv::putText(picture, std::to_string(frame * 37), {4, 14}, cv::FONT_HERSHEY_PLAIN, 1, 255);
}

TEST(Motion, ASmallFigureRaisesAnEvent) { EXPECT_GT(framesWithAnEvent(walker), 120); }

TEST(Motion, AFigureIsFoundWhileTheExposureDrifts) {
    EXPECT_GT(framesWithAnEvent([](cv::Mat& picture, int frame) {
                  walker(picture, frame);
                  picture *= 1 - (frame * 0.002);
              }),
              100);
}

TEST(Motion, SensorNoiseRaisesNone) {
    for (const double noise : {2.0, 6.0, 15.0})
        EXPECT_EQ(framesWithAnEvent([](cv::Mat&, int) {}, {}, noise), 0) << noise;
}

TEST(Motion, KeyframePulsesRaiseNone) {
    EXPECT_EQ(framesWithAnEvent([](cv::Mat& picture, int frame) {
                  cv::GaussianBlur(picture, picture, {3, 3}, 0.1 + (frame % 15 * 0.04));
              }),
              0);
    EXPECT_EQ(framesWithAnEvent([](cv::Mat& picture, int frame) { picture += frame % 10 == 0 ? 12 : 0; }), 0);
}

TEST(Motion, ALightSwitchRaisesNone) {
    EXPECT_EQ(framesWithAnEvent([](cv::Mat& picture, int frame) { picture *= frame / 40 % 2 == 0 ? 0.3 : 1.6; }), 0);
    EXPECT_EQ(framesWithAnEvent(
                  [](cv::Mat& picture, int frame) { picture(cv::Rect(10, 10, 50, 40)) += frame > 40 ? 60 : 0; }),
              0)
        << "a lamp";
}

TEST(Motion, AnInfraredSwitchAndItsSettlingRaiseNone) {
    EXPECT_EQ(framesWithAnEvent([](cv::Mat& picture, int frame) {
                  if (frame > 50)
                      picture = texture(2) * (1 + (0.8 * std::exp((50 - frame) / 6.0)));
              }),
              0);
}

TEST(Motion, SlowExposureDriftRaisesNone) {
    EXPECT_EQ(framesWithAnEvent(
                  [](cv::Mat& picture, int frame) { picture = (picture * (0.5 + (frame * 0.008))) + (frame * 0.1); }),
              0);
}

TEST(Motion, PatchesAreWhatOpenCvFindsInTheDilatedMask) {
    cv::RNG random(1);
    PatchFinder finder;
    for (int round = 0; round < 50; ++round) {
        cv::Mat mask = cv::Mat::zeros(23, 37, CV_8U);
        for (int mark = 0; mark < round; ++mark)
            mask.at<uchar>(random.uniform(0, mask.rows), random.uniform(0, mask.cols)) = 1;
        cv::Mat dilated;
        cv::Mat labels;
        cv::Mat bounds;
        cv::Mat centres;
        cv::dilate(mask, dilated, {});
        const int count = cv::connectedComponentsWithStats(dilated, labels, bounds, centres);
        std::vector<cv::Rect> expected;
        for (int label = 1; label < count; ++label)
            expected.emplace_back(bounds.at<int>(label, cv::CC_STAT_LEFT), bounds.at<int>(label, cv::CC_STAT_TOP),
                                  bounds.at<int>(label, cv::CC_STAT_WIDTH), bounds.at<int>(label, cv::CC_STAT_HEIGHT));
        EXPECT_TRUE(std::ranges::is_permutation(finder.find(mask), expected)) << "round " << round;
    }
}

TEST(Motion, AMaskedClockRaisesNone) {
    EXPECT_GT(framesWithAnEvent(clock), 0);
    EXPECT_EQ(framesWithAnEvent(clock, {.masks = {QRectF(0, 0, 0.4, 0.25)}}), 0);
}

TEST(Motion, ZonesAndSensitivityDecideWhatCounts) {
    EXPECT_EQ(framesWithAnEvent(walker, {.zones = {QRectF(0, 0, 1, 0.5)}}), 0);
    EXPECT_GT(framesWithAnEvent(walker, {.zones = {QRectF(0, 0.5, 1, 0.5)}}), 0);
    const auto faint = [](cv::Mat& picture, int frame) { picture(cv::Rect(frame, 60, 6, 12)) += 14; };
    EXPECT_EQ(framesWithAnEvent(faint, {.sensitivity = 20}, 1), 0);
    EXPECT_GT(framesWithAnEvent(faint, {.sensitivity = 90}, 1), 0);
    EXPECT_EQ(framesWithAnEvent(walker, {.sensitivity = 0}), 0);
}

} // namespace
} // namespace watchpost::test
