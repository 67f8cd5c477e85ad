// Time as the runtime sees it: monotonic, and replaceable so that tests need not wait.
#pragma once

#include <chrono>

namespace watchpost {

using Duration = std::chrono::steady_clock::duration;
using TimePoint = std::chrono::steady_clock::time_point;
using Milliseconds = std::chrono::milliseconds;

using namespace std::chrono_literals;

/// A clock that moves only when told to. `Simulation` drives a runtime with one.
class VirtualClock {
public:
    [[nodiscard]] TimePoint now() const { return now_; }
    void advance(Duration span) { now_ += span; }

private:
    TimePoint now_;
};

/// The time on this thread's runtime.
[[nodiscard]] TimePoint now();

/// `start + span`, where a span too long to represent means "at the end of time".
[[nodiscard]] constexpr TimePoint later(TimePoint start, Duration span) {
    return span > TimePoint::max() - start ? TimePoint::max() : start + span;
}

[[nodiscard]] constexpr double toSeconds(Duration span) { return std::chrono::duration<double>(span).count(); }
[[nodiscard]] constexpr Milliseconds::rep toMilliseconds(Duration span) {
    return std::chrono::round<Milliseconds>(span).count();
}

} // namespace watchpost
