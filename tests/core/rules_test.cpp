// The twelve rules of docs/runtime.md, in order.
#include "tests/core/fixture.h"

namespace watchpost::test {
namespace {

using Rule = OnVirtualClock;

TEST_F(Rule, N01_CancelIsCountedAndNeverResumesInline) {
    const auto task = cancelledAfter(1s, finally(nap(9s), note("cleanup")));
    EXPECT_EQ(task.node().cancellations().size(), 1U);
    EXPECT_THAT(notes, IsEmpty());
    EXPECT_EQ(ending(task), "cancelled@1000");
    EXPECT_FALSE(task.cancel());
}

TEST_F(Rule, N01_ARunningTaskIsCancelledAtItsNextSuspension) {
    EXPECT_EQ(endingOfBody([&]() -> Async<> {
                  currentTask().cancel({});
                  co_await note("still running");
                  co_await note("never", 1s);
              }),
              "cancelled@0");
    EXPECT_THAT(notes, ElementsAre("still running@0"));
}

TEST_F(Rule, N02_CancelledEscapesABroadCatchAndSaysWhoAsked) {
    Reason seen;
    const auto task = spawn("worker", [&]() -> Async<> {
        try {
            co_await sleep(9s);
        } catch (const std::exception&) {
            co_return;
        } catch (const Cancelled& cancelled) {
            seen = cancelled.request().reason;
            throw;
        }
    });
    simulation.advance(1s);
    task.cancel({Cause::Shutdown, "night watch"});
    EXPECT_EQ(ending(task), "cancelled@1000");
    EXPECT_EQ(seen.owner, "night watch");
    EXPECT_EQ(seen.cause, Cause::Shutdown);
}

TEST_F(Rule, N03_CleanupAwaitsOnceOnEveryEnding) {
    EXPECT_EQ(simulation.run(finally(valueAfter(1s, 7), note("success", 1s))), 7);
    EXPECT_EQ(endingOfBody(finally(failAfter(1s), note("error", 1s))), "broken@4000");
    EXPECT_EQ(ending(cancelledAfter(1s, finally(nap(9s), note("cancel", 1s)))), "cancelled@6000");
    EXPECT_THAT(notes, ElementsAre("success@2000", "error@4000", "cancel@6000"));
}

TEST_F(Rule, N03_ASecondCancelInterruptsCleanup) {
    const auto task = cancelledAfter(1s, finally(nap(9s), note("cleanup", 5s)));
    simulation.advance(1s);
    task.cancel();
    EXPECT_EQ(ending(task), "cancelled@2000");
    EXPECT_THAT(notes, IsEmpty());
}

TEST_F(Rule, N04_ATimeoutIsCancelledInsideAndTimeoutErrorAfterCleanup) {
    const auto body = [&]() -> Async<> {
        try {
            co_await sleep(9s, "a frame");
        } catch (const Cancelled& cancelled) {
            notes.push_back(cancelled.request().reason.owner);
            throw;
        }
    };
    EXPECT_EQ(endingOfBody(waitFor("grab", 2s, finally(body, nap(300ms)))), "timeout grab@2300");
    EXPECT_THAT(notes, ElementsAre("grab"));
    ASSERT_THAT(witness.outcomes(), ElementsAre("grab:timed_out"));
    EXPECT_EQ(witness.ended[0].wait, "a frame");
    EXPECT_EQ(witness.ended[0].budget, 2s);
    EXPECT_EQ(witness.ended[0].cleanup, 300ms);
}

TEST_F(Rule, N05_TheOuterOwnsItWhenItFiresDuringTheInnersCleanup) {
    EXPECT_EQ(endingOfBody(waitFor("outer", 3s, waitFor("inner", 2s, finally(nap(9s), nap(5s))))),
              "timeout outer@3000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("inner:passed_up", "outer:timed_out"));
}

TEST_F(Rule, N05_AnOutsideCancelBeatsBothScopes) {
    const auto body = [] { return finally(finally(nap(9s), nap(9s)), nap(9s)); };
    EXPECT_EQ(ending(cancelledAfter(4s, waitFor("outer", 3s, waitFor("inner", 2s, body)))), "cancelled@4000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("inner:passed_up", "outer:passed_up", "caller:cancelled"));
}

TEST_F(Rule, N06_AnErrorFromCleanupStaysThatError) {
    EXPECT_EQ(endingOfBody(waitFor("grab", 1s, finally(nap(9s), failAfter(1s, "close failed")))), "close failed@2000");
    EXPECT_THAT(witness.outcomes(), ElementsAre("grab:failed"));
}

TEST_F(Rule, N06_ARetryLoopNoticesACancelThatAnErrorReplaced) {
    const auto retryForever = [&]() -> Async<> {
        while (!(co_await attempt(finally(nap(2s), failAfter(100ms)))).ok())
            co_await note("retry");
    };
    EXPECT_EQ(ending(cancelledAfter(3s, retryForever)), "cancelled@3100");
    EXPECT_THAT(notes, ElementsAre("retry@2100"));
}

TEST_F(Rule, N07_SwallowingDefeatsTheTimeoutAndIsReported) {
    Timeout scope("grab", 1s);
    EXPECT_EQ(simulation.run([&]() -> Async<int> {
        co_return co_await scope.run([]() -> Async<int> {
            co_await swallow(nap(9s));
            co_return 5;
        });
    }),
              5);
    EXPECT_TRUE(scope.expired());
    EXPECT_THAT(witness.outcomes(), ElementsAre("grab:swallowed"));
}

TEST_F(Rule, N08_AScopeWithNoDeadlineGetsOneLate) {
    Timeout scope("upload");
    const auto body = [&]() -> Async<> {
        co_await sleep(1h);
        scope.reschedule(now() + 2s);
        co_await sleep(1h);
    };
    EXPECT_EQ(endingOfBody([&]() -> Async<> { co_await scope.run(body); }), "timeout upload@3602000");
}

TEST_F(Rule, N08_ADeadlineMayBeAbsoluteOrRemoved) {
    EXPECT_EQ(endingOfBody([]() -> Async<> { co_await timeout("noon", TimePoint(5s), nap(9s)); }), "timeout noon@5000");
    Timeout scope("lifted", 1s);
    const auto task = spawn("worker", [&]() -> Async<> { co_await scope.run(nap(9s)); });
    simulation.advance(500ms);
    scope.reschedule(std::nullopt);
    EXPECT_EQ(ending(task), "ok@14000");
}

TEST_F(Rule, N09_WaitForWaitsForCleanupAndWithNoTimeNeverStarts) {
    EXPECT_EQ(endingOfBody(waitFor("none", 0s, note("started"))), "timeout none@0");
    EXPECT_EQ(endingOfBody(waitFor("some", 1s, finally(nap(9s), note("cleanup", 2s)))), "timeout some@3000");
    EXPECT_THAT(notes, ElementsAre("cleanup@3000"));
}

TEST_F(Rule, N10_CancellingGatherCancelsEveryChild) {
    const std::vector children{spawn("a", nap(9s)), spawn("b", nap(9s))};
    EXPECT_EQ(ending(cancelledAfter(1s, gather(children))), "cancelled@1000");
    EXPECT_TRUE(children[0].cancelled() && children[1].cancelled());
    EXPECT_EQ(witness.ended.front().originId, witness.ended.back().id);
}

TEST_F(Rule, N10_AnErrorLeavesGatherAtOnceAndSiblingsGoOn) {
    EXPECT_EQ(endingOfBody(gather(std::vector{spawn("a", failAfter(1s)), spawn("b", note("b", 5s))})), "broken@1000");
    simulation.finish();
    EXPECT_THAT(notes, ElementsAre("b@5000"));
}

TEST_F(Rule, N10_GatherReturnsValuesOrEveryOutcomeInOrder) {
    EXPECT_THAT(simulation.run(gather(std::vector{spawn("a", valueAfter(2s, 1)), spawn("b", valueAfter(1s, 2))})),
                ElementsAre(1, 2));
    const std::vector tasks{spawn("a", nap(3s)), spawn("b", failAfter(1s)), spawn("c", nap(9s))};
    tasks[2].cancel();
    const auto results = simulation.run(gatherResults(tasks));
    EXPECT_EQ(endingOf(results[0]) + " " + endingOf(results[1]) + " " + endingOf(results[2]), "ok broken cancelled");
}

TEST_F(Rule, N11_ShieldLetsTheCallerGoWhileTheWorkGoesOn) {
    EXPECT_EQ(ending(cancelledAfter(1s, shield("clip", note("clip", 4s)))), "cancelled@1000");
    simulation.finish();
    EXPECT_THAT(notes, ElementsAre("clip@4000"));
    EXPECT_THAT(witness.outcomes(), ElementsAre("caller:shielded"));
}

TEST_F(Rule, N12_TheFirstErrorCancelsTheRestOnceAndErrorsAreCollected) {
    const auto body = [&](TaskGroup& group) -> Async<> {
        group.spawn("a", failAfter(1s, "first"));
        group.spawn("b", finally(nap(9s), failAfter(1s, "second")));
        group.spawn("c", finally(nap(9s), note("c", 2s)));
        co_await note("body", 9s);
    };
    EXPECT_EQ(endingOfBody(taskGroup("group", body)), "first; second@3000");
    EXPECT_THAT(notes, ElementsAre("c@3000"));
}

TEST_F(Rule, N12_AnOutsideCancelOutlivesTheGroupsErrors) {
    const auto body = [](TaskGroup& group) -> Async<> {
        group.spawn("a", finally(nap(9s), failAfter(1s)));
        co_return;
    };
    const auto catchErrors = [&]() -> Async<> {
        try {
            co_await taskGroup("group", body);
        } catch (const GroupError& errors) {
            notes.emplace_back(errors.what());
        }
        co_await sleep(1h);
    };
    EXPECT_EQ(ending(cancelledAfter(1s, catchErrors)), "cancelled@2000");
    EXPECT_THAT(notes, ElementsAre("broken"));
}

} // namespace
} // namespace watchpost::test
