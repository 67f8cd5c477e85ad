#include "camera/storage/archive_clock.h"

#include "camera/storage/database.h"

#include <ranges>

namespace watchpost {
namespace {

constexpr qint64 longestBelievedAbsence = toMilliseconds(24h);
/// A step of the wall clock up to this size casts no doubt on the clock.
constexpr qint64 harmlessStep = toMilliseconds(1min);
/// Forgetting an old absence only makes the files before it seem younger.
constexpr std::size_t mostAbsences = 1000;

} // namespace

ArchiveClock::ArchiveClock(const std::optional<Saved>& saved, ClockReading reading)
    : state_(saved.value_or(Saved{reading.wall, reading.wall})), uptime_(reading.uptime), endOfLastRun_(state_.time),
      knowsPast_(saved.has_value()), wasRebuilt_(!saved) {
    qint64 absence = reading.wall - state_.wall;
    if (absence < state_.setBack - longestBelievedAbsence && absence >= 0)
        state_.setBack = 0; // The clock has stayed where it was set, so it was wrong before.
    const qint64 setForwardAgain = std::clamp<qint64>(absence, 0, state_.setBack);
    state_.setBack -= setForwardAgain;
    absence -= setForwardAgain;

    startWasInDoubt_ = absence < -harmlessStep || absence > longestBelievedAbsence;
    state_.wall = reading.wall;
    state_.time += 1 + (startWasInDoubt_ ? 0 : std::max<qint64>(absence, 0));
    startedAt_ = state_.time;
    if (absence > longestBelievedAbsence)
        noteAbsence(absence);
    else if (absence < -harmlessStep)
        state_.setBack += takeBack(-absence);
}

void ArchiveClock::startFrom(std::optional<WallTime> newestFile) {
    if (knowsPast_)
        return;
    knowsPast_ = true;
    const qint64 absence = newestFile ? state_.wall - (now() - startedAt_) - *newestFile : 0;
    startWasInDoubt_ = absence > longestBelievedAbsence;
    if (startWasInDoubt_)
        noteAbsence(absence);
    else
        endOfLastRun_ -= std::max<qint64>(absence, 0);
}

void ArchiveClock::noteAbsence(qint64 length) {
    state_.absences.push_back({startedAt_, length, now()});
    if (state_.absences.size() > mostAbsences)
        state_.absences.erase(state_.absences.begin());
}

qint64 ArchiveClock::takeBack(qint64 length) {
    std::vector<Absence>& absences = state_.absences;
    while (length > 0 && !absences.empty()) {
        const qint64 taken = std::min(length, absences.back().length);
        length -= taken;
        absences.back().length -= taken;
        if (absences.back().length < harmlessStep)
            absences.pop_back();
    }
    return length;
}

bool ArchiveClock::tick(ClockReading reading) {
    const qint64 passed = (reading.uptime - uptime_).count();
    const qint64 step = reading.wall - state_.wall - passed;
    uptime_ = reading.uptime;
    state_.wall = reading.wall;
    state_.time += passed;
    if (step > harmlessStep) {
        const qint64 setForwardAgain = std::min(step, state_.setBack);
        state_.setBack -= setForwardAgain;
        // A step tells of the absence only if the clock was already in doubt at the start.
        if (startWasInDoubt_ && step - setForwardAgain > harmlessStep)
            noteAbsence(step - setForwardAgain);
        else
            setAhead_ += step - setForwardAgain;
    } else if (step < -harmlessStep) {
        const qint64 undone = std::min(-step, setAhead_);
        const qint64 rest = -step - undone;
        setAhead_ -= undone;
        state_.setBack += startWasInDoubt_ || rest > longestBelievedAbsence ? takeBack(rest) : rest;
    }
    return std::abs(step) > harmlessStep;
}

qint64 ArchiveClock::earlierBy(qint64 span, qint64 time, qint64 believedTo) const {
    for (const Absence& absence : std::views::reverse(state_.absences)) {
        if (absence.at > time || absence.notedAt > believedTo)
            continue;
        if (time - absence.at >= span)
            break;
        span = std::max<qint64>(span - (time - absence.at) - absence.length, 0);
        time = absence.at;
    }
    return time - span;
}

qint64 ArchiveClock::ageOf(qint64 time) const {
    qint64 age = now() - time;
    for (const Absence& absence : state_.absences)
        age += absence.at > time ? absence.length : 0;
    return age;
}

qint64 ArchiveClock::timeOfFound(WallTime end) const {
    // A clip that a crash has left may end after the last sign of life, and still belongs before the absence.
    constexpr qint64 lateClip = toMilliseconds(1h);
    const qint64 age = std::max<qint64>(state_.wall - setAhead_ - end, 0);
    const qint64 time = earlierBy(age, now());
    return earlierBy(age + lateClip, now()) < time && ageOf(time) < age ? time - 1 : time;
}

qint64 ArchiveClock::lastAbsenceNotedAt() const { return state_.absences.empty() ? 0 : state_.absences.back().notedAt; }

ArchiveClock startClock(Database& index) {
    const char* newestQuery = "SELECT end_ms + skew_ms FROM files WHERE waiting = ? ORDER BY 1 DESC LIMIT 1";
    const qint64 newestFile = std::max(index.number(newestQuery, {0}), index.number(newestQuery, {1}));
    std::optional<ArchiveClock::Saved> saved;
    for (const QVariantList& row : index.run("SELECT wall_ms, archive_ms, set_back_ms FROM clock")) {
        // A crash may have come a while after the last save.
        const qint64 since = std::max<qint64>(newestFile - row[1].toLongLong(), 0);
        saved = {row[0].toLongLong() + since, row[1].toLongLong() + since, row[2].toLongLong()};
    }
    if (!saved && newestFile > 0)
        saved = {newestFile, newestFile};
    for (const QVariantList& row : index.run("SELECT at_ms, length_ms, noted_ms FROM absences ORDER BY id")) {
        if (saved)
            saved->absences.push_back({row[0].toLongLong(), row[1].toLongLong(), row[2].toLongLong()});
    }
    return {saved, ClockReading::now()};
}

void saveClock(Database& index, const ArchiveClock& clock) {
    if (!clock.knowsPast())
        return;
    const ArchiveClock::Saved& saved = clock.saved();
    qint64 total = 0;
    for (const ArchiveClock::Absence& absence : saved.absences)
        total += absence.length;
    index.transaction([&] {
        index.run("INSERT INTO clock VALUES (1, ?1, ?2, 0, ?3)"
                  " ON CONFLICT DO UPDATE SET wall_ms = ?1, archive_ms = ?2, set_back_ms = ?3",
                  {saved.wall, saved.time, saved.setBack});
        if (index.number("SELECT coalesce(sum(length_ms), 0) = ? AND coalesce(max(noted_ms), 0) = ? FROM absences",
                         {total, clock.lastAbsenceNotedAt()}) != 0)
            return;
        index.run("DELETE FROM absences");
        for (const ArchiveClock::Absence& absence : saved.absences)
            index.run("INSERT INTO absences (at_ms, length_ms, noted_ms) VALUES (?, ?, ?)",
                      {absence.at, absence.length, absence.notedAt});
    });
}

} // namespace watchpost
