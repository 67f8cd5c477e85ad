// One object, from the first time that a model finds it. It is a candidate until it has shown that it is real and
// moves.
#pragma once

#include "camera/model/objects.h"
#include "camera/track/kalman.h"
#include "core/clock.h"

#include <QMarginsF>
#include <optional>

namespace watchpost {

class ObjectTrack {
public:
    /// A weaker sighting can continue a track, and cannot begin a track.
    static constexpr double sureScore = 0.43;

    ObjectTrack(const Sighting& first, TimePoint time, bool inMotion);

    /// How unlikely it is that the sighting is of this object, as a negative logarithm.
    [[nodiscard]] double costOf(const Sighting& sighting, TimePoint time, bool inMotion) const;
    /// In a crowd, the colours in the object's box are partly another object's.
    void noteSighting(const Sighting& sighting, TimePoint time, bool inMotion, bool isCrowded);
    void noteMiss() { ++misses_; }
    void start(qint64 id) { latest_.track = id; }
    /// Makes the track a candidate again. The object must then move from where it now is.
    void park();

    /// Predicts where the object's speed has taken it by this time.
    [[nodiscard]] Detection at(TimePoint time) const;
    [[nodiscard]] const Detection& lastSeen() const { return latest_; }
    [[nodiscard]] const QRectF& firstBox() const { return firstBox_; }
    [[nodiscard]] qint64 id() const { return latest_.track; }
    [[nodiscard]] const QString& label() const { return latest_.label; }
    [[nodiscard]] bool hasStarted() const { return id() != 0; }
    [[nodiscard]] bool isVehicle() const;
    [[nodiscard]] bool isReadyToStart() const;
    /// Whether the track is a candidate that the next look may settle.
    [[nodiscard]] bool isInDoubt() const;
    [[nodiscard]] bool isLost(TimePoint time) const;
    [[nodiscard]] Duration stillFor() const { return seenAt_ - movedAt_; }
    [[nodiscard]] TimePoint seenAt() const { return seenAt_; }
    [[nodiscard]] int sightings() const { return sightings_; }
    [[nodiscard]] int misses() const { return misses_; }

private:
    [[nodiscard]] std::pair<KalmanAxis, KalmanAxis> centreAt(TimePoint time) const;
    [[nodiscard]] bool hasWalkedOut(TimePoint time) const;
    [[nodiscard]] double overlapOnTheWay(const QRectF& box, TimePoint time) const;

    Detection latest_;
    QRectF firstBox_;
    Sighting::Colours colours_;
    QSizeF size_; ///< The box's size is smoothed, since it changes with each stride.
    KalmanAxis x_;
    KalmanAxis y_;
    TimePoint seenAt_;
    QRectF restingPlace_; ///< Where the object's box was when it last shifted.
    QMarginsF lastShift_;
    TimePoint movedAt_;
    bool hasMoved_ = false;
    double bestScore_;
    int sightings_ = 1;
    int sightingsInMotion_;
    int misses_ = 0; ///< How many looks have missed the object since its last sighting.
};

} // namespace watchpost
