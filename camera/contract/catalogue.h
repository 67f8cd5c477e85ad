// All that there is to review, in memory and in order of time.
#pragma once

#include "camera/base/wall_clock.h"

#include <map>
#include <vector>

namespace watchpost {

struct Catalogue {
    struct Segment {
        WallTime start = 0;
        WallTime end = 0;
        QString text; ///< A clip's file, the snapshot of a motion, or the reason for an outage.
        QStringList labels;
    };
    struct Timeline {
        std::vector<Segment> clips;
        std::vector<Segment> motions;
        std::vector<Segment> outages;
    };
    struct Event {
        QString camera;
        bool motion = true; ///< Otherwise an outage.
        Segment segment;
    };

    /// The clip that covers the time, or else the next one.
    [[nodiscard]] const Segment* clipFrom(const QString& camera, WallTime time) const;

    std::map<QString, Timeline> cameras; ///< By the name that each has now.
    std::vector<Event> events;           ///< Newest first.
};

} // namespace watchpost
