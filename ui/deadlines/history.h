// The last minutes of the runtime's tasks and scopes, by worker. A scope that comes and goes with each frame is kept
// only as part of a pulse; one that lasts, or is touched by a cancellation, becomes a span.
#pragma once

#include "core/runtime.h"

#include <QStringList>

#include <deque>
#include <map>

namespace watchpost {

struct Span {
    struct Cut {
        TimePoint at;
        Outcome outcome = Outcome::Pending;
        std::uint64_t request = 0;
        std::uint64_t origin = 0;
        bool owner = false; ///< The request began here, and did not merely pass through.
        std::optional<TimePoint> settled;
    };

    [[nodiscard]] bool runsAt(TimePoint time) const { return start <= time && end.value_or(TimePoint::max()) > time; }

    std::uint64_t parent = 0;
    QString path; ///< Its own name and those above it, below the worker. Spans with one path share a row.
    QString name;
    int depth = 0;
    bool isTask = false;
    bool shielded = false;
    TimePoint start;
    std::optional<TimePoint> end;
    std::optional<TimePoint> deadline;
    std::optional<TimePoint> formerDeadline;
    TimePoint movedAt;
    QString wait; ///< If it is the innermost.
    std::optional<Cut> cut;
};

struct Lane {
    struct Pulse {
        TimePoint from;
        TimePoint to;
    };

    QString name;
    QString camera;
    std::uint64_t order = 0;
    std::map<std::uint64_t, Span> spans; ///< By the id of the task or scope, so oldest first.
    std::deque<Pulse> pulses;
    /// As last sampled: what the worker waits for, and the first of its deadlines to come.
    QString wait;
    QString scope;
    std::optional<TimePoint> deadline;
    Duration budget{};
    Duration longestRecentWait{};
    TimePoint longestWaitAt;
};

class History final : private ScopedObserver {
public:
    static constexpr Duration kept = 5min;

    History() { sample(); }

    /// Brings the running spans up to date.
    void sample();
    [[nodiscard]] const std::map<std::string, Lane>& lanes() const { return lanes_; }

private:
    void scopeLeft(const Timeout& scope) override;
    void taskEnded(const TaskNode& task) override;
    void cancellationRequested(const Cancellation& request) override;
    void cancellationEnded(const Cancellation& request) override;

    Lane& laneOf(const TaskNode& task);
    Span* find(std::uint64_t id);
    Span& record(Lane& lane, const TaskNode& task);
    Span& record(Lane& lane, const Timeout& scope);
    void sample(const TaskNode& task, TimePoint time);
    void forgetOld(TimePoint time);

    std::map<std::string, Lane> lanes_;
    TimePoint lastForgetting_;
};

/// The running task or scope with this id, if it still runs.
[[nodiscard]] TaskNode* findTask(std::uint64_t id);
[[nodiscard]] Timeout* findScope(std::uint64_t id);

} // namespace watchpost
