// What observers are told about mistakes, and the advice that misuse gets.
#include "tests/core/fixture.h"

namespace watchpost::test {
namespace {

class Diagnoses : public OnVirtualClock {
protected:
    void expectOne(Diagnosis::Kind kind, const std::string& words, Async<> body,
                   std::source_location caller = std::source_location::current()) {
        spawn({"culprit", caller}, std::move(body));
        simulation.finish();
        simulation.advance(0s);
        ASSERT_EQ(witness.diagnoses.size(), 1U);
        EXPECT_EQ(witness.diagnoses[0].kind, kind);
        EXPECT_EQ(witness.diagnoses[0].task, "culprit");
        EXPECT_EQ(witness.diagnoses[0].where.line(), caller.line());
        EXPECT_THAT(witness.diagnoses[0].message, HasSubstr(words));
    }

    Async<> work(Duration span) {
        simulation.clock().advance(span);
        co_return;
    }
};

TEST_F(Diagnoses, ASwallowedCancellation) {
    expectOne(Diagnosis::Kind::Swallowed, "from grab", waitFor("grab", 1s, swallow(nap(9s))));
}

TEST_F(Diagnoses, CleanupOverBudget) {
    expectOne(Diagnosis::Kind::SlowCleanup, "cleanup budget", [](Async<> body) -> Async<> {
        static_cast<void>(co_await attempt(std::move(body)));
    }(waitFor("grab", 1s, finally(nap(9s), nap(1001ms)))));
}

TEST_F(Diagnoses, ATaskThatHoldsTheLoop) { expectOne(Diagnosis::Kind::LoopHeld, "51 ms", work(51ms)); }

TEST_F(Diagnoses, AnErrorThatNobodyAwaited) { expectOne(Diagnosis::Kind::UnawaitedError, "broken", failAfter(1s)); }

TEST_F(Diagnoses, NoneForGoodBehaviour) {
    EXPECT_EQ(endingOfBody(waitFor("grab", 1s, finally(finally(work(50ms), nap(9s)), nap(999ms)))),
              "timeout grab@1999");
    EXPECT_THAT(witness.diagnoses, IsEmpty());
}

TEST_F(Diagnoses, ATaskKnowsTheLineThatSpawnedIt) {
    const unsigned line = __LINE__ + 1;
    spawn("culprit", failAfter(1s));
    simulation.advance(1s);
    EXPECT_EQ(witness.diagnoses.at(0).where.line(), line);
    EXPECT_THAT(witness.diagnoses.at(0).where.file_name(), HasSubstr("diagnosis_test.cpp"));
}

TEST_F(Diagnoses, MisuseGetsAdvice) {
    using testing::ThrowsMessage;
    EXPECT_THAT([] { const Runtime second; }, ThrowsMessage<Misuse>(HasSubstr("Runtime::current()")));
    EXPECT_THAT([] { static_cast<void>(currentTask()); }, ThrowsMessage<Misuse>(HasSubstr("spawn()")));
    EXPECT_THAT([] { static_cast<void>(spawn("a", nap(1s)).result()); },
                ThrowsMessage<Misuse>(HasSubstr("co_await it")));
    EXPECT_THAT(endingOfBody([]() -> Async<> {
                    Timeout scope("twice", 1s);
                    co_await scope.run(nap(1ms));
                    co_await scope.run(nap(1ms));
                }),
                HasSubstr("Make a new one"));
    Task<> self;
    self = spawn("self", [&]() -> Async<> { co_await self; });
    EXPECT_THAT(ending(self), HasSubstr("cannot wait for itself"));
}

} // namespace
} // namespace watchpost::test
