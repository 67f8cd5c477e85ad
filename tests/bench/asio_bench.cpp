// The same workloads with Asio's coroutines, where a timeout is a race against a timer.
#include <utility> // Asio 1.22 forgets it.

#include <asio/bind_cancellation_slot.hpp>
#include <asio/co_spawn.hpp>
#include <asio/experimental/awaitable_operators.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <benchmark/benchmark.h>

namespace {

using namespace asio::experimental::awaitable_operators;
using namespace std::chrono_literals;
using Async = asio::awaitable<void>;

constexpr int loopers = 100;
constexpr int rounds = 2000;

Async sleepFor(std::chrono::seconds span) {
    asio::steady_timer timer(co_await asio::this_coro::executor, span);
    co_await timer.async_wait(asio::use_awaitable);
}

Async yieldOnce() { co_await asio::post(co_await asio::this_coro::executor, asio::use_awaitable); }
Async innerScope() { co_await (yieldOnce() || sleepFor(5s)); }

Async nestTimeouts() {
    for (int i = 0; i < rounds; ++i)
        co_await (innerScope() || sleepFor(10s));
}

Async keepYielding() {
    const auto executor = co_await asio::this_coro::executor;
    for (int i = 0; i < rounds; ++i)
        co_await asio::post(executor, asio::use_awaitable);
}

Async sleepLong() { return sleepFor(1h); }

void measure(benchmark::State& state, Async (*body)(), bool cancel) {
    for ([[maybe_unused]] auto pass : state) {
        asio::io_context context(1);
        std::vector<asio::cancellation_signal> cancels(state.range());
        std::int64_t asExpected = 0;
        const auto count = [&](const std::exception_ptr& error) { asExpected += (error != nullptr) == cancel ? 1 : 0; };
        for (auto& signal : cancels)
            asio::co_spawn(context, body(), asio::bind_cancellation_slot(signal.slot(), count));
        if (cancel) {
            context.poll();
            for (auto& signal : cancels)
                signal.emit(asio::cancellation_type::terminal);
        }
        context.run();
        if (asExpected != state.range())
            state.SkipWithError("a worker ended in the wrong way");
    }
    state.SetItemsProcessed(state.iterations() * state.range() * (cancel ? 1 : rounds));
}

} // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    benchmark::RegisterBenchmark("timeouts", measure, nestTimeouts, false)->Arg(loopers)->UseRealTime();
    benchmark::RegisterBenchmark("cancel", measure, sleepLong, true)->Arg(100'000)->UseRealTime();
    benchmark::RegisterBenchmark("yield", measure, keepYielding, false)->Arg(loopers)->UseRealTime();
    benchmark::RunSpecifiedBenchmarks();
}
