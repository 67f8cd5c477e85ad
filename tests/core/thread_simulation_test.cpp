#include "core/thread_simulation.h"

#include "core/finally.h"
#include "core/gather.h"
#include "core/thread.h"
#include "core/thread_condition.h"
#include "core/timeout.h"

#include <gmock/gmock.h>

namespace watchpost {
namespace {

TEST(SimulatedThreads, TakeTurnsInTheOrderOfTheVirtualClock) {
    ThreadSimulation simulation;
    const TimePoint start = now();
    std::string order;
    const auto ticking = [&](char name, Duration every) {
        return spawn("ticking", onThread("ticks", [&order, name, every](const std::stop_token& stop) {
                         for (int tick = 0; tick < 3 && pauseUntil(now() + every, stop); ++tick)
                             order += name;
                     }));
    };
    simulation.run(gatherResults(std::vector{ticking('a', 2h), ticking('b', 3h)}));
    EXPECT_EQ(order, "abaabb");
    EXPECT_EQ(now() - start, 9h);
}

TEST(SimulatedThreads, WakeEachOtherAndAreStoppedByADeadline) {
    ThreadSimulation simulation;
    const TimePoint start = now();
    std::mutex mutex;
    ThreadCondition changed;
    bool isReady = false;
    TimePoint wokenAt;
    const auto waiter = [&](const std::stop_token& stop) {
        std::unique_lock lock(mutex);
        changed.wait(lock, stop, [&] { return isReady; });
        wokenAt = now();
        changed.wait(lock, stop, [] { return false; });
    };
    const Task<> waiting = spawn("waiting", waitFor("patience", 1h, onThread("waiter", waiter)));
    simulation.advance(1min);
    isReady = true;
    changed.notifyAll();
    simulation.advance(2h);
    EXPECT_EQ(wokenAt - start, 1min);
    EXPECT_TRUE(waiting.result().errorAs<TimeoutError>());
    EXPECT_THAT(Runtime::current().abandonedThreads(), testing::IsEmpty());
}

TEST(SimulatedThreads, DoNotLetTheRuntimesThreadBlock) {
    const ThreadSimulation simulation;
    EXPECT_THROW(pauseUntil(now() + 1s, {}), Misuse);
}

} // namespace
} // namespace watchpost
