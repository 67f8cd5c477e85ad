#include "camera/storage/archive_clock.h"

namespace watchpost {
namespace {

constexpr qint64 longestBelievedAbsence = toMilliseconds(24h);
/// A smaller correction says nothing against the clock.
constexpr qint64 harmlessStep = toMilliseconds(1min);
constexpr qint64 saveEvery = toMilliseconds(1min);
/// What is left of it until its end has been saved.
constexpr qint64 probationServed = 1;

qint64 newestMade(Database& index) {
    const char* query = "SELECT end_ms + skew_ms FROM files WHERE waiting = ? ORDER BY 1 DESC LIMIT 1";
    return std::max(index.number(query, {0}), index.number(query, {1}));
}

} // namespace

void ArchiveClock::start(Database& index) {
    *this = {};
    const auto saved = index.run("SELECT wall_ms, archive_ms, wait_ms, doubt_since_ms, away_ms FROM clock");
    if (saved.empty()) // Version 1 kept files that a wrong clock had dated ahead. They must not set this one.
        index.run("UPDATE files SET skew_ms = ?1 - end_ms WHERE waiting IN (0, 1) AND end_ms + skew_ms > ?1",
                  {wallTimeNow()});
    if (!saved.empty()) {
        waitLeft_ = saved[0][2].toLongLong();
        doubtSince_ = saved[0][3].toLongLong();
        away_ = saved[0][4].toLongLong();
        // A crash may have come a while after the last save.
        const qint64 since = std::max<qint64>(newestMade(index) - saved[0][1].toLongLong(), 0);
        resume(saved[0][0].toLongLong() + since, saved[0][1].toLongLong() + since);
    } else if (const qint64 newest = newestMade(index); newest > 0) {
        resume(newest, newest);
    } else {
        resume(wallTimeNow(), wallTimeNow());
        knowsPast_ = false;
    }
}

void ArchiveClock::resume(WallTime lastWall, qint64 lastTime) {
    const qint64 absence = wallTimeNow() - lastWall;
    const bool believable = absence > -harmlessStep && absence <= longestBelievedAbsence;
    startedAt_ = lastTick_ = lastTime + 1 + (believable ? std::max<qint64>(absence, 0) : 0);
    offset_ = startedAt_ - uptime().count();
    skew_ = startedAt_ - wallTimeNow();
    earlierSkew_ = lastTime - lastWall;
    knowsPast_ = true;
    if (!believable) {
        away_ += absence;
        beginProbation();
    } else if (waitLeft_ == 0) {
        away_ = 0;
    }
}

void ArchiveClock::startFrom(std::optional<WallTime> newestFile) {
    if (std::exchange(knowsPast_, true) || !newestFile || wallTimeNow() - *newestFile <= longestBelievedAbsence)
        return;
    earlierSkew_ = startedAt_ - 1 - *newestFile;
    away_ = earlierSkew_ - skew_;
    beginProbation();
}

void ArchiveClock::beginProbation() {
    if (waitLeft_ == 0)
        doubtSince_ = startedAt_;
    waitLeft_ = probation.count();
    lastSaved_.reset();
}

void ArchiveClock::endProbation(Database& index) {
    // Earlier files grow older by the absence. Moving the clock and the few later ones does that with less writing.
    if (const qint64 absence = std::exchange(away_, 0); absence > 0) {
        index.run("UPDATE files SET skew_ms = skew_ms + ? WHERE waiting IN (0, 1) AND end_ms + skew_ms >= ?",
                  {absence, doubtSince_});
        for (qint64* time : {&offset_, &startedAt_, &lastTick_, &skew_})
            *time += absence;
    }
    waitLeft_ = 0;
    lastSaved_.reset();
}

void ArchiveClock::tick(Database& index) {
    const qint64 time = now();
    const qint64 passed = time - std::exchange(lastTick_, time);
    const qint64 skew = time - wallTimeNow();
    const qint64 step = std::exchange(skew_, skew) - skew;
    if (waitLeft_ > 0)
        waitLeft_ = std::max(waitLeft_ - passed, probationServed);
    if (std::abs(step) > harmlessStep) {
        // A step tells of the absence only if the clock was already in doubt at the start.
        (away_ != 0 ? away_ : steps_) += step;
        beginProbation();
    }
    if (!knowsPast_ || (waitLeft_ != probationServed && lastSaved_ && time - *lastSaved_ < saveEvery))
        return;
    ArchiveClock next = *this; // It holds only once it is on the disk.
    index.transaction([&] {
        if (next.waitLeft_ == probationServed)
            next.endProbation(index);
        // A step back may be put right while Watchpost is off, which must not pass for an absence.
        index.run("INSERT OR REPLACE INTO clock VALUES (1, ?, ?, ?, ?, ?)",
                  {next.lastTick_ - next.skew_, next.lastTick_, next.waitLeft_, next.doubtSince_,
                   next.away_ + std::min<qint64>(steps_, 0)});
    });
    *this = next;
    lastSaved_ = lastTick_;
}

qint64 ArchiveClock::timeOfFound(WallTime end) const { return std::min(end + std::max(skew_, earlierSkew_), now()); }

std::optional<qint64> ArchiveClock::doubtsBefore() const {
    return waitLeft_ > 0 ? std::optional(doubtSince_) : std::nullopt;
}

} // namespace watchpost
