// Why a camera records, and the evidence of what it has sent and seen. All times are those at which frames were
// captured, however late they arrived.
#pragma once

#include "camera/base/range_set.h"

namespace watchpost {

struct Trigger {
    enum class Source : std::uint8_t {
        Motion,
        Object, ///< Motion in which the model has found something, or could not look.
        Steering,
        Outside, ///< A command, or the camera's own detector.

        Doubt, ///< Video that nobody has judged.
    };

    Source source = Source::Motion;
    Interval during;
};

/// What has been learnt since evidence was last handed over.
struct Evidence {
    Intervals watched; ///< The video that has arrived on the stream that the detector watches.
    Intervals main;    ///< The video that has arrived on the main stream, if that is not the watched stream.
    Intervals judged;  ///< The video that the detector has been through, whatever it found.
    std::vector<Trigger> triggers;
    Intervals unproven; ///< Movement that only the next frames can prove or clear. It is not judged until they do.
};

} // namespace watchpost
