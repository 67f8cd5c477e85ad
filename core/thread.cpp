#include "core/thread.h"

#include "core/runtime.h"
#include "core/scheduler.h"
#include "core/timeout.h"

#include <algorithm>
#include <thread>

namespace watchpost {

Thread::Thread(Name name, std::function<void(std::stop_token)> call, const Launcher& launcher)
    : name_(std::move(name.text)), tag_(currentTask().tag()), state_(std::make_shared<State>()) {
    const auto stuck = std::ranges::count_if(Runtime::current().abandonedThreads(), [this](const auto& thread) {
        return thread.name == name_ && thread.tag == tag_;
    });
    if (std::cmp_greater_equal(stuck, mostAbandonedPerName))
        throw ThreadsStuck(std::to_string(stuck) + " earlier calls (" + name_ + ") are still stuck");

    Job job{[call = std::move(call), state = state_, stop = stop_.get_token()]() mutable {
                try {
                    call(stop);
                } catch (...) {
                    state->error = std::current_exception();
                }
                call = nullptr;
            },
            [state = state_, ring = bell_.ringer()] {
                state->finished = true;
                ring();
            }};
    const auto wholeJob = [&job] {
        return [job = std::move(job)] {
            job.work();
            job.tellEnd();
        };
    };
    if (Scheduler* scheduler = Scheduler::current())
        scheduler->launch(wholeJob());
    else if (launcher)
        launcher(std::move(job));
    else
        std::thread(wholeJob()).detach();
}

Thread::~Thread() {
    requestStop();
    abandon();
    if (finished())
        state_->error = nullptr;
}

Async<> Thread::join() {
    while (!finished())
        co_await bell_.wait(name_);
    if (state_->error)
        std::rethrow_exception(state_->error);
}

Async<> Thread::stop() {
    Budget cleanup("cleanup", Runtime::current().cleanupBudget());
    co_await stop(cleanup);
}

Async<> Thread::stop(Budget& cleanup) {
    requestStop();
    if (finished())
        co_return;
    try {
        co_await timeout(cleanup, waitOrAbandon());
    } catch (const TimeoutError&) {
        co_return; // Observers have been told of the timeout, and the caller's own ending matters more.
    }
}

Async<> Thread::waitOrAbandon() {
    try {
        while (!finished())
            co_await bell_.wait(name_);
    } catch (const Cancelled&) {
        abandon();
        throw;
    }
}

void Thread::abandon() {
    Runtime* runtime = Runtime::currentOrNull();
    if (finished() || std::exchange(abandoned_, true) || !runtime)
        return;
    runtime->noteAbandoned({name_, tag_, runtime->now(), {state_, &state_->finished}});
    if (TaskNode* task = runtime->runningTask()) {
        task->noteLeftBehind(Outcome::Abandoned);
        task->diagnose(Diagnosis::Kind::ThreadAbandoned, "a blocking call (" + name_ + ") would not stop");
    }
}

Async<> detail::runOnThread(Name name, std::function<void(std::stop_token)> call, Thread::Launcher launcher) {
    Thread thread(std::move(name), std::move(call), launcher);
    Result<> result = co_await Capture(thread.join());
    co_await thread.stop();
    std::move(result).value();
}

} // namespace watchpost
