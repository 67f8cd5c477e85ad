// How one shutdown went: when each worker was cancelled, and when it had cleaned up.
#pragma once

#include "camera/model/roles.h"

namespace watchpost {

struct ShutdownRecord {
    /// All times count from the start of the shutdown.
    struct Worker {
        QString name;
        WorkerKind kind = WorkerKind::Other;
        std::optional<Duration> cancelled; ///< Shielded work is let finish, and is never cancelled.
        std::optional<Duration> ended;     ///< The end is empty if the worker had not stopped by the deadline.
        bool leftCallBehind = false;       ///< One of its blocking calls would not return, and was abandoned.
    };

    [[nodiscard]] bool hasHeldDeadline() const;
    /// Returns null if there was no worker.
    [[nodiscard]] const Worker* slowest() const;
    /// Returns a text such as "132 ms of 3 s".
    [[nodiscard]] QString timeInWords() const;
    /// Says whether the deadline held, and which worker was the slowest.
    [[nodiscard]] QString verdict() const;

    Duration budget{};
    Duration elapsed{};
    std::vector<Worker> workers;
};

} // namespace watchpost
