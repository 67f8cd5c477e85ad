// Tells how long the network has held up each packet of one track, so that the burst after a stall is dated truly.
//
// Only a silence starts a delay, since cameras' clocks cannot be trusted further. From there the delay follows the
// camera's stamps, or its usual rhythm if it has none, until the stream has caught up.
#pragma once

#include "core/clock.h"

#include <optional>

namespace watchpost {

class DelayMeter {
public:
    /// A delay that does not shrink for this long is taken for a pause of the camera's own clock.
    static constexpr Duration forgivenAfter = 5s;

    /// Returns the packet's delay. Call this for every packet, in order. The stamp is in seconds.
    Duration measure(std::optional<double> stamp, TimePoint arrival);
    /// The last packet has turned out to be on time.
    void noteCaughtUp() { delay_ = {}; }
    [[nodiscard]] Duration longestGapInBurst() const { return usualGap_ * 3 / 4; }

private:
    std::optional<Duration> stepOf(std::optional<double> stamp);
    void learnRhythm(Duration gap);

    std::optional<TimePoint> lastArrival_;
    std::optional<double> highestStamp_;
    Duration usualGap_{};
    int gapsSeen_ = 0;
    bool afterSilence_ = false;
    Duration delay_{};
    Duration leastDelay_{};
    TimePoint lastGain_;
};

} // namespace watchpost
