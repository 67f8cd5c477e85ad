#include "tests/conformance/interpreter.h"

#include <algorithm>

namespace watchpost::test {
namespace {

Milliseconds spanOf(const QJsonObject& step) { return Milliseconds(step["ms"].toInteger()); }

std::string outcomeOf(const Result<>& ending) {
    if (ending.ok())
        return "ok";
    if (ending.cancelled())
        return "cancelled";
    if (ending.errorAs<TimeoutError>())
        return "timeout";
    if (ending.errorAs<GroupError>())
        return "errors";
    return ending.errorAs<std::domain_error>() ? "error" : describe(ending.error());
}

/// Python's `except BaseException`.
Async<Result<>> endingOf(Async<> body) {
    try {
        co_await std::move(body);
    } catch (...) {
        co_return Result<>::failure(std::current_exception());
    }
    co_return Result<>();
}

} // namespace

Interpreter::Interpreter(std::size_t capacity, const QJsonArray& permits) : channel_("the channel", capacity) {
    for (const QJsonValue count : permits)
        semaphores_.emplace_back("a permit", count.toInt());
}

void Interpreter::releaseAt(TimePoint time) {
    spawn("release", [this, time]() -> Async<> {
        co_await sleepUntil(time);
        isReleased_ = true;
        channel_.close();
        condition_.notifyAll();
    });
}

Task<> Interpreter::start(const QJsonArray& program) {
    const auto root = spawn("root", block(program, nullptr, frameToken));
    spawnShielded("witness", [this, root]() -> Async<> {
        const auto results = co_await gatherResults(std::vector{root});
        record(0, results[0]);
    });
    return root;
}

std::vector<TraceLine> Interpreter::trace() const {
    auto sorted = trace_;
    std::ranges::sort(sorted, {}, &TraceLine::step);
    return sorted;
}

void Interpreter::record(int step, const Result<>& ending) {
    const auto result = results_.extract(step);
    trace_.push_back({step, toMilliseconds(now().time_since_epoch()), result ? result.mapped() : outcomeOf(ending)});
}

Async<> Interpreter::block(QJsonArray steps, Timeout* scope, std::shared_ptr<int> /*token*/) {
    for (const QJsonValue step : steps) {
        const Result<> ending = co_await endingOf(run(step.toObject(), scope));
        record(step["id"].toInt(), ending);
        ending.value();
    }
}

Async<> Interpreter::part(const QJsonObject& step, const char* name, Timeout* scope) {
    return block(step[name].toArray(), scope, frameToken);
}

Async<> Interpreter::run(const QJsonObject step, Timeout* scope) {
    const QString op = step["op"].toString();
    if (op == "sleep") {
        co_await sleep(spanOf(step));
    } else if (op == "raise") {
        throw std::domain_error("raised");
    } else if (op == "timeout") {
        co_await runTimeout(step);
    } else if (op == "reschedule") {
        if (scope && !scope->expired())
            scope->reschedule(now() + spanOf(step));
    } else if (op == "wait_for") {
        co_await waitFor("wait_for", spanOf(step), part(step, "body", nullptr));
    } else if (op == "finally") {
        ++cleanupsDue;
        co_await finally(part(step, "body", scope), [&] {
            ++cleanupsRun;
            return part(step, "cleanup", scope);
        });
    } else if (op == "catch") {
        co_await runCatch(step, scope);
    } else if (op == "shield") {
        co_await shield("shielded", part(step, "body", nullptr));
    } else if (op == "gather") {
        co_await runGather(step);
    } else if (op == "group") {
        co_await runGroup(step, scope);
    } else if (op == "race") {
        co_await runRace(step);
    } else {
        co_await runSharing(step, scope);
    }
}

Async<> Interpreter::runSharing(const QJsonObject step, Timeout* scope) {
    const QString op = step["op"].toString();
    const int id = step["id"].toInt();
    if (op == "hold") {
        const Semaphore::Permit permit = co_await semaphores_.at(step["semaphore"].toInt()).acquire();
        co_await part(step, "body", scope);
    } else if (op == "send") {
        const bool isSent = co_await channel_.send(id);
        results_[id] = isSent ? "ok" : "closed";
    } else if (op == "receive") {
        const std::optional<int> item = co_await channel_.receive();
        results_[id] = item ? "item " + std::to_string(*item) : "closed";
    } else if (op == "close") {
        channel_.close();
    } else if (op == "notify") {
        condition_.notifyAll();
    } else if (op == "wait") {
        if (!isReleased_)
            co_await condition_.wait("a notification");
    } else if (op == "wait_until") {
        if (!isReleased_)
            co_await condition_.waitUntil(now() + spanOf(step), "a notification");
    } else {
        throw std::invalid_argument("unknown op " + op.toStdString());
    }
}

Async<> Interpreter::runRace(const QJsonObject step) {
    const auto numbered = [this](QJsonArray steps, int number) -> Async<int> {
        co_await block(std::move(steps), nullptr, frameToken);
        co_return number;
    };
    std::vector<Task<int>> runners;
    for (const QJsonValue child : step["children"].toArray())
        runners.push_back(spawn("runner", numbered(child.toArray(), static_cast<int>(runners.size()))));
    const int winner = co_await race("race", std::move(runners));
    results_[step["id"].toInt()] = "winner " + std::to_string(winner);
}

Async<> Interpreter::runTimeout(const QJsonObject step) {
    Timeout scope("timeout");
    if (!step["ms"].isNull())
        scope.reschedule(now() + spanOf(step));
    co_await scope.run(part(step, "body", &scope));
}

Async<> Interpreter::runCatch(const QJsonObject step, Timeout* scope) {
    const Result<> ending = co_await endingOf(part(step, "body", scope));
    if (outcomeOf(ending) == step["what"].toString().toStdString())
        co_await part(step, "handler", scope);
    else
        ending.value();
}

Async<> Interpreter::runGather(const QJsonObject step) {
    std::vector<Task<>> children;
    for (const QJsonValue child : step["children"].toArray())
        children.push_back(spawn("child", block(child.toArray(), nullptr, frameToken)));
    if (step["return_exceptions"].toBool())
        co_await gatherResults(std::move(children));
    else
        co_await gather(std::move(children));
}

Async<> Interpreter::runGroup(const QJsonObject step, Timeout* scope) {
    co_await taskGroup("group", [&](TaskGroup& group) {
        for (const QJsonValue child : step["children"].toArray())
            group.spawn("member", block(child.toArray(), nullptr, frameToken));
        return part(step, "body", scope);
    });
}

} // namespace watchpost::test
