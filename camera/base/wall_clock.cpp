#include "camera/base/wall_clock.h"

#include <QDateTime>

#include <atomic>
#include <ctime>
#include <deque>
#include <mutex>
#include <optional>

namespace watchpost {
namespace {

std::atomic<qint64> wallShift = 0;
std::atomic<qint64> uptimeShift = 0;

Milliseconds readClock(clockid_t clock) {
    if (const VirtualClock* simulated = VirtualClock::current())
        return std::chrono::floor<Milliseconds>(simulated->now().time_since_epoch() +
                                                (clock == CLOCK_BOOTTIME ? simulated->suspendedFor() : 0s));
    timespec time{};
    clock_gettime(clock, &time);
    return Milliseconds((time.tv_sec * 1000) + (time.tv_nsec / 1'000'000));
}

/// Remembers when the computer has last slept, by the runtime's clock, which stands still meanwhile.
class Sleeps {
public:
    /// Returns for how long the computer has slept since this time.
    Milliseconds lengthSince(TimePoint time) {
        constexpr std::size_t mostRemembered = 16;
        const std::scoped_lock lock(mutex_);
        const Milliseconds total = timeAsleep();
        if (const Milliseconds length = total - std::exchange(total_, total).value_or(total); length >= shortestSleep)
            sleeps_.push_back({now(), length});
        if (sleeps_.size() > mostRemembered)
            sleeps_.pop_front();
        Milliseconds sum{};
        for (const auto& [noticed, length] : sleeps_)
            sum += time < noticed ? length : 0ms;
        return sum;
    }

private:
    std::mutex mutex_;
    std::optional<Milliseconds> total_;
    std::deque<std::pair<TimePoint, Milliseconds>> sleeps_;
};

} // namespace

WallTime wallTimeNow() {
    const VirtualClock* clock = VirtualClock::current();
    const VirtualClock::Date date = clock ? clock->date() : std::chrono::system_clock::now();
    return std::chrono::floor<Milliseconds>(date.time_since_epoch()).count() + wallShift;
}

WallTime wallTimeOf(TimePoint steadyTime) {
    static Sleeps sleeps;
    const Milliseconds slept = sleeps.lengthSince(steadyTime);
    return wallTimeNow() - toMilliseconds(now() - steadyTime + slept);
}

Milliseconds uptime() { return readClock(CLOCK_BOOTTIME) + Milliseconds(uptimeShift); }

Milliseconds timeAsleep() {
    while (true) { // A thread that is held up between the two clocks must not take that for a sleep.
        const Milliseconds awake = readClock(CLOCK_MONOTONIC);
        const Milliseconds sinceBoot = readClock(CLOCK_BOOTTIME);
        if (readClock(CLOCK_MONOTONIC) - awake < 100ms)
            return sinceBoot - awake;
    }
}

/// The text is made by hand, since QDateTime takes ten times as long, which would slow a long report.
QString isoTime(WallTime time) {
    const auto second = std::chrono::floor<std::chrono::seconds>(Milliseconds(time));
    const std::time_t sinceEpoch = second.count();
    std::tm parts{};
    gmtime_r(&sinceEpoch, &parts);
    std::array<char, 80> text{};
    std::snprintf(text.data(), text.size(), "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", parts.tm_year + 1900,
                  parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec,
                  static_cast<int>((Milliseconds(time) - second).count()));
    return QString::fromLatin1(text.data());
}

void shiftClocks(Milliseconds wallBy, Milliseconds uptimeBy) {
    wallShift += wallBy.count();
    uptimeShift += uptimeBy.count();
}

QString localIsoTime(WallTime time) {
    const int offset = QDateTime::fromMSecsSinceEpoch(time).offsetFromUtc();
    return isoTime(time + (offset * 1000LL)).chopped(1) + (offset < 0 ? '-' : '+') +
           QTime(0, 0).addSecs(std::abs(offset)).toString("HH:mm");
}

QString clockTime(WallTime time, WallTime seenFrom) {
    return QDateTime::fromMSecsSinceEpoch(time).toString(Milliseconds(std::abs(time - seenFrom)) > 12h ? "MMM d HH:mm"
                                                                                                       : "HH:mm");
}

} // namespace watchpost
