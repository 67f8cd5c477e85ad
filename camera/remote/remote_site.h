// The stations of [[remote]], each followed by a task. Use it from the runtime's thread, and let its task end before
// the site is destroyed.
#pragma once

#include "camera/contract/site.h"
#include "camera/model/roles.h"
#include "core/condition.h"
#include "core/task.h"

namespace watchpost {

class DecodeSlots;
class RemoteStation;
class TaskGroup;

class RemoteSite final : public Site {
public:
    /// The list of stations follows the settings of the window's own station.
    explicit RemoteSite(Station& home);

    /// Spawn this task under `taskName`. The task runs until cancelled.
    Async<> run();
    [[nodiscard]] static Name taskName() { return workerName("other stations", WorkerKind::Station); }

    [[nodiscard]] std::vector<Member> members() const override;
    Async<Settings> test(RemoteSettings remote) override;

private:
    struct Entry {
        RemoteSettings settings;
        std::shared_ptr<RemoteStation> station;
        std::optional<Task<>> task;
    };

    void updateFromSettings();
    Async<> supervise(TaskGroup& group);
    Async<> follow(std::shared_ptr<RemoteStation> station, Address address);

    Station& home_;
    std::shared_ptr<DecodeSlots> decodeSlots_;
    std::vector<Entry> entries_;
    Condition changed_;
};

} // namespace watchpost
