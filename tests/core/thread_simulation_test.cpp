#include "core/thread_simulation.h"

#include "core/finally.h"
#include "core/gather.h"
#include "core/thread.h"
#include "core/thread_condition.h"
#include "core/thread_mutex.h"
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

TEST(SimulatedThreads, WaitForAMutexThatIsHeldAcrossAPause) {
    ThreadSimulation simulation;
    const TimePoint start = now();
    ThreadMutex mutex;
    const auto holding = [&] {
        return spawn("holding", onThread("holds", [&mutex](const std::stop_token& stop) {
                         const std::scoped_lock lock(mutex);
                         pauseUntil(now() + 1h, stop);
                     }));
    };
    simulation.run(gatherResults(std::vector{holding(), holding(), holding()}));
    EXPECT_EQ(now() - start, 3h);
}

TEST(SimulatedThreads, EachKeepTheExceptionThatTheyAreHandling) {
    ThreadSimulation simulation;
    const auto rethrowing = [](const char* text, Duration after) {
        return spawn("rethrowing", onThread("rethrows", [=](const std::stop_token& stop) {
                         try {
                             throw std::runtime_error(text);
                         } catch (...) {
                             pauseUntil(now() + after, stop);
                             throw;
                         }
                     }));
    };
    const auto endings = simulation.run(gatherResults(std::vector{rethrowing("first", 1s), rethrowing("second", 2s)}));
    EXPECT_EQ(describe(endings[0].error()), "first");
    EXPECT_EQ(describe(endings[1].error()), "second");
}

TEST(SimulatedThreads, DoNotLetTheRuntimesThreadBlock) {
    const ThreadSimulation simulation;
    EXPECT_THROW(pauseUntil(now() + 1s, {}), Misuse);
}

} // namespace
} // namespace watchpost
