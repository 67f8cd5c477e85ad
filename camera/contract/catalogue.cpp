#include "camera/contract/catalogue.h"

#include <algorithm>

namespace watchpost {

void Catalogue::listEvents() {
    events.clear();
    for (const auto& [name, timeline] : cameras) {
        for (const Segment& outage : timeline.outages)
            events.push_back({name, false, outage});
        for (const Segment& motion : timeline.motions) {
            events.push_back({name, true, motion});
            labels += motion.labels;
        }
    }
    labels.removeDuplicates();
    std::ranges::sort(events, std::greater(), [](const Event& one) { return one.segment.start; });
}

} // namespace watchpost
