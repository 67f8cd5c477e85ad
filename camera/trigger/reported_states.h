// What a camera's own detector says goes on. Cameras repeat states, tell of one thing under several topics, and may
// never tell of an end. It knows no clock.
#pragma once

#include "camera/motion/sight.h"
#include "camera/onvif/topics.h"

#include <map>
#include <set>

namespace watchpost {

class ReportedStates {
public:
    /// Activity that is neither repeated nor ended is taken to be over after this long.
    static constexpr Duration activityLapses = 20s;
    /// Since it may go on all the same, our own detector looks from this long before that until this long after.
    static constexpr Duration secondLook = 8s;
    static constexpr Duration pulseLasts = 3s;
    static constexpr Duration blindnessLapses = 2min;

    struct Activity {
        bool operator<(const Activity& other) const { return text < other.text; }

        QString text;
        QString label;
    };

    void take(const CameraReport& report, TimePoint now);

    [[nodiscard]] std::set<Activity> activities(TimePoint now) const;
    [[nodiscard]] bool needsSecondLook(TimePoint now) const;
    [[nodiscard]] std::optional<Blindness> blindness(TimePoint now) const;

private:
    struct Held {
        CameraReport report;
        TimePoint since;
        TimePoint until;
    };

    std::map<QString, Held> held_; ///< By key.
};

} // namespace watchpost
