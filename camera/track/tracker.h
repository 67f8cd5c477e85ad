// Follows the objects in one camera's picture, and decides when and where a model should look next. It has no input or
// output and no clock, so the same one serves a live camera and a video file.
#pragma once

#include "camera/settings/settings.h"
#include "camera/track/parked_vehicles.h"
#include "camera/track/unnamed_motion.h"

#include <functional>
#include <map>

namespace watchpost {

class Tracker {
public:
    /// One run of the model.
    struct Look {
        MovingFrame frame;
        QRectF crop{0, 0, 1, 1};
        std::vector<Sighting> sightings;
    };
    /// Why something that moved has become no track.
    struct NearMiss {
        double nearness = 0; ///< Of two near misses, the one with the higher nearness is the better explanation.
        QString text;
    };
    struct Changes {
        TimePoint time;
        /// Where tracks were seen. A track that has just started is first listed where it was first seen.
        std::vector<Detection> steps;
        std::map<qint64, Appearance> appearances; ///< How each track with a step has looked so far.
        NearMiss nearMiss;
        std::vector<Detection> startedTracks;
        std::vector<Detection> endedTracks;
        /// Those of the ended tracks whose vehicle has parked in an area. It has not left that area.
        std::vector<Detection> parkedTracks;
        ParkedVehicles::News parked;          ///< The vehicles have the numbers of the tracks with which they parked.
        std::map<qint64, qint64> parkedAs;    ///< For a started track, the track with which its vehicle had parked.
        std::vector<Detection> startedLabels; ///< A label starts with its first track.
        QStringList endedLabels;
    };

    /// Motion that no track explains comes first, and then the tracks that have gone unseen for longest.
    [[nodiscard]] QRectF cropFor(const MovingFrame& frame, QSize picture) const;
    Changes take(const Look& look, const CameraSettings& camera);
    /// Makes the next look due at once.
    void noteNewEvent() { lookedAt_.reset(); }
    /// Call this between looks, with the blobs that have been seen since the last call.
    void noteBlobs(const std::vector<Blob>& blobs, TimePoint time) { unnamed_.noteBlobs(blobs, time); }
    /// Drops the tracks when the model has failed, since nothing is then known of them. Their labels go on.
    std::vector<Detection> dropTracks();
    /// Ends every track and every label. Vehicles that have parked in an area stay there.
    Changes endEvent();
    /// Forgets those vehicles too.
    Changes clear();

    /// When the frame for the next look is to be captured, at the earliest.
    [[nodiscard]] TimePoint nextLook(const std::vector<QRectF>& motion, TimePoint time) const;
    /// While nothing is settled, the frames that came first tell most, since a fast car is in only a few.
    [[nodiscard]] MovingFrames::Choice choiceOfFrame() const;
    /// Whether a look is wanted although nothing moves, because someone stands still or a parked vehicle is due.
    [[nodiscard]] bool wantsStillFrames(TimePoint time) const { return hasTracks() || !parked_.due(time).empty(); }
    [[nodiscard]] const UnnamedMotion& unnamed() const { return unnamed_; }
    /// The tracks that are in view, where they are expected to be.
    [[nodiscard]] std::vector<Detection> objects(TimePoint time) const;
    [[nodiscard]] Colours coloursOf(qint64 track) const;
    [[nodiscard]] bool hasTracks() const;
    [[nodiscard]] bool hasLabels() const { return !looksSinceLabel_.empty(); }
    [[nodiscard]] bool isInDoubt() const;

private:
    [[nodiscard]] std::vector<QRectF> unexplained(const std::vector<QRectF>& motion, TimePoint time) const;
    [[nodiscard]] Duration pause(const std::vector<QRectF>& motion, TimePoint time) const;
    /// Compares the sightings with the motion and the background.
    std::vector<Observation> observe(const Look& look, const QStringList& labels);
    /// Assigns sightings to tracks, and removes them from the list. Returns for each track whether it got a sighting.
    std::vector<bool> match(std::vector<Observation>& sightings);
    void addCandidates(const std::vector<Observation>& sightings);
    void startAndEndTracks(const CameraSettings& camera, Changes& changes);
    [[nodiscard]] NearMiss nearMissOfCandidates(const MovingFrame& frame, const MotionSettings& zones) const;
    void startAndEndLabels(const QStringList& moving, Changes& changes);

    std::vector<ObjectTrack> tracks_;
    Background background_;
    ParkedVehicles parked_;
    UnnamedMotion unnamed_;
    std::optional<TimePoint> lookedAt_; ///< When the frame of this event's last look was captured.
    /// For each label that has started, the number of looks since a track last had that label.
    std::map<QString, int> looksSinceLabel_;
    qint64 lastId_ = 0;
    std::size_t looks_ = 0;
    int fruitlessLooks_ = 0; ///< How many looks in a row have found nothing new and nothing that moved.
};

} // namespace watchpost
