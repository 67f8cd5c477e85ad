// Looks after the data folder for as long as the station runs: checks it, reconciles it and makes room.
#pragma once

#include "camera/settings/settings.h"
#include "camera/storage/archive.h"

namespace watchpost {

class TaskGroup;

/// The settings are read anew on each round.
class Housekeeping {
public:
    Housekeeping(Archive& archive, const Settings& settings, EventBus& events, Budgets& budgets)
        : archive_(archive), settings_(settings), events_(events), budgets_(budgets) {}

    /// Until cancelled. Throws `StoreRefused`; any other trouble is an alarm.
    Async<> run();

private:
    Async<> doRounds(TaskGroup& group);
    Async<bool> tryStep(Async<> step);
    Async<> reconcileOrRetry();
    Async<> reconcileFiles();
    Async<> makeRoom();
    void tellOf(const Swept& swept);
    void tellOfAgeRule(Milliseconds waits);
    [[nodiscard]] CameraRef cameraOf(const StoredFile& file) const {
        return {file.camera, settings_.nameOf(file.camera)};
    }

    Archive& archive_;
    const Settings& settings_;
    EventBus& events_;
    Budgets& budgets_;
};

} // namespace watchpost
