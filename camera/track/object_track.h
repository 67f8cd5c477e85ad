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
    /// A weaker sighting can continue a track, and cannot begin one.
    static constexpr double sureScore = 0.43;

    ObjectTrack(const Sighting& first, TimePoint time, bool inMotion);

    /// How unlikely it is that the sighting is of this object, as a negative logarithm.
    [[nodiscard]] double costOf(const Sighting& sighting, TimePoint time, bool inMotion) const;
    /// In a crowd, the colours in its box are partly another's.
    void noteSighting(const Sighting& sighting, TimePoint time, bool inMotion, bool isCrowded);
    void noteMiss() { ++misses_; }
    void start(qint64 id) { latest_.track = id; }
    /// It is a candidate again, and must move from where it now is.
    void park();

    /// Where its speed has taken it by then.
    [[nodiscard]] Detection at(TimePoint time) const;
    [[nodiscard]] const Detection& lastSeen() const { return latest_; }
    [[nodiscard]] const QRectF& firstBox() const { return firstBox_; }
    [[nodiscard]] qint64 id() const { return latest_.track; }
    [[nodiscard]] const QString& label() const { return latest_.label; }
    [[nodiscard]] bool hasStarted() const { return id() != 0; }
    [[nodiscard]] bool isVehicle() const;
    [[nodiscard]] bool isReadyToStart() const;
    /// A candidate that the next look may settle.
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
    QSizeF size_; ///< Smoothed, since a box changes with each stride.
    KalmanAxis x_;
    KalmanAxis y_;
    TimePoint seenAt_;
    QRectF restingPlace_; ///< Where its box was when it last shifted.
    QMarginsF lastShift_;
    TimePoint movedAt_;
    bool hasMoved_ = false;
    double bestScore_;
    int sightings_ = 1;
    int sightingsInMotion_;
    int misses_ = 0; ///< Since the last sighting.
};

} // namespace watchpost
