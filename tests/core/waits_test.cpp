// Budgets, channels, signals, the tree and shutdown.
#include "tests/core/fixture.h"

#include <QTimer>

namespace watchpost::test {
namespace {

using Waits = OnVirtualClock;

TEST_F(Waits, ChangingABudgetMovesTheScopesRunningUnderIt) {
    Budget grab("grab", 10s);
    const auto first = spawn("first", waitFor(grab, nap(1h)));
    simulation.advance(2s);
    const auto second = spawn("second", waitFor(grab, nap(1h)));
    simulation.advance(1s);
    grab.set(4s);
    EXPECT_EQ(ending(first), "timeout grab@4000");
    EXPECT_EQ(ending(second), "timeout grab@6000");
}

TEST_F(Waits, AScopeIsRenewedOnlyWhileItsWorkShowsProgress) {
    int signsOfLife = 2;
    Timeout scope("disk", 10s);
    scope.renewWhile([&] { return signsOfLife-- > 0; });
    EXPECT_EQ(endingOfBody([&]() -> Async<> { co_await scope.run(nap(1h)); }), "timeout disk@30000");
}

TEST_F(Waits, AWaitForAConditionOrATimeEndsWithTheFirstAndCancelsNothing) {
    Witness witness;
    Condition changed;
    const auto task = spawn("worker", [&]() -> Async<> {
        for (const char* text : {"notified", "due"}) {
            co_await changed.waitUntil(now() + 5s, "a change");
            co_await note(text);
        }
        co_await changed.waitUntil(now() + 5s, "a change");
    });
    simulation.advance(2s);
    changed.notifyAll();
    simulation.advance(6s);
    EXPECT_THAT(notes, ElementsAre("notified@2000", "due@7000"));
    EXPECT_THAT(witness.requested, IsEmpty());
    task.cancel();
    EXPECT_THAT(ending(task), testing::AllOf(testing::StartsWith("cancelled"), testing::EndsWith("@8000")));
}

TEST_F(Waits, AScopeCutShortSaysWhoDidIt) {
    const auto task = spawn("worker", waitFor("grab", 9s, nap(1h)));
    simulation.advance(1s);
    task.node().innermostScope()->expireNow(Cause::User);
    EXPECT_EQ(ending(task), "timeout grab@1000");
    EXPECT_EQ(task.result().errorAs<TimeoutError>()->cause(), Cause::User);
}

TEST_F(Waits, CancellingAnAwaiterCancelsTheAwaitedTask) {
    const auto inner = spawn("inner", finally(nap(9s), nap(1s)));
    EXPECT_EQ(ending(cancelledAfter(1s, [&]() -> Async<> { co_await inner; })), "cancelled@2000");
    EXPECT_TRUE(inner.cancelled());
}

TEST_F(Waits, ATaskHandsOverAValueThatCannotBeCopied) {
    const auto make = []() -> Async<std::unique_ptr<int>> { co_return std::make_unique<int>(3); };
    EXPECT_EQ(simulation.run([&]() -> Async<int> { co_return *co_await spawn("make", make); }), 3);
}

TEST_F(Waits, AFullChannelHoldsItsSenderBack) {
    Channel<int> channel("numbers", 2);
    spawn("sender", [&]() -> Async<> {
        for (int i = 0; i < 3; ++i)
            co_await channel.send(i);
        co_await note("sent");
        channel.close();
    });
    simulation.advance(1s);
    EXPECT_FALSE(channel.trySend(9));
    simulation.run([&]() -> Async<> {
        while (const auto item = co_await channel.receive())
            co_await note(std::to_string(*item), 1s);
    });
    EXPECT_THAT(notes, ElementsAre("sent@1000", "0@2000", "1@3000", "2@4000"));
}

TEST_F(Waits, ASignalResumesWithItsArgumentAfterTheEmit) {
    QObject sender;
    const auto task = spawn(
        "worker", [&]() -> Async<QString> { co_return co_await nextSignal(&sender, &QObject::objectNameChanged); });
    simulation.advance(1s);
    sender.setObjectName("first");
    sender.setObjectName("second");
    EXPECT_FALSE(task.done());
    simulation.finish();
    EXPECT_EQ(task.result().value(), "first");
}

TEST_F(Waits, TheTreeShowsTasksScopesAndWaits) {
    const auto task = spawn("camera", []() -> Async<> {
        currentTask().setTag("Porch");
        spawn("reader", nap(2s));
        co_await timeout("start-up", 12s, waitFor("connect", 5s, nap(2s)));
    });
    simulation.advance(1s);
    const TaskNode& camera = *simulation.runtime().tasks().begin();
    EXPECT_EQ(camera.waitName(), "sleep");
    EXPECT_EQ(camera.innermostScope()->timeLeft(), 4s);
    EXPECT_EQ(camera.innermostScope()->outer()->name(), "start-up");
    EXPECT_EQ((*camera.children().begin()).tag(), "Porch");
}

TEST_F(Waits, ShutdownCancelsWorkersAndLeftOversAndLetsShieldedWorkFinish) {
    spawn("station", [&]() -> Async<> {
        spawn("left over", finally(nap(1h), note("left over", 100ms)));
        co_await finally(shield("clip", note("clip", 2s)), failAfter(200ms));
    });
    simulation.advance(1s);
    const ShutdownReport report = simulation.run(shutdown(3s));
    EXPECT_THAT(report.unfinished, IsEmpty());
    EXPECT_EQ(report.elapsed, 1s);
    EXPECT_THAT(notes, ElementsAre("left over@1300", "clip@2000"));
}

TEST_F(Waits, ShutdownNamesTheTasksThatOverranItsBudget) {
    spawn("prompt", nap(1h));
    spawn("stubborn", finally(nap(1h), nap(1h)));
    simulation.advance(1s);
    const ShutdownReport report = simulation.run(shutdown(3s));
    EXPECT_THAT(report.unfinished, ElementsAre("stubborn"));
    EXPECT_EQ(report.elapsed, 3s);
}

TEST_F(Waits, ASimulationFailsOnDeadlock) {
    EXPECT_THROW(simulation.run([]() -> Async<> { co_await sleepForever(); }), Misuse);
}

} // namespace
} // namespace watchpost::test
