// What tasks and threads share: permits, a channel between them, and a pool.
#include "tests/core/fixture.h"
#include "tests/support/run_on_loop.h"

#include <set>
#include <thread>

namespace watchpost::test {
namespace {

class Permits : public OnVirtualClock {
protected:
    Async<> hold(std::string name, Duration span) {
        const Semaphore::Permit permit = co_await semaphore.acquire();
        co_await note(std::move(name), span);
    }
    Semaphore semaphore{"a permit", 2};
};

TEST_F(Permits, GoToAFewAtOnceInTheOrderOfAsking) {
    for (const char* name : {"a", "b", "c", "d", "e"})
        spawn(name, hold(name, 1s));
    simulation.finish();
    EXPECT_THAT(notes, ElementsAre("a@1000", "b@1000", "c@2000", "d@2000", "e@3000"));
    EXPECT_EQ(semaphore.available(), 2U);
}

TEST_F(Permits, ACancelInTheTickThatFreesOneLosesNone) {
    auto first = simulation.run(semaphore.acquire());
    const auto second = simulation.run(semaphore.acquire());
    const Task<> unlucky = spawn("unlucky", hold("unlucky", 1s));
    const Task<> next = spawn("next", hold("next", 1s));
    simulation.advance(1s);
    first.reset();
    unlucky.cancel();
    EXPECT_EQ(ending(next), "ok@2000");
    EXPECT_THAT(notes, ElementsAre("next@2000"));
    EXPECT_EQ(semaphore.available(), 1U);
}

TEST_F(Permits, ACancelledHolderGivesItsBack) {
    EXPECT_EQ(ending(cancelledAfter(1s, hold("holder", 1h))), "cancelled@1000");
    EXPECT_EQ(semaphore.available(), 2U);
}

using FromAThread = OnVirtualClock;

TEST_F(FromAThread, ItemsAreBoundedAndComeBeforeTheError) {
    ThreadChannel<int> channel("numbers", 2);
    std::jthread([out = channel.sender()] {
        out.closeAfter([&] {
            EXPECT_TRUE(out.trySend(1) && out.trySend(2));
            EXPECT_FALSE(out.trySend(3));
            throw std::runtime_error("broken");
        });
    }).join();
    EXPECT_EQ(simulation.run(channel.receive()), 1);
    EXPECT_EQ(channel.tryReceive(), 2);
    EXPECT_EQ(endingOfBody(channel.receive()), "broken@0");
}

TEST_F(FromAThread, ACancelInTheSameTickLosesNoItem) {
    ThreadChannel<int> channel("numbers", 2);
    const auto receiver = spawn("receiver", channel.receive());
    simulation.advance(1s);
    channel.sender().trySend(7);
    receiver.cancel();
    EXPECT_EQ(ending(receiver), "cancelled@1000");
    channel.sender().close();
    EXPECT_EQ(simulation.run(channel.receive()), 7);
    EXPECT_EQ(simulation.run(channel.receive()), std::nullopt);
}

TEST_F(FromAThread, ASenderOutlivesItsChannel) {
    const auto sender = ThreadChannel<int>("gone", 1).sender();
    EXPECT_FALSE(sender.trySend(1));
}

class RealThreads : public testing::Test {
protected:
    Runtime runtime;
};

TEST_F(RealThreads, AChannelCarriesEveryItemInOrder) {
    constexpr int count = 5000;
    ThreadChannel<int> channel("numbers", 8);
    const std::jthread sender([out = channel.sender()] {
        for (int next = 0; next < count; std::this_thread::yield())
            next += out.trySend(next) ? 1 : 0;
        out.close();
    });
    EXPECT_EQ(runOnLoop([&]() -> Async<int> {
                  int expected = 0;
                  while (co_await channel.receive() == expected)
                      ++expected;
                  co_return expected;
              }),
              count);
}

TEST_F(RealThreads, APoolRunsManyCallsOnItsFewThreads) {
    ThreadPool pool(3, 1min);
    const auto threads = runOnLoop([&] {
        std::vector<Task<std::thread::id>> calls;
        calls.reserve(40);
        for (int i = 0; i < 40; ++i)
            calls.push_back(spawn("call", pool.run("nap", [] {
                std::this_thread::sleep_for(1ms);
                return std::this_thread::get_id();
            })));
        return gather(calls);
    });
    EXPECT_LE(std::set(threads.begin(), threads.end()).size(), 3U);
}

TEST_F(RealThreads, ACallThatWaitsForThePoolIsCancelledUnrunAndAStuckOneFreesItsPlace) {
    ThreadPool pool(1);
    runtime.setCleanupBudget(10ms);
    const auto released = std::make_shared<std::atomic<bool>>(false);
    bool ran = false;
    runOnLoop([&]() -> Async<> {
        const Task<> stuck = spawn("stuck", pool.run("stuck", [released] { released->wait(false); }));
        co_await yield();
        EXPECT_EQ(endingOf(co_await attempt(waitFor("patience", 20ms, pool.run("late", [&] { ran = true; })))),
                  "timeout patience");
        stuck.cancel();
        EXPECT_EQ(co_await pool.run("next", [] { return 5; }), 5);
    });
    EXPECT_FALSE(ran);
    EXPECT_EQ(runtime.abandonedThreads().size(), 1U);
    *released = true;
    released->notify_all();
}

using Identity = OnVirtualClock;

TEST_F(Identity, ATaskHasItsRoleAndATimeoutItsRequest) {
    const Task<> task = spawn(Name("camera").as({7, "porch"}), waitFor("grab", 1s, nap(1h)));
    EXPECT_EQ(task.node().role(), (Role{7, "porch"}));
    EXPECT_EQ(ending(task), "timeout grab@1000");
    EXPECT_EQ(task.result().errorAs<TimeoutError>()->requestId(), witness.ended.at(0).id);
}

} // namespace
} // namespace watchpost::test
