// Looks after the data folder for as long as the station runs: checks it, reconciles it and makes room. Use it from the
// runtime's thread.
#pragma once

#include "camera/retention/sweeper.h"
#include "camera/storage/archive.h"
#include "camera/storage/clip_check.h"
#include "core/semaphore.h"

namespace watchpost {

class TaskGroup;

/// The settings are read anew on each round.
class Housekeeping {
public:
    Housekeeping(Archive& archive, const Settings& settings, EventBus& events, Budgets& budgets)
        : archive_(archive), settings_(settings), events_(events), budgets_(budgets) {}

    /// Runs until cancelled. Throws `StoreRefused`; any other trouble raises the alarm.
    Async<> run();
    /// Returns the files that were held, which are then deleted or protected.
    Async<Deletion> answer(Answer given);
    /// What would go at once if the owner agreed to these rules.
    Async<Deletion> preview(RetentionRules rules);

    [[nodiscard]] const DiskUse& use() const { return use_; }
    /// Returns the words of a held deletion, or empty text if nothing is held.
    [[nodiscard]] const QString& notice() const { return notice_; }

private:
    Async<> doRounds(TaskGroup& group);
    Async<bool> tryStep(Async<> step);
    Async<> reconcileThenMakeRoom();
    Async<> reconcileFiles();
    Async<> checkFiles();
    Async<> untilIndexIsComplete();
    Async<> makeRoom();
    /// The owner should not have to wait for a clip to be cut, so the cut gives way.
    Async<Semaphore::Permit> takeTurnForOwner();
    /// The caller must hold a permit of `sweeping_`.
    Async<Swept> sweep(Answer given);
    void tellOf(const Swept& swept);
    void raiseAlarmOf(const Swept& swept);
    void tellOfNotice(const Swept& swept);
    [[nodiscard]] bool indexIsComplete() const { return reconciledOpening_ == archive_.store()->index.openings(); }
    [[nodiscard]] CameraRef cameraOf(const StoredFile& file) const {
        return {file.camera, settings_.nameOf(file.camera)};
    }

    Archive& archive_;
    const Settings& settings_;
    EventBus& events_;
    Budgets& budgets_;
    std::shared_ptr<Sweeper> sweeper_ = std::make_shared<Sweeper>();
    std::shared_ptr<FileCheck> fileCheck_ = std::make_shared<FileCheck>();
    Semaphore sweeping_{"an earlier round of deleting", 1};
    std::stop_source cutting_; ///< This source stops the cutting of clips in the round that is under way.
    int callersWaiting_ = 0;
    TimePoint sweptAt_ = now();
    std::optional<int> reconciledOpening_;
    Condition reconciled_;
    DiskUse use_;
    QString notice_;
    std::optional<Notice> toldOf_;
};

} // namespace watchpost
