// Tells when one track crosses a line, or enters or leaves an area. It goes by where the feet are.
#pragma once

#include "camera/model/visit.h"
#include "camera/settings/settings.h"

#include <QLineF>
#include <map>

namespace watchpost {

class PlaceWatcher {
public:
    /// The passages that `step` and `leaveAll` return have no times.
    std::vector<Visit::Passage> step(const QRectF& box, const std::vector<PlaceSettings>& places);
    /// Call when the track ends, to leave every area that it is in.
    std::vector<Visit::Passage> leaveAll();

    [[nodiscard]] const QStringList& areas() const { return areas_; }
    /// Within a margin of the outline, a track is still in the area although it is not inside.
    [[nodiscard]] bool isIn(const QString& area) const { return areas_.contains(area); }

private:
    struct LineState {
        QLineF line;
        int side = 0; ///< Where the track last stood clear of the line: -1 is left, and 1 is right.
        /// The track passed between the line's ends when it last changed sides, by however little.
        bool passedBetweenEnds = false;
    };

    [[nodiscard]] std::optional<Visit::Passage::Kind> stepAtLine(const PlaceSettings& place, const QRectF& box);
    [[nodiscard]] std::optional<Visit::Passage::Kind> stepAtArea(const PlaceSettings& place, const QRectF& box);

    std::optional<QPointF> lastFeet_;
    std::map<QString, LineState> lines_;
    QStringList areas_;
};

} // namespace watchpost
