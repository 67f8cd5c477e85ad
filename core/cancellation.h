// One request to cancel one task: who asked, why, what it interrupted and how it ended.
#pragma once

#include "core/clock.h"

#include <QString>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace watchpost {

enum class Cause : std::uint8_t { Deadline, User, Shutdown, Failure };

enum class Outcome : std::uint8_t {
    Pending,   ///< Still travelling, or cleanup is running.
    TimedOut,  ///< The scope that asked claimed it and threw `TimeoutError`.
    Cancelled, ///< The task, or the body of its group, ended by it.
    PassedUp,  ///< An outer scope or an outside request took it over.
    Swallowed, ///< The body caught it and returned as if nothing had happened.
    Failed,    ///< An ordinary error replaced it.
    Shielded,  ///< The caller stopped; the work behind a `shield` went on.
    Abandoned, ///< The caller stopped; a blocking call would not, and its thread was left behind.
};

[[nodiscard]] const char* nameOf(Cause cause);
[[nodiscard]] const char* nameOf(Outcome outcome);

struct Reason {
    Cause cause = Cause::User;
    std::string owner = "caller"; ///< The scope or the party that asked.
};

/// A scope that the task was inside when the request came.
struct CrossedScope {
    std::string name;
    std::optional<Duration> budget;
    std::optional<Duration> left;
};

struct Cancellation {
    std::uint64_t id = 0;
    std::uint64_t originId = 0; ///< The request that was handed down to this task; its own id if it began here.
    Reason reason;
    std::optional<Duration> budget; ///< Of the owning scope.
    std::uint64_t taskId = 0;
    std::string task;
    QString tag;
    std::string wait;                 ///< What the task was waiting for.
    std::vector<CrossedScope> scopes; ///< Outermost first.
    TimePoint requestedAt;
    Duration cleanup{}; ///< From the request to its outcome.
    Outcome outcome = Outcome::Pending;
    std::optional<Outcome> leftBehind; ///< `Shielded` or `Abandoned`, once work has been left running.
};

using CancellationPtr = std::shared_ptr<Cancellation>;

} // namespace watchpost
