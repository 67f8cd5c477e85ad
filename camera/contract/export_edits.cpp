#include "camera/contract/export_edits.h"

#include "camera/base/fault.h"

#include <QTransform>

#include <algorithm>

namespace watchpost {
namespace {

QRectF widened(const QRectF& box, double across, double down) {
    return box.adjusted(-across * box.width(), -down * box.height(), across * box.width(), down * box.height());
}

} // namespace

void ExportEdits::check() const {
    constexpr qsizetype most = 100;
    const auto isOnPicture = [](QPointF corner) {
        return corner.x() >= 0 && corner.x() <= 1 && corner.y() >= 0 && corner.y() <= 1;
    };
    const auto isShape = [&](const QPolygonF& area) {
        return area.size() >= 3 && area.size() <= most && std::ranges::all_of(area, isOnPicture);
    };
    if (visits.size() > most || std::ssize(areas) > most)
        throw BadRequest("an export can show at most 100 visits and 100 areas");
    if (!std::ranges::all_of(areas, isShape))
        throw BadRequest("an area needs 3 to 100 corners, with numbers from 0 to 1");
    if (hidesOthers == (visits.isEmpty() && areas.empty()))
        throw BadRequest(hidesOthers ? "choose a visitor or an area to show" : "visits and areas go with hides_others");
}

/// A bystander who is known is cut out of a visitor's box too: wholly if nearer to the camera, and otherwise outside
/// the middle of the box, which the visitor fills.
QRegion ShownParts::at(WallTime time, QSize picture) const {
    const QTransform toPixels = QTransform::fromScale(picture.width(), picture.height());
    const auto regionOf = [&](const QRectF& box) { return QRegion(toPixels.mapRect(box).toRect()); };
    QRegion shown;
    for (const Visit& visit : chosen) {
        const QRectF box = visit.boxAt(time - visit.start);
        if (box.isEmpty())
            continue;
        QRegion ofVisitor = regionOf(widened(box, 0.1, 0.04));
        for (const Visit& other : others) {
            const QRectF bystander = other.boxAt(time - other.start);
            if (!bystander.isEmpty())
                ofVisitor -= regionOf(bystander) -
                             (bystander.bottom() > box.bottom() ? QRegion() : regionOf(widened(box, -0.15, 0)));
        }
        shown += ofVisitor;
    }
    for (const QPolygonF& area : areas)
        shown += QRegion(toPixels.map(area).toPolygon());
    return shown & QRect({}, picture);
}

} // namespace watchpost
