#include "ui/common/place_painter.h"

#include "ui/common/theme.h"

#include <QCoreApplication>
#include <QPainter>

namespace watchpost {

namespace {

void paintTag(QPainter& painter, QPointF centre, const QString& text) {
    QRectF tag({}, painter.fontMetrics().size(Qt::TextSingleLine, text) + QSize(8, 2));
    tag.moveCenter(centre);
    painter.fillRect(tag, faded(themeOf(ThemeKind::Dark).panel, 0.75));
    painter.drawText(tag, Qt::AlignCenter | Qt::TextSingleLine, text);
}

} // namespace

void paintPlace(QPainter& painter, const QTransform& toPixels, const PlaceSettings& place, bool namesSides) {
    const QColor colour(0x7cc4ff);
    const QPolygonF shape = toPixels.map(place.isLine() ? place.line : place.area);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour, place.isLine() ? 2.5 : 1.5));
    painter.setBrush(faded(colour, 0.12));
    painter.drawPolygon(shape);
    if (!place.name.isEmpty())
        paintTag(painter, shape.boundingRect().center(), place.name);
    if (place.isLine() && namesSides) {
        const QLineF line(shape.first(), shape.last());
        QLineF toLeft = line.normalVector();
        toLeft.setLength(30);
        const QPointF offset(toLeft.dx(), toLeft.dy());
        paintTag(painter, line.pointAt(0.2) + offset,
                 place.sides.value(0, QCoreApplication::translate("Places", "left")));
        paintTag(painter, line.pointAt(0.2) - offset,
                 place.sides.value(1, QCoreApplication::translate("Places", "right")));
    }
    painter.restore();
}

} // namespace watchpost
