// What needs Qt's real loop or real threads. These wait for events, never for an amount of time to be enough.
#include "tests/core/fixture.h"
#include "tests/support/run_on_loop.h"

#include <QTimer>

#include <latch>
#include <thread>

namespace watchpost::test {
namespace {

class EventLoop : public testing::Test {
protected:
    Runtime runtime;
    Witness witness;
};

void blockUntilStopped(const std::stop_token& stop) {
    const auto stopped = std::make_shared<std::latch>(1);
    const std::stop_callback onStop(stop, [stopped] { stopped->count_down(); });
    stopped->wait();
}

TEST_F(EventLoop, TimersNeverFireEarly) {
    runOnLoop([]() -> Async<> {
        for (int i = 0; i < 20; ++i) {
            const TimePoint due = now() + 1500us;
            co_await sleepUntil(due);
            EXPECT_GE(now(), due);
        }
    });
}

TEST_F(EventLoop, ABusySchedulerLetsQtsEventsThrough) {
    bool fired = false;
    QTimer::singleShot(1, [&] { fired = true; });
    runOnLoop([&]() -> Async<> {
        while (!fired)
            co_await yield();
    });
    EXPECT_TRUE(fired);
}

TEST_F(EventLoop, ANestedEventLoopRunsNoOtherTask) {
    bool otherRan = false;
    runOnLoop([&]() -> Async<> {
        const auto late = spawn("late", [&]() -> Async<> {
            otherRan = true;
            co_return;
        });
        QCoreApplication::processEvents();
        runtime.runReady();
        EXPECT_FALSE(otherRan);
        co_await late;
    });
    EXPECT_TRUE(otherRan);
}

TEST_F(EventLoop, AThreadReturnsItsValueOrItsError) {
    EXPECT_NE(runOnLoop(onThread("who", [] { return std::this_thread::get_id(); })), std::this_thread::get_id());
    EXPECT_THROW(runOnLoop(onThread("fail", [] { throw std::range_error("no"); })), std::range_error);
}

TEST_F(EventLoop, CancellingInterruptsTheThreadAndWaitsForIt) {
    runtime.setCleanupBudget(patience);
    const auto returned = std::make_shared<std::atomic<bool>>(false);
    const auto call = [returned](const std::stop_token& stop) {
        blockUntilStopped(stop);
        *returned = true;
    };
    EXPECT_THROW(runOnLoop(waitFor("read", 1ms, onThread("read", call))), TimeoutError);
    EXPECT_TRUE(*returned);
    EXPECT_THAT(witness.outcomes(), ElementsAre("read:timed_out"));
}

TEST_F(EventLoop, ThreadsThatWillNotStopAreAbandonedUpToABound) {
    runtime.setCleanupBudget(1ms);
    const auto release = std::make_shared<std::latch>(1);
    const auto stuck = [&] { return waitFor("limit", 1ms, onThread("lookup", [release] { release->wait(); })); };
    for (std::size_t i = 0; i < Thread::mostAbandonedPerName; ++i)
        EXPECT_THROW(runOnLoop(stuck), TimeoutError);
    EXPECT_EQ(witness.outcomes().front(), "cleanup:abandoned");
    EXPECT_EQ(runtime.abandonedThreads().size(), Thread::mostAbandonedPerName);
    EXPECT_THROW(runOnLoop(stuck), ThreadsStuck);
    EXPECT_EQ(runOnLoop(onThread("another kind", [] { return 1; })), 1);

    release->count_down();
    runOnLoop([&]() -> Async<> {
        while (!runtime.abandonedThreads().empty())
            co_await yield();
    });
}

TEST_F(EventLoop, AThreadThatFinishesAsItIsCancelledLosesToTheCancel) {
    runtime.setCleanupBudget(patience);
    runOnLoop([]() -> Async<> {
        for (int round = 0; round < 300; ++round) {
            const auto task = spawn("caller", onThread("quick", [round] { return std::vector(100, round); }));
            for (int turn = 0; turn < round; ++turn)
                co_await yield();
            const bool asked = task.cancel();
            const auto results = co_await gatherResults(std::vector{task});
            EXPECT_EQ(endingOf(results[0]), asked ? "cancelled" : "ok");
        }
    });
    EXPECT_THAT(runtime.abandonedThreads(), IsEmpty());
}

TEST_F(EventLoop, APatientRingWakesTheLoopByItselfAndAnEarlierOneOvertakesIt) {
    runOnLoop([]() -> Async<> {
        Doorbell bell;
        const Doorbell::PatientRinger ringBy = bell.patientRinger();
        for (const Duration patience : {5ms, -5ms, 5ms}) {
            const TimePoint due = now() + patience;
            const std::jthread ringer([&] {
                ringBy(due + 1h);
                ringBy(due);
            });
            // This deadline would wake the loop and deliver the ring too, so only the time tells who did.
            co_await waitFor("ring", 20s, [](Doorbell& rung) -> Async<> { co_await rung.wait("a ring"); }(bell));
            EXPECT_LT(now(), due + 20s - 1s);
        }
    });
}

TEST_F(EventLoop, ADoorbellMayBeRungAfterItIsGone) {
    Doorbell::Ringer ring = Doorbell().ringer();
    EXPECT_EQ(runOnLoop(onThread("ring",
                                 [ring] {
                                     ring();
                                     return 1;
                                 })),
              1);
}

} // namespace
} // namespace watchpost::test
