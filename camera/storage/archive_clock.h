// The clock that files age by. It runs with the machine's uptime, so no step of the wall clock moves it. Only the time
// between two runs has to be taken from the wall clock. Up to a day of that is believed. A longer absence may be a
// wrong clock, so it is listed apart, where it can be left out of a file's age or taken back.
#pragma once

#include "camera/base/wall_clock.h"

#include <optional>
#include <vector>

namespace watchpost {

class Database;

struct ClockReading {
    [[nodiscard]] static ClockReading now() { return {wallTimeNow(), watchpost::uptime()}; }

    WallTime wall = 0;
    Milliseconds uptime{};
};

/// The clock is a plain value. Its times are in milliseconds, and were equal to the wall clock's when it first started.
class ArchiveClock {
public:
    static constexpr qint64 endOfTime = std::numeric_limits<qint64>::max();

    struct Absence {
        qint64 at = 0;
        qint64 length = 0;
        qint64 notedAt = 0;
        bool operator==(const Absence&) const = default;
    };
    /// The clock's state at the station's last sign of life.
    struct Saved {
        WallTime wall = 0;
        qint64 time = 0;
        /// How far the wall clock has been set back. Setting it forward again by that much is no absence.
        qint64 setBack = 0;
        std::vector<Absence> absences; ///< The oldest absence comes first.
    };

    ArchiveClock() = default;
    /// With nothing saved, the clock knows no past until `startFrom` is called.
    ArchiveClock(const std::optional<Saved>& saved, ClockReading reading);

    /// A rebuilt index has no sign of life but the files that are found. Call this before those files are added.
    void startFrom(std::optional<WallTime> newestFile);
    /// Advances the archive's time, and returns whether the wall clock has stepped.
    bool tick(ClockReading reading);

    /// Returns the archive's time as of the last tick.
    [[nodiscard]] qint64 now() const { return state_.time; }
    /// Returns the time that lies `span` before `time`. Only the absences that were noted up to `believedTo` count.
    [[nodiscard]] qint64 earlierBy(qint64 span, qint64 time, qint64 believedTo = endOfTime) const;
    [[nodiscard]] qint64 ageOf(qint64 time) const;
    /// Returns the archive's time at which a file that was found on the disk was finished. In doubt, the
    /// file counts as younger.
    [[nodiscard]] qint64 timeOfFound(WallTime end) const;
    [[nodiscard]] qint64 lastAbsenceNotedAt() const;
    [[nodiscard]] qint64 endOfLastRun() const { return endOfLastRun_; }
    [[nodiscard]] bool knowsPast() const { return knowsPast_; }
    [[nodiscard]] bool wasRebuilt() const { return wasRebuilt_; }
    [[nodiscard]] const Saved& saved() const { return state_; }

private:
    void noteAbsence(qint64 length);
    /// Shortens the newest absences by `length`. Returns the rest that they were too short to cover.
    qint64 takeBack(qint64 length);

    Saved state_;
    Milliseconds uptime_{};
    qint64 startedAt_ = 0;
    qint64 endOfLastRun_ = 0;
    qint64 setAhead_ = 0; ///< The sum of the wall clock's forward steps in this run that do not indicate an absence.
    bool startWasInDoubt_ = false;
    bool knowsPast_ = false;
    bool wasRebuilt_ = false;
};

/// `startClock` and `saveClock` block, and throw a `Fault`.
[[nodiscard]] ArchiveClock startClock(Database& index);
void saveClock(Database& index, const ArchiveClock& clock);

} // namespace watchpost
