// A runtime on a virtual clock, an observer that keeps all it hears, and small programs to cancel.
#pragma once

#include <watchpost/core.h>

#include <QCoreApplication>

#include <gmock/gmock.h>

namespace watchpost::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Witness final : ScopedObserver {
    void cancellationRequested(const Cancellation& request) override { requested.push_back(request.id); }
    void cancellationEnded(const Cancellation& request) override { ended.push_back(request); }
    void diagnosed(const Diagnosis& diagnosis) override { diagnoses.push_back(diagnosis); }

    /// "owner:outcome" for each cancellation, in the order they ended.
    [[nodiscard]] std::vector<std::string> outcomes() const {
        std::vector<std::string> lines;
        lines.reserve(ended.size());
        for (const auto& request : ended)
            lines.push_back(request.reason.owner + ":" + nameOf(request.outcome));
        return lines;
    }

    std::vector<std::uint64_t> requested;
    std::vector<Cancellation> ended;
    std::vector<Diagnosis> diagnoses;
};

inline Async<> nap(Duration span) { co_await sleep(span); }

inline Async<int> valueAfter(Duration span, int value) {
    co_await sleep(span);
    co_return value;
}

inline Async<> failAfter(Duration span, std::string message = "broken") {
    co_await sleep(span);
    throw std::runtime_error(message);
}

inline Async<> swallow(Async<> body) { static_cast<void>(co_await detail::Capture(std::move(body))); }

/// "ok", "cancelled", "timeout <scope>", or the error's message.
template <class T>
std::string endingOf(const Result<T>& result) {
    if (result.ok())
        return "ok";
    if (result.cancelled())
        return "cancelled";
    if (const auto expired = result.template errorAs<TimeoutError>())
        return "timeout " + expired->scope();
    return describe(result.error());
}

class OnVirtualClock : public testing::Test {
protected:
    /// Waits, then adds "<text>@<ms>" to the notes.
    Async<> note(std::string text, Duration delay = 0s) {
        if (delay > 0s)
            co_await sleep(delay);
        notes.push_back(text + "@" + std::to_string(toMilliseconds(simulation.elapsed())));
    }

    /// Runs until the task ends, and says how and when.
    template <class T>
    std::string ending(const Task<T>& task) {
        simulation.run([&]() -> Async<> { static_cast<void>(co_await gatherResults(std::vector{task})); });
        return endingOf(task.result()) + "@" + std::to_string(toMilliseconds(simulation.elapsed()));
    }

    template <class Body>
    std::string endingOfBody(Body body) {
        return ending(spawn("worker", std::move(body)));
    }

    /// Starts the body, and cancels it after the delay.
    template <class Body>
    auto cancelledAfter(Duration delay, Body body) {
        auto task = spawn("worker", std::move(body));
        simulation.advance(delay);
        task.cancel();
        return task;
    }

    std::vector<std::string> notes;
    Simulation simulation;
    Witness witness;
};

} // namespace watchpost::test
