#include "camera/contract/catalogue.h"

#include <algorithm>

namespace watchpost {

const Catalogue::Segment* Catalogue::clipFrom(const QString& camera, WallTime time) const {
    if (!cameras.contains(camera))
        return nullptr;
    const auto& clips = cameras.at(camera).clips;
    const auto next = std::ranges::upper_bound(clips, time, {}, &Segment::start);
    if (next != clips.begin() && std::prev(next)->end > time)
        return &*std::prev(next);
    return next != clips.end() ? &*next : nullptr;
}

} // namespace watchpost
