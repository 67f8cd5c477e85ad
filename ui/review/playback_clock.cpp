#include "ui/review/playback_clock.h"

#include "core/sleep.h"

namespace watchpost {
namespace {

constexpr Duration tick = 20ms;
constexpr Duration longestStride = 250ms;

} // namespace

void PlaybackClock::seek(WallTime time) {
    time_ = time;
    emit changed();
}

void PlaybackClock::setPlaying(bool playing) {
    playing_ = playing;
    if (playing && !job_.running())
        job_.start("playing", run());
    emit changed();
}

Async<> PlaybackClock::run() {
    for (TimePoint before = now(); playing_;) {
        co_await sleep(tick, "the next frame");
        if (!playing_ || busyPlayers > 0)
            continue;
        const Duration elapsed = std::min(now() - before, longestStride);
        before = now();
        time_ += std::llround(toSeconds(elapsed) * 1000 * speed_);
        const std::optional<WallTime> next = nextFootage_(time_);
        playing_ = next.has_value();
        seek(next.value_or(time_));
    }
}

} // namespace watchpost
