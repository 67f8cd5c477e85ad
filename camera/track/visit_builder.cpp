#include "camera/track/visit_builder.h"

#include "camera/track/geometry.h"

#include <QLineF>

namespace watchpost {
namespace {

double toThousandths(double share) { return std::round(share * 1000) / 1000; }

/// Drops the point that is nearest to where its neighbours would place it at that time.
void dropDullestPoint(std::vector<Visit::Point>& path) {
    std::size_t dullest = 1;
    double leastError = std::numeric_limits<double>::infinity();
    for (std::size_t index = 1; index + 1 < path.size(); ++index) {
        const Visit::Point& before = path[index - 1];
        const Visit::Point& after = path[index + 1];
        const double share = static_cast<double>(path[index].afterMs - before.afterMs) /
                             static_cast<double>(std::max<qint64>(after.afterMs - before.afterMs, 1));
        const double error = QLineF(QLineF(before.feet, after.feet).pointAt(share), path[index].feet).length();
        if (error < leastError) {
            leastError = error;
            dullest = index;
        }
    }
    path.erase(path.begin() + static_cast<std::ptrdiff_t>(dullest));
}

} // namespace

double qualityOf(const Detection& seen) {
    const bool isWhole = QRectF(0.01, 0.01, 0.98, 0.98).contains(seen.box);
    return seen.score * seen.score * std::sqrt(seen.box.height()) * (isWhole ? 1 : 0.6);
}

VisitBuilder::VisitBuilder(const Detection& first, TimePoint time)
    : start_(time), visit_{.track = first.track, .label = first.label, .start = wallTimeOf(time)} {
    visit_.end = visit_.start;
}

void VisitBuilder::addStep(const Detection& seen, TimePoint time) {
    const qint64 after = std::max(msSinceStart(time), visit_.end - visit_.start);
    const QPointF feet = feetOf(seen.box);
    visit_.end = visit_.start + after;
    visit_.path.push_back({after, {toThousandths(feet.x()), toThousandths(feet.y())}});
    if (visit_.path.size() > Visit::mostPoints)
        dropDullestPoint(visit_.path);
    if (qualityOf(seen) > bestQuality_) {
        bestQuality_ = qualityOf(seen);
        visit_.bestAfterMs = after;
        visit_.bestBox = {toThousandths(seen.box.x()), toThousandths(seen.box.y()), toThousandths(seen.box.width()),
                          toThousandths(seen.box.height())};
    }
}

void VisitBuilder::addPassage(Visit::Passage passage, TimePoint time) {
    passage.afterMs = msSinceStart(time);
    if (visit_.passages.size() < Visit::mostPassages)
        visit_.passages.push_back(std::move(passage));
}

} // namespace watchpost
