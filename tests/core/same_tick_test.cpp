// Things that happen in the same tick, which the asyncio scenarios leave out.
#include "tests/core/fixture.h"

#include <thread>

namespace watchpost::test {
namespace {

using SameTick = OnVirtualClock;

TEST_F(SameTick, InnerAndOuterExpireTogether) {
    EXPECT_EQ(endingOfBody(waitFor("outer", 1s, waitFor("inner", 1s, nap(9s)))), "timeout outer@1000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("inner:passed_up", "outer:timed_out"));
}

TEST_F(SameTick, CancelThenDeadline) {
    const auto task = spawn("worker", waitFor("grab", 1s, finally(nap(9s), nap(9s))));
    simulation.advance(0s);
    simulation.clock().advance(1s);
    task.cancel();
    EXPECT_EQ(ending(task), "cancelled@1000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("grab:passed_up", "caller:cancelled"));
}

TEST_F(SameTick, DeadlineThenCancel) {
    Task<> task;
    spawn("canceller", [&]() -> Async<> {
        co_await sleep(1s);
        EXPECT_TRUE(task.node().innermostScope()->expired());
        task.cancel();
    });
    task = spawn("worker", waitFor("grab", 1s, nap(9s)));
    EXPECT_EQ(ending(task), "cancelled@1000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("grab:passed_up", "caller:cancelled"));
}

TEST_F(SameTick, ResultAndDeadlineTogether) {
    EXPECT_EQ(endingOfBody(waitFor("grab", 1s, valueAfter(1s, 1))), "timeout grab@1000");
}

TEST_F(SameTick, ResultAndCancelTogether) {
    Condition ready;
    const auto task = spawn("worker", [&]() -> Async<> { co_await ready.wait("a result"); });
    simulation.advance(1s);
    ready.notifyAll();
    task.cancel();
    EXPECT_EQ(ending(task), "cancelled@1000");
}

TEST_F(SameTick, CancelBeforeStart) {
    const auto task = spawn("worker", finally(note("body"), note("cleanup")));
    task.cancel();
    EXPECT_EQ(ending(task), "cancelled@0");
    EXPECT_THAT(notes, IsEmpty());
}

TEST_F(SameTick, TwoCancelsBeforeOneResumptionThrowOnce) {
    const auto task = cancelledAfter(1s, finally(nap(9s), note("cleanup", 1s)));
    task.cancel();
    EXPECT_EQ(ending(task), "cancelled@2000");
    EXPECT_THAT(notes, ElementsAre("cleanup@2000"));
    EXPECT_EQ(witness.ended.size(), 2U);
}

TEST_F(SameTick, ZeroAndPastDeadlinesFireAtTheFirstSuspension) {
    simulation.advance(5s);
    const auto body = [&]() -> Async<> {
        co_await note("began");
        co_await yield();
        co_await note("never");
    };
    EXPECT_EQ(endingOfBody([&]() -> Async<> { co_await timeout("zero", 0s, body); }), "timeout zero@5000");
    EXPECT_EQ(endingOfBody([&]() -> Async<> { co_await timeout("past", TimePoint(1s), body); }), "timeout past@5000");
    EXPECT_EQ(endingOfBody([&]() -> Async<> { co_await timeout("never waits", 0s, note("done")); }), "ok@5000");
    EXPECT_THAT(notes, ElementsAre("began@5000", "began@5000", "done@5000"));
}

TEST_F(SameTick, ATimeoutInsideCancellationCleanupOwnsOnlyItself) {
    const auto cleanup = [&]() -> Async<> {
        const Result<> closed = co_await attempt(waitFor("cleanup", 1s, nap(9s)));
        notes.push_back(endingOf(closed));
    };
    EXPECT_EQ(ending(cancelledAfter(1s, finally(nap(9s), cleanup))), "cancelled@2000");
    EXPECT_THAT(notes, ElementsAre("timeout cleanup"));
}

TEST_F(SameTick, RescheduleAfterExpiryIsAnError) {
    Timeout scope("grab", 1s);
    const auto task = spawn("worker", [&]() -> Async<> { co_await scope.run(finally(nap(9s), nap(1s))); });
    simulation.advance(1s);
    EXPECT_THROW(scope.reschedule(now() + 1h), Misuse);
    EXPECT_EQ(ending(task), "timeout grab@2000");
}

TEST_F(SameTick, NestedGroupsFailTogether) {
    const auto inner = [](TaskGroup& group) {
        group.spawn("b", failAfter(1s, "inner"));
        return nap(9s);
    };
    const auto outer = [&](TaskGroup& group) -> Async<> {
        group.spawn("a", failAfter(1s, "outer"));
        try {
            co_await taskGroup("inner", inner);
        } catch (const GroupError& errors) {
            notes.emplace_back(errors.what());
        }
        co_await note("the outer group's cancel was lost", 5s);
    };
    EXPECT_EQ(endingOfBody(taskGroup("outer", outer)), "outer@1000");
    EXPECT_THAT(notes, ElementsAre("inner"));
}

TEST_F(SameTick, AChildFailsInAGroupThatIsAlreadyCancelling) {
    const auto body = [&](TaskGroup& group) {
        group.spawn("a", finally(nap(9s), failAfter(1s)));
        group.spawn("b", finally(nap(9s), note("not cancelled twice", 2s)));
        return nap(9s);
    };
    EXPECT_EQ(ending(cancelledAfter(1s, taskGroup("group", body))), "broken@3000");
    EXPECT_THAT(notes, ElementsAre("not cancelled twice@3000"));
}

Async<> awaitRename(QObject* sender) { co_await nextSignal(sender, &QObject::objectNameChanged); }

TEST_F(SameTick, ASenderIsDestroyedWhileAwaited) {
    auto sender = std::make_unique<QObject>();
    const auto task = spawn("worker", awaitRename(sender.get()));
    simulation.advance(1s);
    sender.reset();
    simulation.finish();
    EXPECT_TRUE(task.result().errorAs<SenderDestroyed>());
}

TEST_F(SameTick, AQueuedSignalArrivesAfterCancellation) {
    QObject sender;
    const auto task = spawn("worker", finally(awaitRename(&sender), note("cleanup was not woken early", 1s)));
    simulation.advance(1s);
    std::jthread([&] { sender.setObjectName("from another thread"); }).join();
    task.cancel();
    simulation.advance(0s);
    QCoreApplication::sendPostedEvents();
    EXPECT_EQ(ending(task), "cancelled@2000");
    EXPECT_THAT(notes, ElementsAre("cleanup was not woken early@2000"));
}

TEST_F(SameTick, AnItemThatArrivesAsItsReceiverIsCancelledGoesToTheNext) {
    Channel<int> channel("items", 1);
    const auto first = spawn("first", channel.receive());
    const auto second = spawn("second", channel.receive());
    simulation.advance(1s);
    ASSERT_TRUE(channel.trySend(7));
    first.cancel();
    simulation.finish();
    EXPECT_TRUE(first.cancelled());
    EXPECT_EQ(second.result().value(), 7);
}

using Difference = OnVirtualClock;

TEST_F(Difference, ACancelledGatherWaitsForEveryChildsCleanup) {
    const std::vector children{spawn("quick", nap(9s)), spawn("slow", finally(nap(9s), nap(3s)))};
    EXPECT_EQ(ending(cancelledAfter(1s, gather(children))), "cancelled@4000");
}

TEST_F(Difference, ACancelNotYetDeliveredAtEntryStaysACancel) {
    EXPECT_EQ(endingOfBody([]() -> Async<> {
                  currentTask().cancel({});
                  co_await timeout("zero", 0s, nap(9s));
              }),
              "cancelled@0");
    EXPECT_THAT(witness.outcomes(), ElementsAre("zero:passed_up", "caller:cancelled"));
}

TEST_F(Difference, ATaskThatOutlivesItsGatherStaysInTheTreeUntilShutdown) {
    const auto sibling = [&]() -> Async<> {
        const std::vector children{spawn("fails", failAfter(1s)),
                                   spawn("sibling", finally(nap(1h), note("gathered", 1s)))};
        co_await gather(children);
    };
    EXPECT_EQ(endingOfBody(sibling), "broken@1000");
    EXPECT_EQ((*simulation.runtime().tasks().begin()).name(), "sibling");
    EXPECT_THAT(simulation.run(shutdown(3s)).unfinished, IsEmpty());
    EXPECT_THAT(notes, ElementsAre("gathered@2000"));
}

} // namespace
} // namespace watchpost::test
