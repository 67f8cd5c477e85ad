// Follows the objects in one camera's picture, and decides when and where a model should look next. It has no input or
// output and no clock, so the same one serves a live camera and a video file.
#pragma once

#include "camera/settings/settings.h"
#include "camera/track/object_track.h"

#include <functional>
#include <map>

namespace watchpost {

class Tracker {
public:
    /// One run of the model.
    struct Look {
        TimePoint time;
        QRectF crop{0, 0, 1, 1};
        std::vector<QRectF> motion;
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
        NearMiss nearMiss;
        std::vector<Detection> startedTracks;
        std::vector<Detection> endedTracks;
        std::vector<Detection> startedLabels; ///< A label starts with its first track.
        QStringList endedLabels;
    };

    /// Motion that no track explains comes first, and then the tracks that have gone unseen for longest.
    [[nodiscard]] QRectF cropFor(const std::vector<QRectF>& motion, QSize picture, TimePoint time) const;
    Changes take(Look look, const QStringList& labels, const MotionSettings& zones);
    /// Drops the tracks when the model has failed, since nothing is then known of them. Their labels go on.
    std::vector<Detection> dropTracks();
    /// Ends every track and every label.
    Changes clear();

    /// How long after the last look the next look is due.
    [[nodiscard]] Duration pause(const std::vector<QRectF>& motion, TimePoint time) const;
    /// The tracks that are in view, where they are expected to be.
    [[nodiscard]] std::vector<Detection> objects(TimePoint time) const;
    [[nodiscard]] bool hasTracks() const;
    [[nodiscard]] bool hasLabels() const { return !looksSinceLabel_.empty(); }
    [[nodiscard]] bool isInDoubt() const;

private:
    [[nodiscard]] std::vector<QRectF> unexplained(const std::vector<QRectF>& motion, TimePoint time) const;
    /// Assigns sightings to tracks, and removes them from the look. Returns for each track whether it got a sighting.
    std::vector<bool> match(Look& look);
    void startAndEndTracks(TimePoint time, const MotionSettings& zones, Changes& changes);
    [[nodiscard]] NearMiss nearMissOfCandidates(const Look& look, const MotionSettings& zones) const;
    void startAndEndLabels(const QStringList& moving, Changes& changes);

    std::vector<ObjectTrack> tracks_;
    /// For each label that has started, the number of looks since a track last had that label.
    std::map<QString, int> looksSinceLabel_;
    qint64 lastId_ = 0;
    std::size_t looks_ = 0;
    int fruitlessLooks_ = 0; ///< How many looks in a row have found nothing new and nothing that moved.
};

} // namespace watchpost
