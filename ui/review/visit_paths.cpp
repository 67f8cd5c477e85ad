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
    const QColor colour = themeOf(ThemeKind::Dark).accent;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Visit* visit : at(time)) {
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
        painter.drawPolyline(toPixels.map(past));
        painter.setPen(QPen(colour, 1.5, Qt::DotLine));
        painter.drawPolyline(toPixels.map(future));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawEllipse(toPixels.map(here), 5, 5);
    }
    painter.restore();
}

} // namespace watchpost
