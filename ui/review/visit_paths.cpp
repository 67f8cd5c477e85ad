#include "ui/review/visit_paths.h"

#include "core/finally.h"
#include "ui/common/theme.h"

#include <QPainter>

namespace watchpost {

void VisitPaths::loadAround(WallTime time) {
    constexpr WallTime reach = 120'000;
    if (!loaded_.holds(time) && !job_.running())
        job_.start("reading paths", load({time - reach, std::max(std::min(time + reach, wallTimeNow()), time + 1)}));
}

Async<> VisitPaths::load(TimeRange range) {
    const Result<std::vector<Visit>> read = co_await attempt(footage_.readVisits(camera_, range));
    visits_ = read.ok() ? read.value() : std::vector<Visit>();
    loaded_ = range;
    onLoaded_();
}

std::vector<const Visit*> VisitPaths::at(WallTime time) const {
    std::vector<const Visit*> present;
    for (const Visit& visit : visits_) {
        if (time >= visit.start && time <= visit.end && !visit.path.empty())
            present.push_back(&visit);
    }
    return present;
}

void VisitPaths::paint(QPainter& painter, const QTransform& toPixels, WallTime time) const {
    const std::vector<const Visit*> present = at(time);
    const auto isMarked = [this](const Visit* visit) { return marked && marked->isSameAs(*visit); };
    const bool hasMarked = std::ranges::any_of(present, isMarked);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Visit* visit : present) {
        const QColor colour =
            hasMarked && !isMarked(visit) ? QColor(255, 255, 255, 90) : themeOf(ThemeKind::Dark).accent;
        const qint64 after = time - visit->start;
        QPolygonF past;
        QPolygonF future;
        QPointF here = visit->path.front().feet;
        for (const Visit::Point* before = nullptr; const Visit::Point& point : visit->path) {
            if (point.afterMs <= after)
                here = point.feet;
            else if (before && future.isEmpty())
                here = QLineF(before->feet, point.feet)
                           .pointAt(static_cast<double>(after - before->afterMs) /
                                    static_cast<double>(point.afterMs - before->afterMs));
            (point.afterMs <= after ? past : future) << point.feet;
            before = &point;
        }
        past.append(here);
        future.prepend(here);
        painter.setPen(QPen(colour, 2.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawPolyline(toPixels.map(past));
        if (const QRectF box = visit->boxAt(after); isMarked(visit) && !box.isEmpty())
            painter.drawRoundedRect(toPixels.mapRect(box).adjusted(-4, -4, 4, 4), 4, 4);
        painter.setPen(QPen(colour, 1.5, Qt::DotLine));
        painter.drawPolyline(toPixels.map(future));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(toPixels.map(here), 5, 5);
    }
    painter.restore();
}

} // namespace watchpost
