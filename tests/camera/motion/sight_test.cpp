// Blindness, on made-up pictures and times.
#include "camera/motion/sight.h"

#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

namespace watchpost::test {
namespace {

cv::Mat yardOf(int seed) {
    cv::RNG random(seed);
    cv::Mat yard(120, 160, CV_8U, 110);
    for (int thing = 0; thing < 25; ++thing)
        cv::rectangle(
            yard,
            cv::Rect(random.uniform(0, 150), random.uniform(0, 110), random.uniform(5, 45), random.uniform(5, 45)),
            random.uniform(20, 230), cv::FILLED);
    return yard;
}

class Seeing : public testing::Test {
protected:
    using Kind = Blindness::Kind;

    Seeing() { show(yard, 20); }

    /// A keyframe each second, with a sensor's noise unless it is frozen.
    std::optional<Kind> show(const cv::Mat& picture, int seconds, bool frozen = false) {
        for (; seconds > 0; --seconds) {
            cv::Mat noise(picture.size(), CV_8U);
            random.fill(noise, cv::RNG::UNIFORM, 0, frozen ? 1 : 4);
            time += 1s;
            const cv::Mat frame = picture + noise;
            sight.look(frame, time, frame);
            secondsInTrouble += sight.blindness() && sight.blindness()->isTrouble() ? 1 : 0;
        }
        return sight.blindness() ? std::optional(sight.blindness()->kind) : std::nullopt;
    }

    const cv::Mat yard = yardOf(1);
    const cv::Mat black = yard * 0;
    cv::RNG random{7};
    TimePoint time{1h};
    Sight sight;
    int secondsInTrouble = 0;
};

TEST_F(Seeing, ACoverIsDatedFromWhenItBeganAndEndsWhenItIsTakenOff) {
    const TimePoint covered = time + 1s;
    EXPECT_EQ(show(black, 10), Kind::Dark);
    EXPECT_EQ(sight.blindness()->during.from, covered);
    EXPECT_EQ(show(black, 300), Kind::Dark) << "it never becomes the usual view";
    EXPECT_EQ(show(yard, 5), std::nullopt);
    EXPECT_EQ(show(black + 200, 10), Kind::Covered);
}

TEST_F(Seeing, ACamerasOwnClockInACoveredPictureIsNoSight) {
    cv::Mat withClock = black.clone();
    cv::putText(withClock, "12:00:00", {2, 10}, cv::FONT_HERSHEY_PLAIN, 0.7, 255);
    EXPECT_EQ(show(withClock, 10), Kind::Dark);
}

TEST_F(Seeing, ANewCameraThatIsBlackIsToldOfUnlessItShowsATrace) {
    sight = Sight();
    EXPECT_EQ(show(black, 10, true), Kind::Dark);
    sight = Sight();
    EXPECT_EQ(show(yard / 40, 10), Kind::Dusk);
}

TEST_F(Seeing, BlurIsBlindness) {
    cv::Mat blurred;
    cv::GaussianBlur(yard, blurred, {}, 4);
    EXPECT_EQ(show(blurred, 10), Kind::Blurred);
}

TEST_F(Seeing, ACameraThatIsTurnedIsToldOfOnceUnlessWeHaveSteeredIt) {
    EXPECT_EQ(show(yardOf(2), 17), Kind::Turned);
    EXPECT_EQ(show(yardOf(2), 33), std::nullopt);
    EXPECT_EQ(show(yard, 20), std::nullopt);
    EXPECT_EQ(show(yardOf(2), 20), std::nullopt);
    sight.expectNewView();
    EXPECT_EQ(show(yardOf(3), 20), std::nullopt);
}

TEST_F(Seeing, APatrolWithShortStopsIsNeverToldOfAndOneWithLongStopsOnlyOnce) {
    for (int stop = 0; stop < 12; ++stop)
        show(yardOf(1 + (stop % 4)), 15);
    EXPECT_EQ(secondsInTrouble, 0);
    EXPECT_EQ(show(yardOf(2), 20), Kind::Turned) << "a view that was only passed is not usual for good";
    for (int stop = 0; stop < 4; ++stop)
        show(yardOf(1 + ((stop + 2) % 4)), 30);
    secondsInTrouble = 0;
    for (int stop = 0; stop < 8; ++stop)
        show(yardOf(1 + (stop % 4)), 30);
    EXPECT_EQ(secondsInTrouble, 0);
}

TEST_F(Seeing, AFloodlightInAnUnlitYardIsNoTurn) {
    for (const int dimming : {6, 30}) {
        sight = Sight();
        for (int visit = 0; visit < 2; ++visit) {
            show(yardOf(5) / dimming, 30);
            show(yard, 30);
        }
        EXPECT_EQ(secondsInTrouble, 0) << dimming;
    }
}

TEST_F(Seeing, ALightThatGoesOutAndLeavesATraceOfTheRoomWakesNobody) {
    show(yard / 40, 60);
    EXPECT_EQ(secondsInTrouble, 0);
}

TEST_F(Seeing, ARoomThatGoesWhollyBlackIsToldOfOnlyUntilItHasComeThroughTwoNights) {
    for (const int seconds : {700, 700, 3700, 3700}) {
        EXPECT_EQ(show(black, seconds), Kind::Dark);
        EXPECT_EQ(show(yard, 10), std::nullopt);
    }
    EXPECT_EQ(show(black, 20), Kind::Dusk);
    EXPECT_EQ(show(black + 200, 15), Kind::Covered);
}

TEST_F(Seeing, ATurnBehindAHandIsToldOfHoweverLongTheHandStays) {
    show(black, 2);
    EXPECT_EQ(show(yardOf(2), 17), Kind::Turned);
    EXPECT_EQ(show(yardOf(2), 60), std::nullopt);
    EXPECT_EQ(show(black, 20), Kind::Dark);
    EXPECT_EQ(show(yardOf(3), 10), Kind::Turned);
    EXPECT_EQ(show(yardOf(3), 60), std::nullopt);
    EXPECT_EQ(show(black, 20), Kind::Dark);
}

TEST_F(Seeing, SomebodyWhoStepsBeforeATurnedCameraDoesNotPutOffItsAlarm) {
    cv::Mat withVisitor = yardOf(2);
    yardOf(5).colRange(0, 85).copyTo(withVisitor.colRange(0, 85));
    show(yardOf(2), 9);
    EXPECT_EQ(show(withVisitor, 8), Kind::Turned);
}

TEST_F(Seeing, ABagThatShinesInTheInfraredIsACoverAlsoAfterARestart) {
    cv::Mat bag;
    cv::resize(cv::Mat(cv::Matx<uchar, 2, 2>(230, 160, 150, 60)), bag, yard.size(), 0, 0, cv::INTER_CUBIC);
    show(yard / 4, 120);
    EXPECT_EQ(show(bag, 19), Kind::Covered);
    const UsualSight stored = std::exchange(sight, {}).usual();
    show(bag, 2);
    sight.remember(stored);
    EXPECT_EQ(show(bag, 19), Kind::Covered);
}

TEST_F(Seeing, ACloudOverACameraWithoutNoiseIsNoNoise) {
    sight = {};
    show(yard, 30, true);
    for (int level = 1; level <= 10; ++level)
        show(yard + level, 1, true);
    EXPECT_EQ(show(yard + 10, 40, true), Kind::Unchanging);
}

TEST_F(Seeing, WhatTheOwnerCallsNormalIsNoTroubleAgainAlsoAfterARestartUntilItIsForgotten) {
    cv::Mat blurred;
    cv::GaussianBlur(yard, blurred, {}, 4);
    for (const auto& [picture, frozen] :
         {std::pair{black, false}, {blurred, false}, {yardOf(2), false}, {yard, true}}) {
        const auto isTrouble = [&, &shown = picture, &isFrozen = frozen] {
            show(yard, 20);
            show(shown, 20, isFrozen);
            return sight.blindness() && sight.blindness()->isTrouble();
        };
        ASSERT_TRUE(isTrouble());
        sight.acceptAsUsual();
        EXPECT_FALSE(sight.blindness() && sight.blindness()->isTrouble());
        const UsualSight stored = sight.usual();
        sight = Sight();
        sight.remember(stored);
        EXPECT_FALSE(isTrouble());
        sight.forgetUsual();
        EXPECT_TRUE(isTrouble());
        sight = Sight();
    }
}

TEST_F(Seeing, ACameraWithoutNoiseIsNotKnownToBeFrozenEvenAfterAVisitor) {
    sight = Sight();
    EXPECT_EQ(show(yard, 30, true), Kind::Unchanging);
    for (int step = 0; step < 10; ++step) {
        cv::Mat withVisitor = yard.clone();
        withVisitor(cv::Rect(12 * step, 40, 12, 40)) = 0;
        show(withVisitor, 1);
    }
    show(yard, 200, true);
    EXPECT_EQ(secondsInTrouble, 0);
    show(yard, 200);
    EXPECT_EQ(show(yard, 15, true), Kind::Frozen) << "at night it has noise, with nothing moving";
}

TEST_F(Seeing, ALampInfraredAndAPasserByAreNoBlindness) {
    EXPECT_EQ(show(yard * 0.25, 15), std::nullopt);
    EXPECT_EQ(show(255 - yard, 15), std::nullopt);
    EXPECT_EQ(show(black + 60, 6), std::nullopt);
    EXPECT_EQ(show(yard, 10), std::nullopt);
}

TEST_F(Seeing, ASlowDuskIsDarknessOfAnotherKind) {
    for (int step = 100; step >= 0; --step)
        ASSERT_EQ(show(yard * (step / 100.0), 3).value_or(Kind::Dusk), Kind::Dusk) << step;
    EXPECT_EQ(show(black, 20), Kind::Dusk);
}

TEST_F(Seeing, ARepeatedPictureIsFrozenAfterTenSecondsUnlessThatIsTheCamerasRhythm) {
    EXPECT_EQ(show(yard, 10, true), std::nullopt);
    EXPECT_EQ(show(yard, 1, true), Kind::Frozen);
    EXPECT_EQ(show(yard + 10, 1, true), std::nullopt);
    for (int minute = 2; minute < 5; ++minute)
        show(yard + (10 * minute), 60, true);
    EXPECT_EQ(show(yard, 60, true), std::nullopt);
    EXPECT_EQ(show(yard, 120, true), Kind::Unchanging);
}

TEST_F(Seeing, AClockThatRunsOnHidesAFrozenPictureOnlyIfTheCameraNeverHadNoise) {
    const auto showWithClock = [this](int seconds, bool frozen) {
        std::optional<Kind> kind;
        for (int second = 0; second < seconds; ++second) {
            cv::Mat picture = yard.clone();
            cv::putText(picture, "12:00:" + std::to_string(second), {2, 10}, cv::FONT_HERSHEY_PLAIN, 0.7, 255);
            kind = show(picture, 1, frozen);
        }
        return kind;
    };
    EXPECT_EQ(showWithClock(30, false), std::nullopt);
    EXPECT_EQ(showWithClock(11, true), Kind::Frozen);
    sight = Sight();
    EXPECT_EQ(showWithClock(60, true), std::nullopt);
}

TEST_F(Seeing, AShakeAndALaterPasserByDoNotAddUp) {
    cv::Mat blurred;
    cv::GaussianBlur(yard, blurred, {}, 4);
    cv::Mat shifted = yard.clone();
    yard.colRange(5, yard.cols).copyTo(shifted.colRange(0, yard.cols - 5));
    show(blurred, 2);
    show(shifted, 3);
    EXPECT_EQ(show(black + 60, 6), std::nullopt);
}

TEST_F(Seeing, BareGroundIsNotBlurredOnceTheTrafficHasGone) {
    sight = Sight();
    cv::Mat ground;
    cv::GaussianBlur(yard, ground, {}, 4);
    for (int car = 0; car < 10; ++car) {
        show(ground, 3);
        cv::Mat withCar = ground.clone();
        for (int stripe = 0; stripe < ground.cols / 4; stripe += 4)
            withCar.colRange(stripe, stripe + 2) += 60;
        show(withCar, 1);
    }
    EXPECT_EQ(show(ground, 15), std::nullopt);
}

} // namespace
} // namespace watchpost::test
