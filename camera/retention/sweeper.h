// Retention at work on a real data folder. Calls block and throw a `Fault`; any thread.
#pragma once

#include "camera/retention/retention.h"
#include "camera/storage/store.h"

namespace watchpost {

struct DiskUse {
    qint64 ours = 0;
    qint64 free = 0;
};

/// Make one for each run of the station.
class Sweeper {
public:
    struct Outcome {
        Swept swept;
        DiskUse use;
    };
    using Measure = std::function<Room(const QString& folder)>;

    explicit Sweeper(Measure measure = &Room::of) : measure_(std::move(measure)) {}

    /// Fills in the input's recorded bytes, and whether to delete for age, by itself.
    Outcome sweep(Store& store, Retention::Input input, const std::stop_token& stopCutting = {});
    [[nodiscard]] Deletion preview(Store& store, const RetentionRules& rules);

private:
    /// Returns the trouble that it met. A full disk needs its sweep most, so that does not stop the round.
    QString prepare(Store& store, Retention::Input& input);
    QString save(Store& store, const AgreedRules& agreedBefore, const RetentionState& stateBefore);

    Measure measure_;
    std::mutex mutex_; // It guards the rest.
    Retention retention_;
    ArchiveClock clock_;
    int opening_ = 0; ///< Of the index that the state was read from.
    qint64 recordedBytes_ = 0;
    bool agreedRulesKnown_ = false;
    bool unsaved_ = false;
};

} // namespace watchpost
