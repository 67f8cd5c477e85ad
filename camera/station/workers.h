// The station's cameras, uplinks or alerts: a task for each, that follows the settings. Use it from the runtime's
// thread.
#pragma once

#include "camera/model/roles.h"
#include "camera/settings/settings.h"
#include "core/gather.h"
#include "core/task_group.h"

namespace watchpost {

/// A `Unit` has `settings()`, `run()`, and `configure()`, which says whether the unit must start again.
template <class Unit>
class Workers {
public:
    /// Tasks are called `noun "Name"`.
    Workers(WorkerKind kind, const char* noun) : kind_(kind), noun_(noun) {}

    /// A unit starts again only if its connection or name has changed. `extras` go to a new unit's constructor.
    template <class UnitSettings>
    void follow(const std::vector<UnitSettings>& wanted, const Settings& station, auto&... extras) {
        std::erase_if(workers_, [&](const auto& entry) {
            const bool removed = std::ranges::count(wanted, entry.first, &UnitSettings::id) == 0;
            if (removed)
                entry.second.cancel("settings");
            return removed;
        });
        units_.clear();
        for (const UnitSettings& one : wanted) {
            std::shared_ptr<Unit>& unit = workers_[one.id()].unit;
            const bool isNew = !unit || unit->settings().name != one.name;
            if (isNew)
                unit = std::make_shared<Unit>(one, station, extras...);
            if (isNew || unit->configure(one, station))
                restart(one.id(), "settings");
            units_.push_back(unit);
        }
    }

    void restart(const QString& id, const char* owner) {
        const auto found = workers_.find(id);
        if (found != workers_.end() && !found->second.due) {
            found->second.due = true;
            found->second.cancel(owner);
        }
    }

    void startDue(TaskGroup& group) {
        for (auto& [id, worker] : workers_) {
            std::erase_if(worker.runs, [](const Task<>& run) { return run.done(); });
            if (worker.due) {
                worker.due = false;
                worker.runs.push_back(
                    group.spawn(workerName(noun_ + (" \"" + worker.unit->settings().name + '"'), kind_, id),
                                runAfter(worker.runs, worker.unit)));
            }
        }
    }

    /// The units are in the order of the settings.
    [[nodiscard]] const std::vector<std::shared_ptr<Unit>>& units() const { return units_; }

private:
    struct Worker {
        std::shared_ptr<Unit> unit;
        std::vector<Task<>> runs; ///< The newest run is last. Any other runs are cleaning up.
        bool due = true;          ///< The unit needs a new run.

        void cancel(const char* owner) const {
            if (!runs.empty())
                runs.back().cancel({Cause::User, owner});
        }
    };

    /// Keeps the unit alive while it runs, and starts only when its earlier runs have cleaned up.
    static Async<> runAfter(std::vector<Task<>> earlier, std::shared_ptr<Unit> unit) {
        if (!earlier.empty())
            co_await gatherResults(std::move(earlier));
        co_await unit->run();
    }

    WorkerKind kind_;
    const char* noun_;
    std::map<QString, Worker> workers_; ///< The key is the unit's id.
    std::vector<std::shared_ptr<Unit>> units_;
};

} // namespace watchpost
