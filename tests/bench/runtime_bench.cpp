// The runtime's three workloads, on Qt's real loop with an observer attached. runtime.py compares them.
#include "tests/support/run_on_loop.h"

#include <watchpost/core.h>

#include <QCoreApplication>

#include <benchmark/benchmark.h>

namespace watchpost {
namespace {

constexpr int loopers = 100;
constexpr int rounds = 2000;

Async<> yieldOnce() { co_await yield(); }
Async<> innerScope() { co_await timeout("inner", 5s, yieldOnce()); }

Async<> nestTimeouts() {
    for (int i = 0; i < rounds; ++i)
        co_await timeout("outer", 10s, innerScope());
}

Async<> keepYielding() {
    for (int i = 0; i < rounds; ++i)
        co_await yield();
}

Async<> sleepLong() { co_await sleep(1h); }

Async<> runMany(std::int64_t count, Async<> (*body)(), bool cancel) {
    std::vector<Task<>> tasks;
    tasks.reserve(count);
    for (std::int64_t i = 0; i < count; ++i)
        tasks.push_back(spawn("worker", body()));
    if (cancel) {
        co_await yield();
        for (const Task<>& task : tasks)
            task.cancel();
    }
    for (const Result<>& result : co_await gatherResults(std::move(tasks))) {
        if (result.cancelled() != cancel)
            throw std::logic_error("a worker ended in the wrong way");
    }
}

void measure(benchmark::State& state, Async<> (*body)(), bool cancel) {
    const Runtime runtime;
    const ScopedObserver observer;
    for ([[maybe_unused]] auto pass : state)
        test::runOnLoop(runMany(state.range(), body, cancel));
    state.SetItemsProcessed(state.iterations() * state.range() * (cancel ? 1 : rounds));
}

} // namespace
} // namespace watchpost

int main(int argc, char** argv) {
    using namespace watchpost;
    benchmark::Initialize(&argc, argv);
    const QCoreApplication application(argc, argv);
    benchmark::RegisterBenchmark("timeouts", measure, nestTimeouts, false)->Arg(loopers)->UseRealTime();
    benchmark::RegisterBenchmark("cancel", measure, sleepLong, true)->Arg(10'000)->Arg(100'000)->UseRealTime();
    benchmark::RegisterBenchmark("yield", measure, keepYielding, false)->Arg(loopers)->UseRealTime();
    benchmark::RunSpecifiedBenchmarks();
}
