#include "camera/track/object_track.h"

#include "camera/media/renderer.h"
#include "camera/track/geometry.h"

#include <algorithm>
#include <cmath>

namespace watchpost {
namespace {

/// An object that is hidden keeps its identity for this long. An object that was at the picture's edge has probably
/// left.
constexpr Duration hiddenAtMost = 2500ms;
constexpr Duration outsideAtMost = 500ms;
constexpr int sightingsToSettle = 6;
constexpr double leastVehicleOverlap = 0.2;
constexpr double leastOverlapIfWeak = 0.35;
constexpr double impossible = 1000;
constexpr double nearEdge = 0.01;

/// Standard deviations along one axis, in widths or heights of the object, so that they hold both near and far.
struct Uncertainty {
    double ofBox;
    double ofFirstSpeed;
    double ofSpeedInASecond;
};
constexpr Uncertainty across{0.13, 2.5, 1.2};
constexpr Uncertainty downOnFoot{0.06, 0.6, 0.2};
constexpr Uncertainty downOnWheels{0.1, 1.5, 0.8};

Uncertainty downFor(const QString& label) { return isVehicle(label) ? downOnWheels : downOnFoot; }

bool isSurelyNew(const Observation& sighting) {
    return sighting.novelty == Novelty::IsNew && sighting.detection.score >= ObjectTrack::sureScore;
}

KalmanAxis axisAt(double position, double size, Uncertainty uncertainty) {
    return {.position = position,
            .positionVariance = std::pow(uncertainty.ofBox * size, 2),
            .speedVariance = std::pow(uncertainty.ofFirstSpeed * size, 2)};
}

/// The cost follows Student's t distribution. Its heavy tails allow for a turn, and for a box that leaps when a part is
/// hidden.
double costOfOffset(const KalmanAxis& expected, double position, double error) {
    constexpr double freedom = 5;
    constexpr double weightOfVagueness = 0.6;
    const double variance = expected.varianceWith(error);
    return ((freedom + 1) / 2 * std::log1p(std::pow(position - expected.position, 2) / variance / freedom)) +
           (weightOfVagueness * std::log(variance / (error * error)));
}

/// A model may give one vehicle each of these labels in turn.
bool isFourWheeled(const QString& label) { return label == "car" || label == "truck" || label == "bus"; }

/// Something that passes in front shifts one edge of a box, and a light shifts none. Only movement shifts opposite
/// edges the same way, or both outward.
bool hasShifted(const QRectF& from, const QRectF& to) {
    constexpr double leastShare = 0.15;
    const auto both = [](double one, double other, double least) {
        return std::min(one, other) > least || std::max(one, other) < -least;
    };
    const double left = to.left() - from.left();
    const double right = to.right() - from.right();
    const double top = to.top() - from.top();
    const double bottom = to.bottom() - from.bottom();
    const bool hasGrownOrShrunk =
        both(-left, right, leastShare * from.width()) && std::abs(bottom - top) > leastShare * from.height();
    return both(left, right, leastShare * from.width()) || both(top, bottom, leastShare * from.height()) ||
           hasGrownOrShrunk;
}

QMarginsF shiftOf(const QRectF& from, const QRectF& to) {
    return {to.left() - from.left(), to.top() - from.top(), to.right() - from.right(), to.bottom() - from.bottom()};
}

bool goSameWay(const QMarginsF& one, const QMarginsF& other) {
    return (one.left() * other.left()) + (one.top() * other.top()) + (one.right() * other.right()) +
               (one.bottom() * other.bottom()) >
           0;
}

double differenceOf(const Sighting::Bands& one, const Sighting::Bands& other) {
    double total = 0;
    for (std::size_t i = 0; i < one.size(); ++i)
        total += std::abs(one[i] - other[i]);
    return total / static_cast<double>(one.size());
}

} // namespace

ObjectTrack::ObjectTrack(const Observation& first)
    : latest_(first.detection), firstBox_(latest_.box), colours_(first.colours), appearance_(first.appearance),
      size_(latest_.box.size()), x_(axisAt(latest_.box.center().x(), size_.width(), across)),
      y_(axisAt(latest_.box.center().y(), size_.height(), downFor(label()))), seenAt_(first.time),
      restingPlace_(latest_.box), movedAt_(first.time), bestScore_(latest_.score),
      sightingsInMotion_(first.inMotion ? 1 : 0), sightingsAsNew_(isSurelyNew(first) ? 1 : 0),
      hasStood_(first.novelty == Novelty::HasStood) {}

std::pair<KalmanAxis, KalmanAxis> ObjectTrack::centreAt(TimePoint time) const {
    const double seconds = toSeconds(std::clamp<Duration>(time - seenAt_, 0s, hiddenAtMost));
    return {x_.after(seconds, across.ofSpeedInASecond * size_.width()),
            y_.after(seconds, downFor(label()).ofSpeedInASecond * size_.height())};
}

Detection ObjectTrack::at(TimePoint time) const {
    const auto [x, y] = centreAt(time);
    Detection predicted = latest_;
    predicted.box.setSize(size_);
    predicted.box.moveCenter({x.position, y.position});
    return predicted;
}

bool ObjectTrack::hasWalkedOut(TimePoint time) const {
    const double centre = at(time).box.center().x();
    return (x_.speed < 0 && latest_.box.left() < nearEdge && centre < nearEdge) ||
           (x_.speed > 0 && latest_.box.right() > 1 - nearEdge && centre > 1 - nearEdge);
}

/// A person who stands still has stopped somewhere between where they were last seen and where they would be by now.
double ObjectTrack::overlapOnTheWay(const QRectF& box, TimePoint time) const {
    constexpr int steps = 8;
    double most = 0;
    for (int step = 0; step <= steps; ++step)
        most = std::max(most, overlapOf(at(seenAt_ + ((time - seenAt_) * step / steps)).box, box));
    return most;
}

bool ObjectTrack::mayBe(const Observation& sighting) const {
    const Detection& found = sighting.detection;
    const TimePoint time = sighting.time;
    if (found.label != label() && (!isFourWheeled(found.label) || !isFourWheeled(label())))
        return false;
    if (found.score < sureScore && !hasStarted())
        return false;
    const double overlap = sighting.inMotion || !hasStarted() || misses_ > 0 ? overlapOf(at(time).box, found.box)
                                                                             : overlapOnTheWay(found.box, time);
    // A visitor's track must not pass to a poster that stood there before the visitor came.
    if (sighting.novelty == Novelty::HasStood && !hasStood_ && hasMoved_ && movedAt_ > sighting.backgroundCaptured + 1s)
        return false;
    // The track of a person who has left must not pass to a newcomer, nor a hidden person's to something nearby.
    if (found.score < sureScore || !sighting.inMotion || hasWalkedOut(time))
        return overlap >= leastOverlapIfWeak;
    // A fast car clears its own length between two frames, but a parked car's neighbour is not that car having moved.
    const bool mayBeFast = sightingsAsNew_ > 0 && isSurelyNew(sighting);
    return !isVehicle() || hasStarted() || mayBeFast || overlap >= leastVehicleOverlap;
}

double ObjectTrack::costOf(const Observation& sighting) const {
    if (!mayBe(sighting))
        return impossible;
    const Detection& found = sighting.detection;
    constexpr double weightOfHeight = 5;
    constexpr double weightOfColour = 23;
    constexpr double weightOfScore = 3;
    constexpr double costOfCandidate = 1.4;
    const auto [x, y] = centreAt(sighting.time);
    return costOfOffset(x, found.box.center().x(), across.ofBox * size_.width()) +
           costOfOffset(y, found.box.center().y(), downFor(label()).ofBox * size_.height()) +
           (weightOfHeight * std::abs(std::log(found.box.height() / size_.height()))) +
           (weightOfColour * differenceOf(colours_, sighting.colours)) + (weightOfScore * (1 - found.score)) +
           (hasStarted() ? 0 : costOfCandidate);
}

void ObjectTrack::noteSighting(const Observation& sighting, bool isCrowded) {
    const Detection& found = sighting.detection;
    const TimePoint time = sighting.time;
    std::tie(x_, y_) = centreAt(time);
    const double doubt = isCrowded ? 2 : 1;
    x_.measure(found.box.center().x(), doubt * across.ofBox * size_.width());
    y_.measure(found.box.center().y(), doubt * downFor(label()).ofBox * size_.height());
    constexpr double leastChangeOfSize = 0.35;
    constexpr int coloursAveraged = 7;
    size_ += (found.box.size() - size_) *
             std::min(leastChangeOfSize + (toSeconds(std::chrono::abs(time - seenAt_)) / 2), 1.0);
    const float change = 1.0F / static_cast<float>(std::min(sightings_ + 1, coloursAveraged));
    for (std::size_t i = 0; i < colours_.size() && !isCrowded; ++i)
        colours_[i] = std::lerp(colours_[i], sighting.colours[i], change);
    if (!isCrowded)
        appearance_ += sighting.appearance;
    if (!hasStarted() && found.score > bestScore_)
        latest_.label = found.label;
    bestScore_ = std::max(bestScore_, found.score);
    latest_.score = found.score;
    latest_.box = found.box;
    seenAt_ = time;
    if (sighting.inMotion && hasShifted(restingPlace_, found.box)) {
        // A box that leaps because something passes in front leaps back, and so does not count.
        const QMarginsF shift = shiftOf(restingPlace_, found.box);
        if (goSameWay(lastShift_, shift)) {
            movedAt_ = time;
            hasMoved_ = true;
        }
        lastShift_ = shift;
        restingPlace_ = found.box;
    }
    ++sightings_;
    sightingsInMotion_ += sighting.inMotion ? 1 : 0;
    sightingsAsNew_ = isSurelyNew(sighting) ? sightingsAsNew_ + 1 : 0;
    hasStood_ = sighting.novelty == Novelty::HasStood || (hasStood_ && !hasMoved_);
    wasStanding_ |= hasStood_;
    misses_ = 0;
}

void ObjectTrack::park() {
    latest_.track = 0;
    restingPlace_ = firstBox_ = latest_.box;
    lastShift_ = {};
    hasMoved_ = false;
    hasStood_ = hasParked_ = true;
    sightingsInMotion_ = 0;
}

/// What stands where nothing stood has arrived, although no look may have caught it moving.
bool ObjectTrack::hasArrived() const {
    if (hasStood_)
        return false;
    if (!isVehicle())
        return sightingsAsNew_ >= 3 && latest_.score >= scoreOfNewcomer;
    return sightingsAsNew_ >= (hasShifted(firstBox_, latest_.box) ? 2 : 3);
}

bool ObjectTrack::isReadyToStart() const {
    // A hydrant under a swaying branch scores low, and someone who waves from one spot scores high.
    constexpr double certainScore = 0.75;
    const bool isCertain = !isVehicle() && latest_.score >= certainScore;
    const bool isSeenToMove = sightingsInMotion_ >= 2 && (hasMoved_ || isCertain);
    return !hasStarted() && (isSeenToMove || (sightingsInMotion_ > 0 && hasArrived()));
}

bool ObjectTrack::isInDoubt() const {
    return !hasStarted() && sightingsInMotion_ > 0 && sightings_ < sightingsToSettle;
}

bool ObjectTrack::isLost(TimePoint time) const {
    if (!hasStarted() && sightings_ < sightingsToSettle)
        return misses_ >= 2;
    const bool isAtEdge = !wholePicture.contains(at(time).box);
    return misses_ >= 3 && time - seenAt_ > (isAtEdge ? outsideAtMost : hiddenAtMost);
}

} // namespace watchpost
