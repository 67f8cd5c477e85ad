#include "camera/track/object_rules.h"

#include <bit>

namespace watchpost {
namespace {

constexpr double leastMotionShare = 0.2;
constexpr unsigned lastThreeLooks = 0b111;
constexpr Duration pauseOnceLabelled = 15s;
constexpr Duration pauseAfterAMiss = 1s;
/// With nothing found, the pause grows by this much for each look, since rain goes on for hours.
constexpr Duration pauseGrowth = 200ms;
constexpr Duration longestPauseWithNothing = 2s;

bool liesInZones(const QRectF& box, const MotionSettings& settings) {
    const auto isWatched = [&](QPointF point) {
        const auto holds = [point](const QPolygonF& shape) { return shape.containsPoint(point, Qt::OddEvenFill); };
        return (settings.zones.empty() || std::ranges::any_of(settings.zones, holds)) &&
               std::ranges::none_of(settings.masks, holds);
    };
    // A zone that is drawn on the ground holds only the feet.
    return isWatched(box.center()) || isWatched({box.center().x(), box.bottom() - (box.height() / 20)});
}

} // namespace

std::vector<Detection> movingObjects(std::vector<Detection> found, const std::vector<QRectF>& motion,
                                     const QStringList& labels, const MotionSettings& zones) {
    std::erase_if(found, [&](const Detection& one) {
        double covered = 0;
        for (const QRectF& box : motion)
            covered += areaOf(box & one.box);
        return !labels.contains(one.label) || covered <= leastMotionShare * areaOf(one.box) ||
               !liesInZones(one.box, zones);
    });
    return found;
}

ObjectTracker::Changes ObjectTracker::take(const std::vector<Detection>& objects) {
    for (auto& [name, label] : labels_)
        label.seen <<= 1U;
    for (const Detection& one : objects) {
        Label& label = labels_[one.label];
        label.seen |= 1U;
        label.best = one.score > label.best.score ? one : label.best;
    }
    Changes changes;
    for (auto& [name, label] : labels_) {
        const int sightings = std::popcount(label.seen & lastThreeLooks);
        if (sightings >= 2 && !label.started) {
            label.started = true;
            changes.started.push_back(label.best);
        } else if (sightings == 0 && label.started)
            changes.ended << name;
    }
    std::erase_if(labels_, [](const auto& entry) { return (entry.second.seen & lastThreeLooks) == 0; });
    objects_.clear();
    std::ranges::copy_if(objects, std::back_inserter(objects_),
                         [this](const Detection& one) { return labels_[one.label].started; });
    emptyLooks_ = labels_.empty() ? std::min(emptyLooks_ + 1, 1000) : 0;
    return changes;
}

void ObjectTracker::follow(const std::vector<QRectF>& motion) {
    for (Detection& object : objects_) {
        const auto shared = [&](const QRectF& box) { return areaOf(box & object.box); };
        const auto nearest = std::ranges::max_element(motion, {}, shared);
        if (nearest == motion.end() || shared(*nearest) <= 0)
            continue;
        // The least move that puts the smaller of the two inside the larger, so that a group does not pull it about.
        const auto move = [](double atStart, double atEnd) {
            return std::clamp(0.0, std::min(atStart, atEnd), std::max(atStart, atEnd));
        };
        object.box.translate(move(nearest->left() - object.box.left(), nearest->right() - object.box.right()),
                             move(nearest->top() - object.box.top(), nearest->bottom() - object.box.bottom()));
    }
}

QStringList ObjectTracker::labels() const {
    QStringList started;
    for (const auto& [name, label] : labels_) {
        if (label.started)
            started << name;
    }
    return started;
}

Duration ObjectTracker::pause() const {
    Duration pause = labels_.empty() ? std::min(emptyLooks_ * pauseGrowth, longestPauseWithNothing) : pauseOnceLabelled;
    for (const auto& [name, label] : labels_) {
        if (!label.started)
            return {};
        if ((label.seen & 1U) == 0)
            pause = pauseAfterAMiss;
    }
    return pause;
}

} // namespace watchpost
