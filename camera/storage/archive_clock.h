// The clock that files age by. It runs with the machine's uptime, so no step of the wall clock moves it. Only the time
// between two runs has to be taken from the wall clock, and a long one is believed only after a day of running.
#pragma once

#include "camera/base/wall_clock.h"
#include "camera/storage/database.h"

#include <optional>

namespace watchpost {

/// Calls block, and belong inside `Index::use`.
class ArchiveClock {
public:
    static constexpr Milliseconds probation = 24h;

    /// Goes on from the last sign of life in the index.
    void start(Database& index);
    /// An index that is rebuilt has no sign of life but the files that are found. Call it before they are added.
    void startFrom(std::optional<WallTime> newestFile);
    /// Notices steps, ends the probation, and leaves a sign of life. Call it every few seconds.
    void tick(Database& index);

    [[nodiscard]] qint64 now() const { return offset_ + uptime().count(); }
    /// When a file that was found, not made, was finished. In doubt it is the younger reading.
    [[nodiscard]] qint64 timeOfFound(WallTime end) const;
    /// While the wall clock is in doubt: files finished before this time are not to be deleted for their age.
    [[nodiscard]] std::optional<qint64> doubtsBefore() const;
    /// How much longer that lasts.
    [[nodiscard]] Milliseconds probationLeft() const { return Milliseconds(waitLeft_); }

private:
    void resume(WallTime lastWall, qint64 lastTime);
    void beginProbation();
    void endProbation(Database& index);

    qint64 offset_ = 0;
    qint64 startedAt_ = 0;
    qint64 lastTick_ = 0;
    std::optional<qint64> lastSaved_;
    qint64 skew_ = 0;        ///< This clock less the wall clock, at the last tick
    qint64 earlierSkew_ = 0; ///< and at the end of the run before.
    qint64 waitLeft_ = 0;
    qint64 doubtSince_ = 0;
    qint64 away_ = 0;  ///< What the wall clock says has passed between runs, and is not yet believed.
    qint64 steps_ = 0; ///< The sum of this run's other steps.
    bool knowsPast_ = false;
};

} // namespace watchpost
