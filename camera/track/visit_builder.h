// Makes the record of a visit from the places at which its track is seen, in a bounded size.
#pragma once

#include "camera/model/objects.h"
#include "camera/model/visit.h"

namespace watchpost {

/// Rates a sighting as a picture of the visitor. A good sighting is sure, large, and not cut by the edge.
[[nodiscard]] double qualityOf(const Detection& seen);

class VisitBuilder {
public:
    /// A visitor who is unseen for longer makes a new visit.
    static constexpr Duration longestGap = 6s;

    VisitBuilder(const Detection& first, TimePoint time);

    void addStep(const Detection& seen, TimePoint time);
    /// `ofTrack` is the sum of all that the visitor's present track has shown.
    void setAppearance(const Appearance& ofTrack);
    /// Whether a track that begins here is the same visitor, who was hidden for a moment after the last track ended.
    [[nodiscard]] bool isContinuedBy(const Detection& first, const Appearance& appearance, TimePoint time) const;
    [[nodiscard]] Duration unseenAt(TimePoint time) const {
        return time - start_ - Milliseconds(visit_.end - visit_.start);
    }
    /// The steps that follow are of that track.
    void beginNextTrack();
    void addPassage(Visit::Passage passage, TimePoint time);
    void setPicture(const QString& path, const QRectF& box) {
        visit_.picture = path;
        visit_.pictureBox = box;
    }
    [[nodiscard]] const Visit& visit() const { return visit_; }

private:
    [[nodiscard]] qint64 msSinceStart(TimePoint time) const {
        return std::max<qint64>(toMilliseconds(time - start_), 0);
    }

    TimePoint start_;
    Visit visit_;
    double bestQuality_ = 0;
    Appearance ofEarlierTracks_;
    Appearance appearance_;
    bool followsGap_ = false;
};

} // namespace watchpost
