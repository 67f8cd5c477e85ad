// Makes the record of a visit from the places at which its track is seen, in a bounded size.
#pragma once

#include "camera/model/objects.h"
#include "camera/model/visit.h"

namespace watchpost {

/// Rates a sighting as a picture of the visitor. A good sighting is sure, large, and not cut by the edge.
[[nodiscard]] double qualityOf(const Detection& seen);

class VisitBuilder {
public:
    VisitBuilder(const Detection& first, TimePoint time);

    void addStep(const Detection& seen, TimePoint time);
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
};

} // namespace watchpost
