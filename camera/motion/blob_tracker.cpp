#include "camera/motion/blob_tracker.h"

#include "camera/model/objects.h"

#include <QLineF>
#include <QTransform>

#include <algorithm>

namespace watchpost {
namespace {

// Lengths are in sides of a square that is as large as the picture.
constexpr double leastLength = 0.04;
constexpr double leastThickness = 0.02;
constexpr double leastJourney = 0.1;
constexpr double longestShape = 6;
/// When more patches than this move at once, those of a usual size among them are weather.
constexpr std::size_t mostVisitors = 6;
constexpr double largerThanWeather = 6;
constexpr double leastStraightness = 0.75;
constexpr double mostChangeOfSize = 2;
constexpr std::size_t leastSteps = 4;
constexpr Duration betweenSteps = 190ms;
constexpr Duration remembersFor = 8s;
constexpr Duration lostAfter = 450ms;
constexpr Duration longestFrameGap = 2500ms;
constexpr Duration stillBefore = 2s;
constexpr Duration stillAfter = 300ms;

double lengthOf(const QRectF& box) { return std::max(box.width(), box.height()); }

double distanceBetween(const QRectF& one, const QRectF& other) { return QLineF(one.center(), other.center()).length(); }

/// Returns the boxes that could be a visitor's, the largest first.
std::vector<QRectF> shapedLikeVisitors(std::vector<QRectF> boxes) {
    std::ranges::sort(boxes, std::greater(), areaOf);
    const double leastArea = boxes.size() > mostVisitors ? largerThanWeather * areaOf(boxes[mostVisitors]) : 0;
    std::erase_if(boxes, [leastArea](const QRectF& box) {
        const double thickness = std::min(box.width(), box.height());
        return areaOf(box) < leastArea || lengthOf(box) < leastLength || thickness < leastThickness ||
               lengthOf(box) > longestShape * thickness;
    });
    return boxes;
}

} // namespace

/// A cost of 1 or more means that the box is of something else.
double BlobTracker::Trail::costOf(const QRectF& box, TimePoint time) const {
    const Step& earlier = steps[steps.size() - std::min<std::size_t>(steps.size(), 2)];
    const double ahead = toSeconds(time - newest.time) / std::max(toSeconds(newest.time - earlier.time), 0.1);
    const QRectF expected = newest.box.translated((newest.box.center() - earlier.box.center()) * ahead);
    const double changeOfSize = std::abs(std::log(box.height() / newest.box.height())) / std::log(mostChangeOfSize);
    return std::max(distanceBetween(expected, box) / std::min(lengthOf(box), lengthOf(expected)), changeOfSize);
}

void BlobTracker::Trail::extend(const Step& step) {
    steps.push_back(step);
    while (step.time - steps.front().time > remembersFor)
        steps.pop_front();
}

/// A patch that only swells and shrinks leaves one of its edges behind, and a traveller takes both along.
double BlobTracker::Trail::journeyFrom(std::size_t first) const {
    const QRectF& from = steps[first].box;
    const QRectF& to = steps.back().box;
    double way = 0;
    double longestStep = 0;
    std::size_t hiding = 0;
    for (std::size_t index = first + 1; index < steps.size(); ++index) {
        const double length = distanceBetween(steps[index - 1].box, steps[index].box);
        way += length;
        hiding += steps[index].hidesBackground ? 1 : 0;
        longestStep = std::max(longestStep, length);
    }
    const auto shared = [](double one, double other) {
        return one * other > 0 ? std::min(std::abs(one), std::abs(other)) : 0;
    };
    const double journey = std::hypot(shared(to.left() - from.left(), to.right() - from.right()),
                                      shared(to.top() - from.top(), to.bottom() - from.bottom()));
    const bool isSteady = distanceBetween(from, to) >= leastStraightness * way && longestStep <= way / 2;
    return isSteady && 2 * hiding > steps.size() - first ? journey : 0;
}

bool BlobTracker::hasMotionAt(QPointF place, TimePoint from, TimePoint to) const {
    return std::ranges::any_of(
        history_, [&](const Step& step) { return step.time >= from && step.time <= to && step.box.contains(place); });
}

/// A visitor comes to a place that was still, and leaves a still place behind. In a tree, both go on moving.
bool BlobTracker::hasTravelled(const Trail& trail) const {
    const Step& last = trail.steps.back();
    for (std::size_t first = 0; first + leastSteps <= trail.steps.size(); ++first) {
        const Step& origin = trail.steps[first];
        if (trail.journeyFrom(first) >= leastJourney &&
            !hasMotionAt(last.box.center(), origin.time - stillBefore, origin.time) &&
            !hasMotionAt(origin.box.center(), last.time - stillAfter, last.time))
            return true;
    }
    return false;
}

std::vector<Blob> BlobTracker::follow(const std::vector<QRectF>& motion, QSize picture, TimePoint time,
                                      const HidesBackground& hides) {
    std::erase_if(trails_, [time](const Trail& trail) {
        return time - trail.newest.time > (trail.framesMissed > 0 ? lostAfter : longestFrameGap);
    });
    for (Trail& trail : trails_)
        ++trail.framesMissed;
    const double stretch = std::sqrt(1.0 * picture.width() / picture.height());
    const QTransform toSquare = QTransform::fromScale(stretch, 1 / stretch);
    std::vector<QRectF> boxes;
    boxes.reserve(motion.size());
    for (const QRectF& box : motion)
        boxes.push_back(toSquare.mapRect(box));

    std::vector<Blob> blobs;
    boxes = shapedLikeVisitors(std::move(boxes));
    while (!history_.empty() && time - history_.front().time > remembersFor + stillBefore)
        history_.pop_front();
    for (const QRectF& box : boxes)
        history_.push_back({box, time});
    for (const QRectF& box : boxes) {
        const auto costOf = [&](const Trail& trail) { return trail.newest.time < time ? trail.costOf(box, time) : 1; };
        const auto trail = std::ranges::min_element(trails_, {}, costOf);
        if (trail == trails_.end() || costOf(*trail) >= 1) {
            trails_.push_back({.id = ++lastId_, .since = time, .steps = {{box, time}}, .newest = {box, time}});
            continue;
        }
        const QRectF inFractions = toSquare.inverted().mapRect(box);
        trail->newest = {box, time};
        trail->framesMissed = 0;
        if (time - trail->steps.back().time >= betweenSteps) {
            trail->extend({box, time, hides(inFractions)});
            trail->hasTravelled = trail->hasTravelled || hasTravelled(*trail);
        }
        if (trail->hasTravelled)
            blobs.push_back({trail->id, inFractions, trail->since});
    }
    return blobs;
}

} // namespace watchpost
