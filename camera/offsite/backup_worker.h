// Keeps the station's backup on one uplink up to date, and rehearses it. Use it from the runtime's thread.
#pragma once

#include "camera/offsite/rehearsal.h"
#include "camera/offsite/server_calls.h"
#include "camera/storage/archive.h"
#include "core/semaphore.h"

namespace watchpost {

class BackupWorker {
public:
    struct Setup {
        UplinkSettings uplink;
        const Settings& station; ///< The worker reads these settings anew each time.
        Archive& archive;
        Budgets& budgets;
        std::shared_ptr<BackupKeys> keys;
        /// The worker calls this after each pass, and when the problem has changed.
        std::function<void()> onChange;
    };

    explicit BackupWorker(Setup setup)
        : setup_(std::move(setup)), forPasses_(setup_.uplink, setup_.budgets),
          forRecent_(setup_.uplink, setup_.budgets) {}

    /// Runs until cancelled.
    Async<> run();
    void noteLiveParts();
    /// Notes that the uplink has gained or lost files.
    void noteNewCopies();
    /// Brings the next pass forward, because the settings or the protected ranges may have changed, or the server works
    /// again.
    void passSoon();
    void forgetSuccess();
    /// Asks for a rehearsal, because the server has lost files, and may have lost the backup too.
    void rehearseSoon();

    /// Why the backup is not as it should be: empty if it is, and no value until that is known.
    [[nodiscard]] const std::optional<QString>& problem() const { return problem_; }
    /// Whether the server has given a piece of the backup back, which shows that this login may read.
    [[nodiscard]] bool hasReadBack() const { return hasReadBack_; }
    /// The backup knows of each file that was sent by this time on the archive's clock.
    [[nodiscard]] qint64 coversUpTo() const { return coversUpTo_; }

private:
    Async<> keepPassing();
    Async<> keepRecentFresh();
    Async<> pass();
    Async<> openWriter();
    /// Returns whether the server now has every hour, if only as it was some minutes ago.
    Async<bool> putHours();
    Async<> putRecent();
    Async<> removeObsolete();
    Async<bool> isRehearsalDue();
    Async<> rehearseNow(bool isComplete);
    Async<> removePlain();
    void passWithin(Duration pause);

    Setup setup_;
    ServerCalls forPasses_;
    ServerCalls forRecent_;
    std::optional<BackupWriter> writer_;
    int opening_ = 0;         ///< The opening of the index at which `writer_` was made.
    qint64 cleanUpTo_ = 0;    ///< No hour with this serial or an earlier one is waiting.
    WallTime hoursPutAt_ = 0; ///< When the server last got every hour that had changed.
    qint64 coversUpTo_ = 0;
    TimePoint lastPass_ = now();
    TimePoint nextPass_;
    TimePoint notBefore_; ///< While the server refuses, no pass is brought forward to before this time.
    TimePoint plainTriedAt_ = TimePoint::min();
    int passesSinceLook_ = 0;
    int failedRehearsals_ = 0;
    bool hasNewParts_ = false;
    bool hasNewCopies_ = true;
    bool hasDeleted_ = false;
    bool wantsRehearsal_ = false;
    bool hasReadBack_ = false;
    QString rehearsalProblem_;
    QString plainProblem_;
    std::optional<QString> problem_;
    Semaphore writingRecent_{"an earlier piece", 1};
    Condition changed_;
};

} // namespace watchpost
