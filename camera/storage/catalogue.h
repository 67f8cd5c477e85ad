// All that there is to review, in memory and in order of time.
#pragma once

#include "camera/storage/journal.h"

namespace watchpost {

struct Catalogue {
    struct Stretch {
        WallTime start = 0;
        WallTime end = 0;
        QString text; ///< A clip's file, the snapshot of a motion, or the reason for an outage.
    };
    struct Shelf {
        std::vector<Stretch> clips;
        std::vector<Stretch> motions;
        std::vector<Stretch> outages;
    };
    struct Event {
        QString camera;
        Spell::Kind kind = Spell::Kind::Motion;
        Stretch stretch;
    };

    /// Blocks. Clips that are still being written are in it too.
    static Catalogue read(Store& store);

    /// The clip that covers the time, or else the next one.
    [[nodiscard]] const Stretch* clipFrom(const QString& camera, WallTime time) const;

    std::map<QString, Shelf> cameras;
    std::vector<Event> events; ///< Newest first.
};

} // namespace watchpost
