// Remembers the vehicles that have parked in an area, since standing is not leaving. It knows no clock.
#pragma once

#include "camera/track/object_track.h"

#include <functional>

namespace watchpost {

class ParkedVehicles {
public:
    struct News {
        std::vector<Detection> stillThere;
        std::vector<Detection> gone;
    };

    /// `vehicle` has the number of the track that has ended.
    void add(const Detection& vehicle, const Background& background, TimePoint time);
    /// Returns the number of the track that parked where a new track has begun, and forgets that vehicle. Returns 0 if
    /// there is none.
    qint64 takeAt(const QRectF& box);
    /// Compares each vehicle's place with a look. The model may miss a vehicle at night, so the picture counts too.
    News check(const MovingFrame& frame, const QRectF& crop, const std::vector<Observation>& sightings,
               const Background& background);
    std::vector<Detection> takeIf(const std::function<bool(const Detection&)>& isWanted);

    /// The places that are due to be checked.
    [[nodiscard]] std::vector<QRectF> due(TimePoint time) const;
    [[nodiscard]] bool holds(const QRectF& box) const;

private:
    struct Vehicle {
        Detection last;
        Thumbnail thumbnail;
        TimePoint checkedAt;
        bool wasPassedByMotion = false;
        std::optional<TimePoint> missedSince;
    };

    std::vector<Vehicle> vehicles_;
};

} // namespace watchpost
