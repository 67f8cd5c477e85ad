// A camera that sends few frames while nothing moves, and one that only stumbles.
#include "camera/media/frame_rhythm.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class IdleRate : public testing::Test {
protected:
    void send(int frames, Duration pause) {
        for (int frame = 0; frame < frames; ++frame) {
            time += pause;
            rhythm.noteFrame(time, time);
        }
    }

    FrameRhythm rhythm;
    TimePoint time{1h};
};

TEST_F(IdleRate, OnceSeenIsWaitedForAfterABusyTime) {
    send(100, 66ms);
    send(1, 3s);
    send(100, 66ms);
    EXPECT_EQ(rhythm.patience(2s, 10s), 2s) << "one pause is a stall";
    EXPECT_TRUE(rhythm.isHole(3s));
    send(5, 3s);
    send(1000, 66ms);
    EXPECT_GT(rhythm.patience(2s, 10s), 3s);
    EXPECT_EQ(rhythm.patienceWhileBusy(2s), 2s) << "or its events would end late";
    EXPECT_FALSE(rhythm.isHole(3s));
    EXPECT_TRUE(rhythm.isHole(5s));
}

TEST_F(IdleRate, OfANightOutlastsABusyDayAndANewConnection) {
    send(8 * 1200, 3s);
    rhythm.breakOff();
    send(10 * 36'000, 100ms);
    EXPECT_EQ(rhythm.patience(2s, 10s), 4500ms);
}

TEST_F(IdleRate, IsLearntFromThePauseThatCostAConnectionAndTwoMore) {
    send(100, 66ms);
    rhythm.noteGivenUp();
    rhythm.breakOff();
    send(2, 1ms);
    send(2, 3s);
    send(60, 66ms);
    EXPECT_GT(rhythm.patience(2s, 10s), 3s);
}

TEST_F(IdleRate, IsNotLearntFromTwoOutagesInARow) {
    for (const Duration pause : {0ms, 100ms, 9000ms, 11'000ms, 100ms, 100ms, 100ms, 100ms, 100ms})
        send(1, pause);
    EXPECT_TRUE(rhythm.isHole(11s));
    EXPECT_TRUE(rhythm.isHole(3s));
    EXPECT_EQ(rhythm.patience(2s, 10s), 2s);
}

TEST_F(IdleRate, ThatThreeStumblesHaveTaughtLapses) {
    send(4, 8s);
    send(300, 100ms);
    EXPECT_EQ(rhythm.patience(2s, 10s), 2s);
    EXPECT_TRUE(rhythm.isHole(6s));
}

TEST_F(IdleRate, KeepsAPictureLiveOnlyWhileTheCameraIsIdle) {
    send(100, 3s);
    EXPECT_GT(rhythm.freshFor(2s), 3s);
    send(10, 66ms);
    EXPECT_EQ(rhythm.freshFor(2s), 2s);
    send(1, 3s);
    EXPECT_GT(rhythm.freshFor(2s), 3s);
}

} // namespace
} // namespace watchpost::test
