// Compares the files that one uplink should have with those that it has, for ever and at a bounded cost, and mends the
// difference or tells of it. Use it from the runtime's thread.
#pragma once

#include "camera/offsite/comparison.h"
#include "camera/offsite/namesakes.h"
#include "camera/offsite/server_calls.h"
#include "camera/storage/archive.h"
#include "camera/storage/uplink_rows.h"

namespace watchpost {

class BackupWorker;

class CopyKeeper {
public:
    struct Setup {
        UplinkSettings uplink;
        Archive& archive;
        Budgets& budgets;
        std::shared_ptr<BackupKeys> keys;
        BackupWorker* backup; ///< Null if the uplink has no backup.
        std::function<bool()> isOutboxEmpty;
        std::function<void()> onQueued;
        std::function<void()> onProblemChanged;
    };

    explicit CopyKeeper(Setup setup) : setup_(std::move(setup)), calls_(setup_.uplink, setup_.budgets) {}

    /// Runs until cancelled.
    Async<> run();
    /// Wakes the keeper, because there may be something to do.
    void wake();
    void noteProtectionChanged();

    /// Returns what is wrong with the copies: an empty text if nothing is, and no value until that is known.
    [[nodiscard]] const std::optional<QString>& problem() const { return problem_; }

private:
    struct Chore {
        Async<bool> (CopyKeeper::*work)();
        TimePoint restsUntil;
        std::optional<TimePoint> failsSince;
        QString failure;
    };
    struct KnownNamesakes {
        Namesakes stations;
        TimePoint lookedAt = TimePoint::min();
    };

    /// Each of these chores returns whether it has had work, and so may have more.
    Async<bool> doChores();
    Async<bool> askAboutNext();
    Async<bool> removeNeedlessParts();
    Async<bool> removeExpired();
    Async<bool> retryUndeletable();
    Async<bool> queueUnsent();
    /// Takes over from an uplink that is no longer configured, if this server has that uplink's files.
    Async<bool> lookForFormerUplink();

    Async<Seen> lookPatientlyFor(Copy copy);
    Async<> askAbout(Copy copy);
    Async<bool> isKeptByAnother(Copy copy);
    /// Returns whether the copy is gone.
    Async<bool> removeIfUnwanted(Copy copy);
    Async<> reviewProblem();

    Setup setup_;
    ServerCalls calls_;
    std::array<Chore, 6> chores_{{{&CopyKeeper::lookForFormerUplink},
                                  {&CopyKeeper::queueUnsent},
                                  {&CopyKeeper::askAboutNext},
                                  {&CopyKeeper::removeNeedlessParts},
                                  {&CopyKeeper::removeExpired},
                                  {&CopyKeeper::retryUndeletable}}};

    /// The key is the folder, since a renamed station has copies in its old folder.
    std::map<QString, KnownNamesakes> namesakes_;
    std::map<qint64, int> failuresByCopy_;
    uplinkRows::Search unsent_;
    qint64 expiredAfterId_ = 0; ///< The expired copies up to this file id are kept by another station.
    qint64 partsCheckedFor_ = -1;
    TimePoint nextSample_;
    TimePoint nextProtected_;
    TimePoint nextUndeletable_;
    TimePoint nextFormer_;
    TimePoint nextExpired_;
    TimePoint nextUnsent_;
    TimePoint startedAt_ = now();
    TimePoint lostAgainAt_ = TimePoint::min();
    TimePoint askedForRehearsalAt_ = TimePoint::min();
    bool samplesOldest_ = true;
    std::optional<bool> showsFiles_; ///< Whether the server has answered the last question about a file.
    bool isAwake_ = false;
    QString refusal_;
    std::optional<QString> problem_;
    Condition woken_;
};

} // namespace watchpost
