// Keeps the station's backup on one uplink, and takes live parts away once the backup knows of their clip. Use it from
// the runtime's thread.
#pragma once

#include "camera/storage/archive.h"
#include "camera/storage/backup_place.h"
#include "camera/uplink/server_calls.h"
#include "core/semaphore.h"

namespace watchpost {

class BackupWorker {
public:
    /// The station's settings are read anew each time, and must outlive it.
    BackupWorker(const UplinkSettings& uplink, const Settings& station, Archive& archive, Budgets& budgets)
        : uplink_(uplink), station_(station), archive_(archive), forPasses_(uplink, budgets),
          forRecent_(uplink, budgets) {}

    /// Runs until cancelled.
    Async<> run();
    void noteLiveParts();
    void noteClipSent();
    /// The server works again, so there is no need to back off.
    void retrySoon();

    /// Why the last try failed; empty if it did not.
    QString problem;
    std::function<void()> onProblemChanged = [] {};

private:
    Async<> keepPassing();
    Async<> keepRecentFresh();
    Async<> pass();
    Async<> backUp();
    Async<> putRecent();
    Async<> putHead(std::vector<qint64> hours);

    UplinkSettings uplink_;
    const Settings& station_;
    Archive& archive_;
    ServerCalls forPasses_;
    ServerCalls forRecent_;
    std::optional<BackupPlace> place_;
    QJsonObject head_; ///< As the server has it.
    TimePoint lastPass_ = now();
    TimePoint nextPass_;
    bool hasNewParts_ = false;
    bool hasNewClips_ = true;
    Semaphore writingRecent_{"an earlier piece", 1};
    Condition changed_;
};

} // namespace watchpost
