// Pictures with no timestamps, on a pretend network.
#include "camera/source/picture_dater.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

constexpr Duration pause = 100ms;

class PictureDaterTest : public ::testing::Test {
protected:
    PictureDaterTest() {
        for (int count = 0; count < 10; ++count)
            arriveAfter(pause);
    }

    void arriveAfter(Duration gap) {
        time += gap;
        Packet picture = Packet::ofPicture(track, "picture");
        picture.arrival = time;
        dater.take(picture, {.firstByte = time});
    }

    void findNoneFor(Duration span) {
        for (const TimePoint end = time + span; time < end;)
            dater.noteNoneWaiting(time += pause);
    }

    TimePoint time{1h};
    std::shared_ptr<const Track> track = Track::of(Track::Picture::Jpeg);
    std::vector<TimePoint> captured;
    PictureDater dater{[this](const Packet& picture) { captured.push_back(picture.captured()); }};
};

TEST_F(PictureDaterTest, PassesASteadyStreamOnAtOnce) {
    ASSERT_EQ(captured.size(), 10);
    EXPECT_EQ(captured.back(), time);
}

TEST_F(PictureDaterTest, SpreadsABurstOverTheStallThatHeldItUp) {
    const TimePoint stalledAt = time;
    findNoneFor(2s);
    for (int count = 0; count < 20; ++count)
        arriveAfter(1ms);
    findNoneFor(pause);
    ASSERT_EQ(captured.size(), 30);
    for (int index = 0; index < 20; ++index)
        EXPECT_LT(std::chrono::abs(captured[10 + index] - (stalledAt + (index + 1) * pause)), pause) << index;
}

TEST_F(PictureDaterTest, DatesALonePictureAfterASilenceByItsArrival) {
    findNoneFor(2s);
    arriveAfter(1ms);
    const TimePoint arrival = time;
    findNoneFor(pause);
    ASSERT_EQ(captured.size(), 11);
    EXPECT_EQ(captured.back(), arrival);
}

} // namespace
} // namespace watchpost::test
