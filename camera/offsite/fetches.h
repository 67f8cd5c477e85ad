// Fetches clips from uplinks for the players, each under the fetch deadline. Use it from the runtime's thread.
#pragma once

#include "camera/offsite/copy_cache.h"
#include "camera/settings/budgets.h"
#include "core/condition.h"
#include "core/task.h"

namespace watchpost {

class TaskGroup;

class Fetches {
public:
    /// The settings and the budgets must outlive this object.
    Fetches(std::shared_ptr<Store> store, const Settings& settings, Budgets& budgets)
        : store_(std::move(store)), settings_(settings), budgets_(budgets) {}

    /// Runs until cancelled.
    Async<> run();
    /// Starts the fetch if need be, and waits for a moment. Returns the share of the file that has come, or no value
    /// once the file is whole. Throws the error of a fetch that has failed. A fetch that nobody has asked about for
    /// some seconds is cancelled.
    Async<std::optional<double>> ask(Copy copy);
    [[nodiscard]] CopyCache cache() const { return CopyCache::of(store_->folder(), settings_, store_); }

private:
    struct Fetch {
        Copy copy;
        Progress progress = makeProgress();
        TimePoint askedAt;
        std::optional<Task<>> task;
        std::optional<Result<>> outcome;
    };

    Async<> supervise(TaskGroup& group);
    Async<> fetch(std::shared_ptr<Fetch> one);

    std::shared_ptr<Store> store_;
    const Settings& settings_;
    Budgets& budgets_;
    std::map<QString, std::shared_ptr<Fetch>> fetches_; ///< The key is the file's path.
    Condition changed_;
};

} // namespace watchpost
