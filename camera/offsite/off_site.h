// All that a web or S3 uplink does besides uploading: the live parts, the backup, and looking after the files on the
// server. Use it from the runtime's thread.
#pragma once

#include "camera/offsite/backup_worker.h"
#include "camera/offsite/copy_keeper.h"
#include "camera/offsite/live_sender.h"

namespace watchpost {

class OffSiteWorkers final : public QObject {
public:
    struct Setup {
        UplinkSettings uplink;
        const Settings& station; ///< The settings must outlive the workers, like the other references.
        Archive& archive;
        EventBus& events;
        Budgets& budgets;
        std::shared_ptr<std::atomic<int>> livePartsUnderWay;
        std::vector<Copy>& unindexedLiveParts;
        std::function<bool()> isOutboxEmpty;
        std::function<void()> onQueued;
        std::function<void()> onProblemChanged;
    };

    explicit OffSiteWorkers(const Setup& setup);

    /// Runs until cancelled. `hasChanged` says that the owner has changed the uplink, or asked to try it again.
    Async<> run(bool hasChanged);
    void noteSent();
    /// Brings the next backup forward, because the settings have changed, or the server works again.
    void backUpSoon();
    /// The last good backup says nothing of the server any more, until another has worked.
    void proveServerAgain();

    /// What is wrong with the backup or the copies: empty if nothing is, and no value until that is known.
    [[nodiscard]] std::optional<QString> problem() const;

private:
    std::shared_ptr<BackupKeys> keys_;
    std::unique_ptr<BackupWorker> backup_;
    CopyKeeper copies_;
    std::optional<LiveSender> live_;
};

} // namespace watchpost
