#include "ui/review/playback_clock.h"

#include "core/sleep.h"

namespace watchpost {
namespace {

constexpr Duration tick = 20ms;
constexpr Duration longestStride = 250ms;

} // namespace

void PlaybackClock::seek(WallTime time, Precision precision) {
    hasRunOut_ = false;
    time_ = time;
    precision_ = precision;
    emit sought();
    emit changed();
}

void PlaybackClock::setPlaying(bool playing) {
    playing_ = playing;
    hasRunOut_ &= !playing;
    precision_ = Precision::Exact;
    if (playing && !job_.running())
        job_.start("playing", run());
    emit changed();
}

void PlaybackClock::setSpeed(double speed) {
    speed_ = speed;
    precision_ = Precision::Exact;
    emit changed();
}

Async<> PlaybackClock::run() {
    int slowInARow = 0;
    for (TimePoint before = now(); playing_;) {
        co_await sleep(tick, "the next frame");
        if (!playing_ || busyPlayers > 0)
            continue;
        const Duration elapsed = now() - before;
        before += elapsed;
        slowInARow = elapsed > longestStride ? slowInARow + 1 : 0;
        if (speed_ > 1 && slowInARow >= 2)
            precision_ = Precision::Keyframes;
        const WallTime due = time_ + std::llround(toSeconds(std::min(elapsed, longestStride)) * 1000 * speed_);
        const std::optional<WallTime> next = nextFootage_(due);
        time_ = next.value_or(time_);
        hasRunOut_ = !next;
        if (next > due)
            emit sought();
        if (next)
            emit changed();
        else
            setPlaying(false);
    }
}

} // namespace watchpost
