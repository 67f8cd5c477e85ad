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

/// A plain value. Its times are milliseconds, and began at the wall clock's.
class ArchiveClock {
public:
    static constexpr qint64 endOfTime = std::numeric_limits<qint64>::max();

    struct Absence {
        qint64 at = 0;
        qint64 length = 0;
        qint64 notedAt = 0;
        bool operator==(const Absence&) const = default;
    };
    /// The last sign of life.
    struct Saved {
        WallTime wall = 0;
        qint64 time = 0;
        /// How far the wall clock has been set back. Setting it forward again by that much is no absence.
        qint64 setBack = 0;
        std::vector<Absence> absences; ///< Oldest first.
    };

    ArchiveClock() = default;
    /// With nothing saved, it knows no past until `startFrom`.
    ArchiveClock(const std::optional<Saved>& saved, ClockReading reading);

    /// An index that is rebuilt has no sign of life but the files that are found. Call it before they are added.
    void startFrom(std::optional<WallTime> newestFile);
    /// Moves it on, and notices steps of the wall clock.
    void tick(ClockReading reading);

    /// As of the last tick.
    [[nodiscard]] qint64 now() const { return state_.time; }
    /// The time that lies a span before another. It counts only the absences that were noted up to `believedTo`.
    [[nodiscard]] qint64 earlierBy(qint64 span, qint64 time, qint64 believedTo = endOfTime) const;
    [[nodiscard]] qint64 ageOf(qint64 time) const;
    /// When a file that was found, not made, was finished. In doubt it is the younger reading.
    [[nodiscard]] qint64 timeOfFound(WallTime end) const;
    [[nodiscard]] qint64 lastAbsenceNotedAt() const;
    [[nodiscard]] qint64 endOfLastRun() const { return endOfLastRun_; }
    [[nodiscard]] bool knowsPast() const { return knowsPast_; }
    [[nodiscard]] bool wasRebuilt() const { return wasRebuilt_; }
    [[nodiscard]] const Saved& saved() const { return state_; }

private:
    void noteAbsence(qint64 length);
    /// Returns what no absence was long enough to take.
    qint64 takeBack(qint64 length);

    Saved state_;
    Milliseconds uptime_{};
    qint64 startedAt_ = 0;
    qint64 endOfLastRun_ = 0;
    qint64 setAhead_ = 0; ///< The steps forward in this run that tell of no absence.
    bool startWasInDoubt_ = false;
    bool knowsPast_ = false;
    bool wasRebuilt_ = false;
};

/// These block, and throw a `Fault`.
[[nodiscard]] ArchiveClock startClock(Database& index);
void saveClock(Database& index, const ArchiveClock& clock);

} // namespace watchpost
