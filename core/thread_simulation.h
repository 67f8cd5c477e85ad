// A simulation whose threads are on the virtual clock too. Only one thread runs at a time, in a fixed order, and the
// clock moves only when all of them wait. So a whole program with its threads does the same in each run.
//
//     ThreadSimulation simulation;
//     simulation.run(onThread("pause", [](std::stop_token stop) { pauseUntil(now() + 24h, stop); }));
//
// A thread may wait only with a `ThreadCondition` or `pauseUntil`, and must hold no other mutex while it does.
#pragma once

#include "core/runtime.h"
#include "core/scheduler.h"
#include "core/task.h"

#include <condition_variable>
#include <list>
#include <mutex>

namespace watchpost {

class ThreadSimulation final : public Scheduler {
public:
    ThreadSimulation();
    /// Stops the threads that are left, and waits for them.
    ~ThreadSimulation() override;

    [[nodiscard]] const VirtualClock& clock() const override { return clock_; }
    void setDate(VirtualClock::Date date) { clock_.setDate(date); }

    /// Runs all that is due within the span, and leaves the clock at the end of the span.
    void advance(Duration span);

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

    void launch(std::function<void()> call, Length length) override;
    void block(TimePoint until, std::function<bool()> isWoken) override;

    /// Runs tasks and threads until none can go on at the present time.
    void settle();
    /// Gives one turn to each thread that can go on. Returns whether any thread ran.
    bool runThreads();
    void serve(Worker& worker);
    void awaitTurn(Worker& worker, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] TimePoint nextEvent() const;
    void skipToNextEvent();

    VirtualClock clock_;
    std::optional<Runtime> runtime_;
    std::list<Worker> workers_;
    std::mutex mutex_;
    std::condition_variable turnEnded_;
    Worker* running_ = nullptr; ///< The worker whose turn it is, or null during the turn of the runtime's thread.
};

} // namespace watchpost
