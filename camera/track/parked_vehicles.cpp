#include "camera/track/parked_vehicles.h"

#include "camera/track/geometry.h"

namespace watchpost {
namespace {

constexpr double overlapOfParked = 0.6;
constexpr Duration betweenChecks = 1min;
constexpr Duration betweenChecksOfMissing = 2s;
/// Another vehicle may hide a parked one for this long.
constexpr Duration goneAfter = 15s;
/// Without motion, a vehicle can have left only while the camera was lost, so it is given longer to be seen again.
constexpr Duration goneWithoutMotionAfter = 10min;

} // namespace

void ParkedVehicles::add(const Detection& vehicle, const Background& background, TimePoint time) {
    vehicles_.push_back({vehicle, background.thumbnailOf(vehicle.box), time});
}

qint64 ParkedVehicles::takeAt(const QRectF& box) {
    const auto found = std::ranges::max_element(
        vehicles_, {}, [&](const Vehicle& vehicle) { return overlapOf(vehicle.last.box, box); });
    if (found == vehicles_.end() || overlapOf(found->last.box, box) < overlapOfParked)
        return 0;
    const qint64 track = found->last.track;
    vehicles_.erase(found);
    return track;
}

ParkedVehicles::News ParkedVehicles::check(const MovingFrame& frame, const QRectF& crop,
                                           const std::vector<Observation>& sightings, const Background& background) {
    News news;
    for (Vehicle& vehicle : vehicles_) {
        const QRectF& box = vehicle.last.box;
        const Thumbnail now = background.thumbnailOf(box);
        const Novelty novelty = vehicle.thumbnail.compareWith(now);
        const bool isSeen = std::ranges::any_of(sightings, [&](const Observation& one) {
            return isVehicle(one.detection.label) && overlapOf(one.detection.box, box) >= overlapOfParked;
        });
        vehicle.wasPassedByMotion |= coverOf(box, frame.boxes) > 0;
        if (novelty == Novelty::HasStood || isSeen) {
            vehicle = {vehicle.last, frame.boxes.empty() ? now : vehicle.thumbnail, frame.captured};
            news.stillThere.push_back(vehicle.last);
        } else if (!isCutBy(crop, box)) {
            vehicle.checkedAt = frame.captured;
            if (!now.isTooDark() || vehicle.wasPassedByMotion)
                vehicle.missedSince = vehicle.missedSince.value_or(frame.captured);
        }
    }
    const auto isGone = [time = frame.captured](const Vehicle& vehicle) {
        return time - vehicle.missedSince.value_or(time) >=
               (vehicle.wasPassedByMotion ? goneAfter : goneWithoutMotionAfter);
    };
    for (const Vehicle& vehicle : vehicles_) {
        if (isGone(vehicle))
            news.gone.push_back(vehicle.last);
    }
    std::erase_if(vehicles_, isGone);
    return news;
}

std::vector<Detection> ParkedVehicles::takeIf(const std::function<bool(const Detection&)>& isWanted) {
    std::vector<Detection> taken;
    for (const Vehicle& vehicle : vehicles_) {
        if (isWanted(vehicle.last))
            taken.push_back(vehicle.last);
    }
    std::erase_if(vehicles_, [&](const Vehicle& vehicle) { return isWanted(vehicle.last); });
    return taken;
}

std::vector<QRectF> ParkedVehicles::due(TimePoint time) const {
    std::vector<QRectF> places;
    for (const Vehicle& vehicle : vehicles_) {
        if (time - vehicle.checkedAt >= (vehicle.wasPassedByMotion ? betweenChecksOfMissing : betweenChecks))
            places.push_back(vehicle.last.box);
    }
    return places;
}

bool ParkedVehicles::holds(const QRectF& box) const {
    return std::ranges::any_of(
        vehicles_, [&](const Vehicle& vehicle) { return overlapOf(vehicle.last.box, box) >= overlapOfParked; });
}

} // namespace watchpost
