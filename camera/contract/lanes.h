// A station's tasks and scopes over time, with a lane for each worker. A scope that comes and goes with each frame is
// kept only as part of a pulse; one that lasts, or is touched by a cancellation, becomes a span.
#pragma once

#include "camera/base/roles.h"
#include "camera/settings/limits.h"

#include <deque>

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
    std::optional<Limit> limit; ///< If it is a scope from the table of deadlines.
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
    static constexpr Duration kept = 5min;

    struct Pulse {
        TimePoint from;
        TimePoint to;
    };

    QString key; ///< In `Lanes`.
    WorkerKind kind = WorkerKind::Other;
    QString id; ///< Of its role.
    QString name;
    QString camera; ///< The name of the camera that it is.
    std::uint64_t order = 0;
    std::map<std::uint64_t, Span> spans; ///< By the id of the task or scope, so oldest first.
    std::deque<Pulse> pulses;
    /// As last sampled: what the worker waits for, and the first of its deadlines to come.
    QString wait;
    std::optional<Limit> limit;
    std::optional<TimePoint> deadline;
    Duration budget{};
    Duration longestRecentWait{};
    TimePoint longestWaitAt;
};

using Lanes = std::map<QString, Lane>;

struct RecentLanes {
    TimePoint now;
    Lanes lanes;
};

} // namespace watchpost
