// Decides when keyframes alone can tell that an event is still going on.
//
// The frames between keyframes are then taken to have motion. So skimming can only make an event end later, and by two
// keyframes at most.
#pragma once

#include "camera/media/packet.h"

namespace watchpost {

class Skimming {
public:
    /// Call this for every video packet, in order. Returns whether the packet may be left undecoded.
    bool skips(const Packet& packet, bool allowed);
    /// Call this with the verdict on each frame that was decoded.
    void note(bool moved, TimePoint arrival);

private:
    bool active_ = false;
    std::optional<TimePoint> lastKeyframe_;
    Duration keyframeGap_ = Duration::max();
    TimePoint lastDecoded_;
    TimePoint eventStart_;
    std::optional<TimePoint> lastMotion_;
};

} // namespace watchpost
