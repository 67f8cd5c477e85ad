#include "camera/media/screen.h"

#include <gtest/gtest.h>

extern "C" {
#include <libavutil/frame.h>
}

namespace watchpost::test {
namespace {

TEST(Screens, AFrameFromBeforeTheClearingDoesNotComeBack) {
    const FramePtr frame(av_frame_alloc(), [](AVFrame* own) { av_frame_free(&own); });
    Screen screen;
    const TimePoint before = now();
    screen.clear();
    screen.keep(frame, before);
    EXPECT_EQ(screen.frame(), nullptr);
    screen.keep(frame, now() + 1ms);
    EXPECT_EQ(screen.frame(), frame);
}

} // namespace
} // namespace watchpost::test
