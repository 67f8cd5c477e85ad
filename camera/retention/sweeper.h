// Retention at work on a real data folder. Any thread may call; calls block and throw a `Fault`.
#pragma once

#include "camera/retention/retention.h"
#include "camera/storage/store.h"

namespace watchpost {

struct DiskUse {
    qint64 ours = 0;
    qint64 free = 0;
};

/// Make one `Sweeper` for each run of the station.
class Sweeper {
public:
    struct Outcome {
        Swept swept;
        DiskUse use;
    };
    using Measure = std::function<Room(const QString& folder)>;

    explicit Sweeper(Measure measure = &Room::of) : measure_(std::move(measure)) {}

    /// The sweeper itself fills in the input's `recordedBytes`, and turns `deletesForAge` off if need be.
    Outcome sweep(Store& store, Retention::Input input, const std::stop_token& stopCutting = {});
    [[nodiscard]] Deletion preview(Store& store, const RetentionRules& rules);

private:
    /// Returns any trouble as text. A full disk needs its sweep most, so trouble does not stop the round.
    QString prepare(Store& store, Retention::Input& input);
    QString save(Store& store, const AgreedRules& agreedBefore, const RetentionState& stateBefore);

    Measure measure_;
    ThreadMutex mutex_; // The mutex guards the members below.
    Retention retention_;
    ArchiveClock clock_;
    int opening_ = 0; ///< The opening of the index from which the state was read.
    qint64 recordedBytes_ = 0;
    bool agreedRulesKnown_ = false;
    bool unsaved_ = false;
};

} // namespace watchpost
