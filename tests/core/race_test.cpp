// `race`: who wins, and what becomes of the others.
#include "tests/core/fixture.h"

namespace watchpost::test {
namespace {

class Race : public OnVirtualClock {
protected:
    Async<int> run(Async<int> first, Async<int> second) {
        const std::vector tasks{spawn("first", std::move(first)), spawn("second", std::move(second))};
        co_return co_await race("fastest", tasks);
    }
    Async<int> slowToClose(Duration span) { return finally(valueAfter(span, 9), note("closed", 300ms)); }
    static Async<int> failing(Duration span, std::string message) {
        co_await failAfter(span, std::move(message));
        co_return 0;
    }
};

TEST_F(Race, TheFirstValueWinsAndTheLoserIsCancelledAndGathered) {
    EXPECT_EQ(simulation.run(run(slowToClose(1h), valueAfter(1s, 2))), 2);
    EXPECT_EQ(simulation.elapsed(), 1300ms);
    EXPECT_THAT(notes, ElementsAre("closed@1300"));
    EXPECT_THAT(witness.outcomes(), ElementsAre("fastest:cancelled"));
    EXPECT_TRUE(simulation.runtime().tasks().empty());
}

TEST_F(Race, AFailureOnlyDropsOut) {
    EXPECT_EQ(simulation.run(run(failing(1s, "broken"), valueAfter(5s, 2))), 2);
    EXPECT_THAT(witness.diagnoses, IsEmpty());
}

TEST_F(Race, WithNoWinnerEveryErrorLeaves) {
    EXPECT_EQ(endingOfBody(run(failing(2s, "late"), failing(1s, "early"))), "early; late@2000");
}

TEST_F(Race, OfTwoValuesInOneTickTheFirstWins) {
    EXPECT_EQ(simulation.run(run(valueAfter(1s, 1), valueAfter(1s, 2))), 1);
}

TEST_F(Race, CancellingTheCallerCancelsAndGathersBoth) {
    EXPECT_EQ(ending(cancelledAfter(1s, run(slowToClose(1h), slowToClose(1h)))), "cancelled@1300");
    EXPECT_THAT(notes, ElementsAre("closed@1300", "closed@1300"));
}

TEST_F(Race, ACancelWhileTheLoserCleansUpBeatsTheValue) {
    EXPECT_EQ(ending(cancelledAfter(1100ms, run(slowToClose(1h), valueAfter(1s, 2)))), "cancelled@1100");
}

TEST_F(Race, ADeadlineAroundItOwnsTheCancellation) {
    EXPECT_EQ(endingOfBody(waitFor("both", 2s, run(slowToClose(1h), valueAfter(1h, 2)))), "timeout both@2300");
}

TEST_F(Race, NeedsATask) {
    EXPECT_THAT(endingOfBody(race("nobody", std::vector<Task<>>())), HasSubstr("at least one"));
}

} // namespace
} // namespace watchpost::test
