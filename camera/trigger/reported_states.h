// Keeps track of the states that a camera's own detector reports. Cameras repeat states, tell of one thing under
// several topics, and may never tell of an end. This class knows no clock.
#pragma once

#include "camera/motion/sight.h"
#include "camera/onvif/topics.h"

#include <map>
#include <set>

namespace watchpost {

class ReportedStates {
public:
    /// Activity that is neither confirmed nor ended is taken to be over after this long.
    static constexpr Duration activityLapses = 20s;
    /// A lapsed activity may still go on, so our own detector looks for this long before and after the lapse.
    static constexpr Duration secondLook = 8s;
    static constexpr Duration pulseLasts = 3s;
    static constexpr Duration blindnessLapses = 2min;

    void take(const CameraReport& report, TimePoint now);
    /// Call when a subscription has ended, since the end of a state may then have been lost.
    void noteInterrupted() { keysWithEnds_.clear(); }

    /// Returns one report for each activity that goes on.
    [[nodiscard]] std::vector<CameraReport> activities(TimePoint now) const;
    /// Whether a state has been held for so long that the camera should be asked if it still holds.
    [[nodiscard]] bool needsConfirming(TimePoint now) const;
    [[nodiscard]] bool needsSecondLook(TimePoint now) const;
    [[nodiscard]] std::optional<Blindness> blindness(TimePoint now) const;

private:
    struct Held {
        CameraReport report;
        TimePoint since;
        TimePoint until;
    };

    /// Whether the state is on, and the camera is known to tell when it ends. Silence then means that the state goes
    /// on.
    [[nodiscard]] bool awaitsEnd(const Held& held) const;

    std::map<QString, Held> held_; ///< The states, by the key of their reports.
    std::set<QString> keysWithEnds_;
};

} // namespace watchpost
