// A runtime on a virtual clock, for tests: hours pass in microseconds, and every time is exact.
//
//     Simulation simulation;
//     simulation.run(timeout_example());
//     EXPECT_EQ(simulation.elapsed(), 2s);
#pragma once

#include "core/runtime.h"
#include "core/task.h"

namespace watchpost {

class Simulation {
public:
    [[nodiscard]] Runtime& runtime() { return runtime_; }
    [[nodiscard]] VirtualClock& clock() { return clock_; }
    [[nodiscard]] Duration elapsed() const { return clock_.now().time_since_epoch(); }

    /// Runs all that is due within the span, and leaves the clock at the end of the span.
    void advance(Duration span) {
        const TimePoint end = clock_.now() + span;
        for (runtime_.runReady(); nextEvent().value_or(TimePoint::max()) <= end;)
            step();
        clock_.advance(std::max(end - clock_.now(), Duration::zero()));
    }

    /// Runs until every task has ended. Throws `Misuse` on deadlock.
    void finish() {
        for (runtime_.runReady(); !runtime_.tasks().empty();)
            step();
    }

    /// Runs the body as a task, and returns or throws as the body does. Throws `Misuse` on deadlock.
    template <class Body>
    auto run(Body body) {
        const auto task = spawn("main", std::move(body));
        for (runtime_.runReady(); !task.done();)
            step();
        return task.result().value();
    }

private:
    [[nodiscard]] std::optional<TimePoint> nextEvent() const {
        return runtime_.hasReadyTasks() ? clock_.now() : runtime_.nextTimer();
    }

    void step() {
        const auto next = nextEvent();
        if (!next)
            throw Misuse("Deadlock: tasks are waiting, and no timer is left to wake them.");
        clock_.advance(std::max(*next - clock_.now(), Duration::zero()));
        runtime_.runReady();
    }

    VirtualClock clock_;
    Runtime runtime_{&clock_};
};

} // namespace watchpost
