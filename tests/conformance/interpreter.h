// Runs the programs of the asyncio scenarios (see README.md beside this) with the public core API.
#pragma once

#include <watchpost/core.h>

#include <QJsonArray>
#include <QJsonObject>

#include <deque>
#include <map>

namespace watchpost::test {

struct TraceLine {
    int step = 0;
    qint64 milliseconds = 0;
    std::string outcome;
    bool operator==(const TraceLine&) const = default;
};

class Interpreter {
public:
    /// The channel has this capacity, and there is a semaphore for each number of permits.
    explicit Interpreter(std::size_t capacity = 1, const QJsonArray& permits = {});

    /// Spawns the program on this thread's runtime. The interpreter must outlive every task.
    Task<> start(const QJsonArray& program);
    /// At this time, ends the waits for the channel and the condition that nobody else would end.
    void releaseAt(TimePoint time);
    /// By step.
    [[nodiscard]] std::vector<TraceLine> trace() const;

    int cleanupsDue = 0;
    int cleanupsRun = 0;
    /// Each frame of the interpreter holds a copy, so its use count shows a leak.
    std::shared_ptr<int> frameToken = std::make_shared<int>();

private:
    Async<> block(QJsonArray steps, Timeout* scope, std::shared_ptr<int> token);
    Async<> part(const QJsonObject& step, const char* name, Timeout* scope);
    Async<> run(QJsonObject step, Timeout* scope);
    Async<> runTimeout(QJsonObject step);
    Async<> runCatch(QJsonObject step, Timeout* scope);
    Async<> runGather(QJsonObject step);
    Async<> runGroup(QJsonObject step, Timeout* scope);
    Async<> runRace(QJsonObject step);
    /// Runs a step that uses the channel, the condition or a semaphore.
    Async<> runSharing(QJsonObject step, Timeout* scope);
    void record(int step, const Result<>& ending);

    std::vector<TraceLine> trace_;
    std::map<int, std::string> results_; ///< What a step has returned, which stands in the trace in place of "ok".
    Channel<int> channel_;
    std::deque<Semaphore> semaphores_;
    Condition condition_;
    bool isReleased_ = false;
};

} // namespace watchpost::test
