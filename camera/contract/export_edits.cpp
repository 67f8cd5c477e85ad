#include "camera/contract/export_edits.h"

#include "camera/base/fault.h"

#include <QTransform>

#include <algorithm>

namespace watchpost {
namespace {

QRectF widened(const QRectF& box, double across, double down) {
    return box.adjusted(-across * box.width(), -down * box.height(), across * box.width(), down * box.height());
}

/// When two people line up, the model can draw one box around both for a moment. Each edge is therefore held to its
/// median over the surrounding second or so, which for a steady walk is where the edge is anyway.
QRectF steadyBoxOf(const Visit& visit, qint64 afterMs) {
    constexpr qint64 step = 100;
    constexpr qint64 reach = 700;
    const QRectF box = visit.boxAt(afterMs);
    std::vector<QRectF> around{box};
    for (qint64 offset = step; offset <= reach; offset += step) {
        const std::array pair{visit.boxAt(afterMs - offset), visit.boxAt(afterMs + offset)};
        if (std::ranges::none_of(pair, &QRectF::isEmpty))
            around.insert(around.end(), pair.begin(), pair.end());
    }
    const auto medianOf = [&](qreal (QRectF::*edge)() const) {
        const auto middle = around.begin() + (std::ssize(around) / 2);
        std::ranges::nth_element(around, middle, {}, edge);
        return std::invoke(edge, *middle);
    };
    const QRectF usual(QPointF(medianOf(&QRectF::left), medianOf(&QRectF::top)),
                       QPointF(medianOf(&QRectF::right), medianOf(&QRectF::bottom)));
    return box & widened(usual, 0.15, 0.02);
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

QString captionOf(const QString& camera, WallTime time) {
    const QString local = localIsoTime(time);
    const QString offset = local.endsWith('Z') ? "UTC" : local.right(6);
    return local.left(19).replace('T', ' ') + ' ' + offset + "  " + camera.simplified();
}

/// A bystander who is known is cut out of a visitor's box too: wholly if nearer to the camera, and otherwise outside
/// the middle of the box, which the visitor fills.
QRegion ShownParts::at(WallTime time, QSize picture) const {
    const QTransform toPixels = QTransform::fromScale(picture.width(), picture.height());
    const auto regionOf = [&](const QRectF& box) { return QRegion(toPixels.mapRect(box).toRect()); };
    QRegion shown;
    for (const Visit& visit : chosen) {
        const QRectF box = steadyBoxOf(visit, time - visit.start);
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
