// Runs the programs of the asyncio scenarios (see README.md beside this) with the public core API.
#pragma once

#include <watchpost/core.h>

#include <QJsonArray>
#include <QJsonObject>

namespace watchpost::test {

struct TraceLine {
    int step = 0;
    qint64 milliseconds = 0;
    std::string outcome;
    bool operator==(const TraceLine&) const = default;
};

class Interpreter {
public:
    /// Spawns the program on this thread's runtime. The interpreter must outlive every task.
    Task<> start(const QJsonArray& program);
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
    void record(int step, const Result<>& ending);

    std::vector<TraceLine> trace_;
};

} // namespace watchpost::test
