// Notices a camera that is lost again and again, though perhaps never for long. It knows no clock.
#pragma once

#include "core/clock.h"

#include <QString>
#include <deque>
#include <optional>

namespace watchpost {

class Stability {
public:
    /// A camera is unstable after this many outages within the window, if they took this share of the time.
    static constexpr std::size_t fewestOutages = 3;
    static constexpr Duration window = 10min;
    static constexpr double smallestShare = 0.05;
    /// A camera is steady again when it has been live for this long, and three times as long as between those outages.
    static constexpr Duration shortestSteadyTime = 1min;

    struct Unstable {
        TimePoint since;
        QString reason;
    };

    /// Further losses before the camera is live again belong to the same outage.
    void noteLost(TimePoint lastFrame, TimePoint now);
    void noteLive(TimePoint now);
    /// Call about once a second.
    void notePassed(TimePoint now);

    [[nodiscard]] const std::optional<Unstable>& unstable() const { return unstable_; }

private:
    struct Outage {
        TimePoint from;
        std::optional<TimePoint> to;
    };

    void judge(TimePoint now);

    std::deque<Outage> outages_;
    bool live_ = false;
    std::optional<Unstable> unstable_;
};

} // namespace watchpost
