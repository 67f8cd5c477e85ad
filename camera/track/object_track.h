// One object, from the first time that a model finds it. It is a candidate until it has shown that it is real and
// moves.
#pragma once

#include "camera/model/objects.h"
#include "camera/track/background.h"
#include "camera/track/kalman.h"
#include "core/clock.h"

#include <QMarginsF>
#include <optional>

namespace watchpost {

/// A sighting, with what the rest of its frame tells of it.
struct Observation : Sighting {
    TimePoint time;
    bool inMotion = false; ///< Motion covers the box, and the thing in it has not stood there all along.
    Novelty novelty = Novelty::Unknown;
    TimePoint backgroundCaptured; ///< The time with which `novelty` compares.
};

class ObjectTrack {
public:
    /// A weaker sighting can continue a track, and cannot begin a track.
    static constexpr double sureScore = 0.43;
    /// With this score, what stands where nothing stood need not be seen to move.
    static constexpr double scoreOfNewcomer = 0.55;

    explicit ObjectTrack(const Observation& first);

    /// How unlikely it is that the sighting is of this object, as a negative logarithm.
    [[nodiscard]] double costOf(const Observation& sighting) const;
    /// In a crowd, the colours in the object's box are partly another object's.
    void noteSighting(const Observation& sighting, bool isCrowded);
    void noteMiss() { ++misses_; }
    void start(qint64 id) { latest_.track = id; }
    /// Makes the track a candidate again. The object must then move from where it now is.
    void park();

    /// Predicts where the object's speed has taken it by this time.
    [[nodiscard]] Detection at(TimePoint time) const;
    [[nodiscard]] const Detection& lastSeen() const { return latest_; }
    [[nodiscard]] const Appearance& appearance() const { return appearance_; }
    /// Whether the object stood at `firstBox` before it began to move.
    [[nodiscard]] bool wasStanding() const { return wasStanding_; }
    [[nodiscard]] const QRectF& firstBox() const { return firstBox_; }
    [[nodiscard]] qint64 id() const { return latest_.track; }
    [[nodiscard]] const QString& label() const { return latest_.label; }
    [[nodiscard]] bool hasStarted() const { return id() != 0; }
    [[nodiscard]] bool isVehicle() const { return watchpost::isVehicle(label()); }
    [[nodiscard]] bool hasParked() const { return hasParked_; }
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
    [[nodiscard]] bool mayBe(const Observation& sighting) const;
    [[nodiscard]] bool hasArrived() const;
    [[nodiscard]] bool hasWalkedOut(TimePoint time) const;
    [[nodiscard]] double overlapOnTheWay(const QRectF& box, TimePoint time) const;

    Detection latest_;
    QRectF firstBox_;
    Sighting::Bands colours_;
    Appearance appearance_;
    bool wasStanding_ = false;
    QSizeF size_; ///< The box's size is smoothed, since it changes with each stride.
    KalmanAxis x_;
    KalmanAxis y_;
    TimePoint seenAt_;
    QRectF restingPlace_; ///< Where the object's box was when it last shifted.
    QMarginsF lastShift_;
    TimePoint movedAt_;
    bool hasMoved_ = false;
    bool hasParked_ = false;
    double bestScore_;
    int sightings_ = 1;
    int sightingsInMotion_;
    int sightingsAsNew_; ///< How many sightings in a row have been sure, and at a place where nothing like it stood.
    bool hasStood_;      ///< The object has been seen standing where it stood before, so it has not just arrived.
    int misses_ = 0;     ///< How many looks have missed the object since its last sighting.
};

} // namespace watchpost
