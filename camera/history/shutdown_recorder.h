// Watches a shutdown, and notes when each worker is cancelled and when it ends.
#pragma once

#include "camera/contract/shutdown_record.h"
#include "core/runtime.h"

#include <map>

namespace watchpost {

class ShutdownRecorder final : private ScopedObserver {
public:
    /// Returns the workers in the order in which they were started.
    [[nodiscard]] std::vector<ShutdownRecord::Worker> workers() const;

private:
    void cancellationRequested(const Cancellation& request) override;
    void cancellationEnded(const Cancellation& request) override;
    void taskEnded(const TaskNode& task) override;
    void listWorkers();

    std::optional<TimePoint> start_;
    std::map<std::uint64_t, ShutdownRecord::Worker> workers_; ///< The key is the task's id.
};

} // namespace watchpost
