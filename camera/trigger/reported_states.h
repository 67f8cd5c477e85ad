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
    /// Activity that has only been confirmed for this long may be a sensor that is stuck, so it is left to lapse.
    static constexpr Duration stuckAfter = 5min;
    static constexpr Duration pulseLasts = 3s;
    static constexpr Duration blindnessLapses = 2min;

    void take(const CameraReport& report, TimePoint now);
    /// Whether the report is news that a long-held state of another topic would hide. Ask before `take`.
    [[nodiscard]] bool isNewBesideHeld(const CameraReport& report, TimePoint now) const;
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
        TimePoint changedAt; ///< When the camera last reported the state without being asked.
    };

    [[nodiscard]] CameraReport againstRest(CameraReport report);
    void takeEnd(const CameraReport& report, TimePoint now);
    void takeStart(const CameraReport& report, TimePoint now);

    /// Whether the state is on, and the camera is known to tell when it ends. Silence then means that the state goes
    /// on.
    [[nodiscard]] bool awaitsEnd(const Held& held) const;

    std::map<QString, Held> held_; ///< The states, by the key of their reports.
    std::set<QString> keysWithEnds_;
    std::set<QString> stuckKeys_;
    std::map<QString, bool> isOnAtRest_; ///< The key is that of an alarm input.
};

} // namespace watchpost
