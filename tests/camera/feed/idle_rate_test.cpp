// A camera that sends few frames while nothing moves.
#include "camera/feed/cadence.h"
#include "camera/media/frame_rhythm.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

TEST(IdleRate, OnceSeenIsWaitedForAfterAnyBusyTime) {
    Cadence cadence;
    FrameRhythm rhythm;
    TimePoint time(1h);
    const auto send = [&](int frames, Duration pause) {
        for (int frame = 0; frame < frames; ++frame) {
            cadence.frame(time += pause);
            rhythm.note(pause);
        }
    };
    cadence.connected();
    send(100, 66ms);
    send(1, 3s);
    send(100, 66ms);
    EXPECT_EQ(cadence.patience(2s, 10s), 2s) << "one pause is a stall";
    EXPECT_TRUE(rhythm.isHole(3s));
    send(3, 3s);
    send(1000, 66ms);
    EXPECT_GT(cadence.patience(2s, 10s), 3s);
    EXPECT_EQ(cadence.patienceWhileBusy(2s), 2s) << "or its events would end late";
    EXPECT_FALSE(rhythm.isHole(3s));
    EXPECT_TRUE(rhythm.isHole(5s));
}

TEST(IdleRate, IsNotLearntFromTwoOutagesInARow) {
    FrameRhythm rhythm;
    for (const Duration pause : {100ms, 9000ms, 11'000ms, 100ms, 100ms, 100ms, 100ms, 100ms})
        rhythm.note(pause);
    EXPECT_TRUE(rhythm.isHole(11s));
    EXPECT_TRUE(rhythm.isHole(3s));
}

} // namespace
} // namespace watchpost::test
