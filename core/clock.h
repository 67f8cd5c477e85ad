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
    using Date = std::chrono::system_clock::time_point;

    /// Returns the clock that `now` reads on this thread, or null if time is real.
    [[nodiscard]] static const VirtualClock* current();

    [[nodiscard]] TimePoint now() const { return now_; }
    void advance(Duration span) { now_ += span; }
    /// Returns the date and time of day, which begins at the real date and moves with this clock.
    [[nodiscard]] Date date() const { return dateAtZero_ + now_.time_since_epoch(); }
    void setDate(Date date) { dateAtZero_ = date - now_.time_since_epoch(); }
    /// Lets the computer sleep: the date moves on, and the monotonic time does not.
    void suspend(Duration span) {
        dateAtZero_ += span;
        suspendedFor_ += span;
    }
    [[nodiscard]] Duration suspendedFor() const { return suspendedFor_; }

private:
    TimePoint now_;
    Duration suspendedFor_{};
    Date dateAtZero_ = std::chrono::system_clock::now();
};

/// Returns the monotonic time, which is virtual under a simulation. Any thread may call this.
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
