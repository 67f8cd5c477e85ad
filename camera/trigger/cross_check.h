// Checks a camera's silence against its picture. A subscription may answer every pull and carry nothing, so the silence
// counts as evidence only where the keyframes, which are decoded anyway, agree. This class knows no clock.
#pragma once

#include "camera/base/range_set.h"

#include <optional>

namespace watchpost {

class CrossCheck {
public:
    /// The camera's silence waits this long for a keyframe to be compared with, and then counts without one.
    static constexpr Duration longestWait = 10s;
    /// The camera has this long to report a change in its picture.
    static constexpr Duration timeToReport = 2s;
    /// Our own detector looks for this long after a change that the camera has not reported.
    static constexpr Duration secondLook = 10s;

    /// What has been seen of the picture since the last call.
    struct Picture {
        Intervals alike;   ///< Each interval lies between two keyframes that look the same.
        Intervals changed; ///< Each interval lies between two keyframes that differ.
        Intervals moved;   ///< The times at which our own detector has seen motion.
    };

    /// The camera has said all that it had to say of this time.
    void noteHeard(Interval time) { heard_.add(time); }
    /// The camera is reporting activity, which shows that its events come.
    void noteReporting(TimePoint now);
    /// Something else suggests that our own detector should look, such as a topic that we do not know.
    void askForSecondLook(TimePoint now) { lookUntil_ = now + secondLook; }

    /// Returns the times for which the camera's word has become evidence.
    [[nodiscard]] Intervals check(const Picture& picture, TimePoint now);

    [[nodiscard]] bool needsOurDetector(TimePoint now) const { return isDeaf_ || now < lookUntil_; }
    /// Whether the camera has missed motion that our detector saw, and has reported nothing since.
    [[nodiscard]] bool isDeaf() const { return isDeaf_; }

private:
    [[nodiscard]] bool isReported(Interval change) const { return reportedAt_ >= change.from - timeToReport; }

    Intervals heard_;
    Intervals unexplained_; ///< Changes that the camera may yet report.
    Intervals doubted_;
    TimePoint comparedTo_;
    TimePoint reportedAt_ = TimePoint::min();
    TimePoint lookUntil_ = TimePoint::min();
    TimePoint suspiciousUntil_ = TimePoint::min();
    std::optional<Interval> missedMotion_;
    bool isDeaf_ = false;
};

} // namespace watchpost
