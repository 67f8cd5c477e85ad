// Runs the C++ of docs/runtime.md, which the build copies out of that page.
#include "tests/core/fixture.h"

namespace watchpost::test {
namespace {

/// What the page's examples call. Each step takes as long as the test says.
struct Camera {
    Async<int> read() const { return valueAfter(delay, picture); }
    Async<> watch() const { return nap(1h); }
    Async<> close() {
        co_await sleep(100ms);
        closed = true;
    }
    Duration delay = 0s;
    int picture = 0;
    bool closed = false;
};

Async<int> sizeOf(int megabytes) { return valueAfter(1min, megabytes); }
Async<> send(int /*file*/) { return nap(1h); }
Async<> finishClip(int /*clip*/) { return nap(500ms); }

#include "runtime_examples.inc"

using Example = OnVirtualClock;

TEST_F(Example, CleanupOnCancel) {
    Camera camera;
    EXPECT_EQ(ending(cancelledAfter(1s, watchThenClose(camera))), "cancelled@1100");
    EXPECT_TRUE(camera.closed);
}

TEST_F(Example, WaitFor) {
    Camera quick{1s, 5};
    Camera slow{9s};
    EXPECT_EQ(simulation.run(grab(quick)), 5);
    EXPECT_EQ(endingOfBody(grab(slow)), "timeout grab@3000");
}

TEST_F(Example, ANestedTimeoutWithALocalFallback) {
    Camera silent{1h};
    Camera sub{1s, 7};
    EXPECT_EQ(simulation.run(bestPicture(silent, sub)), 7);
    EXPECT_EQ(endingOfBody(bestPicture(silent, silent)), "timeout picture@8000");
}

TEST_F(Example, ADeadlineSetLate) { EXPECT_EQ(endingOfBody(upload(20)), "timeout upload@80000"); }

TEST_F(Example, ADeadlineForAGroup) {
    std::vector<Camera> cameras{{1s, 1}, {2s, 2}};
    EXPECT_THAT(simulation.run(readAll(cameras)), ElementsAre(1, 2));
    cameras[1].delay = 1h;
    EXPECT_EQ(endingOfBody(readAll(cameras)), "timeout snapshot all@7000");
    EXPECT_TRUE(simulation.runtime().tasks().empty());
}

TEST_F(Example, Shield) {
    EXPECT_EQ(ending(cancelledAfter(100ms, closeRecording(1))), "cancelled@100");
    simulation.finish();
    EXPECT_EQ(simulation.elapsed(), 500ms);
}

TEST_F(Example, Shutdown) {
    Camera camera;
    spawn("camera", watchThenClose(camera));
    simulation.advance(1s);
    EXPECT_TRUE(simulation.run(stopEverything()));
    EXPECT_TRUE(camera.closed);
}

} // namespace
} // namespace watchpost::test
