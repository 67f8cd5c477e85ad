// What the policy tells a camera's recorder. Its times are those at which frames were captured.
#pragma once

#include "core/clock.h"

namespace watchpost {

struct RecordingPlan {
    /// Frames up to this time are wanted, and the pre-roll before them.
    TimePoint until = TimePoint::min();
    /// A later frame may yet turn out to be wanted, so it is held, with its pre-roll.
    TimePoint decidedTo = TimePoint::max();
    /// The camera is set to record, and is within its schedule.
    bool onDuty = false;
    /// Where the newest event ends, with its post-roll, even for a camera that records always.
    TimePoint eventUntil = TimePoint::min();

    bool operator==(const RecordingPlan&) const = default;
};

} // namespace watchpost
