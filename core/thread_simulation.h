// A simulation whose threads are on the virtual clock too. They take turns on the caller's thread, in a fixed order,
// and the clock moves only when all of them wait. So a whole program with its threads does the same in each run.
//
//     ThreadSimulation simulation;
//     simulation.run(onThread("pause", [](std::stop_token stop) { pauseUntil(now() + 24h, stop); }));
//
// A thread may wait only with a `ThreadCondition`, a `ThreadMutex` or `pauseUntil`, and must hold no standard mutex
// while it does. All threads share their `thread_local` variables.
#pragma once

#include "core/runtime.h"
#include "core/scheduler.h"
#include "core/task.h"

#include <list>

namespace watchpost {

class ThreadSimulation final : public Scheduler {
public:
    ThreadSimulation();
    /// Stops the threads that are left, and waits for them.
    ~ThreadSimulation() override;

    [[nodiscard]] const VirtualClock& clock() const override { return clock_; }
    /// Advancing this clock directly runs nothing, as if the program had stood still.
    [[nodiscard]] VirtualClock& clock() { return clock_; }
    /// Returns how many threads have not ended.
    [[nodiscard]] std::size_t threads() const { return workers_.size(); }
    /// Returns whether the caller is one of those threads.
    [[nodiscard]] bool isOnThread() const { return running_ != nullptr; }

    /// Runs all that is due within the span, and leaves the clock at the end of the span. Once `isOver` holds, the call
    /// returns at once, even in the middle of a moment's work.
    void advance(Duration span, const std::function<bool()>& isOver = {});

    /// Runs the body as a task, and returns or throws as the body does. Throws `Misuse` on deadlock.
    template <class Body>
    auto run(Body body) {
        const auto task = spawn("main", std::move(body));
        for (settle(); !task.done(); settle())
            skipToNextEvent();
        return task.result().value();
    }

private:
    struct Worker;

    void launch(std::function<void()> call) override;
    void block(TimePoint until, std::function<bool()> isWoken) override;

    /// Runs tasks and threads until none can go on at the present time. Returns false if `isOver` has held first.
    bool settle(const std::function<bool()>& isOver = {});
    /// Gives one turn to each thread that can go on. Returns whether any thread ran.
    bool runThreads();
    [[nodiscard]] TimePoint nextEvent() const;
    void skipToNextEvent();

    VirtualClock clock_;
    std::optional<Runtime> runtime_;
    std::list<Worker> workers_;
    std::list<Worker> spares_;  ///< These workers have ended, and their stacks are used again.
    Worker* running_ = nullptr; ///< The worker whose turn it is, or null during the turn of the runtime.
};

} // namespace watchpost
