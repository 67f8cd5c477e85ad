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
    Pending,   ///< The request is still travelling, or cleanup is running.
    TimedOut,  ///< The scope that asked claimed the cancellation and threw `TimeoutError`.
    Cancelled, ///< The cancellation ended the task, or the body of its group.
    PassedUp,  ///< An outer scope or an outside request took the cancellation over.
    Swallowed, ///< The body caught the cancellation and returned as if nothing had happened.
    Failed,    ///< An ordinary error replaced the cancellation.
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
    /// The id of the request that was handed down to this task, or `id` if the request began here.
    std::uint64_t originId = 0;
    Reason reason;
    std::optional<Duration> budget; ///< The budget of the scope that asked.
    std::uint64_t taskId = 0;
    std::string task;
    QString tag;
    std::string wait;                 ///< What the task was waiting for.
    std::vector<CrossedScope> scopes; ///< The outermost scope comes first.
    TimePoint requestedAt;
    Duration cleanup{}; ///< The time from the request to its outcome.
    Outcome outcome = Outcome::Pending;
    std::optional<Outcome> leftBehind; ///< `Shielded` or `Abandoned`, once work has been left running.
};

using CancellationPtr = std::shared_ptr<Cancellation>;

} // namespace watchpost
