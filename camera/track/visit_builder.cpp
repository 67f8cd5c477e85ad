#include "camera/track/visit_builder.h"

#include "camera/track/geometry.h"

#include <QLineF>

namespace watchpost {
namespace {

double toThousandths(double share) { return std::round(share * 1000) / 1000; }

/// Drops the point that is nearest to where its neighbours would place it at that time, unless the path needs it.
void thin(std::vector<Visit::Point>& path) {
    constexpr double toleratedError = 0.006;
    std::size_t dullest = 1;
    double leastError = std::numeric_limits<double>::infinity();
    for (std::size_t index = 1; index + 1 < path.size(); ++index) {
        const Visit::Point& before = path[index - 1];
        const Visit::Point& after = path[index + 1];
        const double share = static_cast<double>(path[index].afterMs - before.afterMs) /
                             static_cast<double>(std::max<qint64>(after.afterMs - before.afterMs, 1));
        const auto errorOf = [&](QPointF Visit::Point::* member) {
            return QLineF(QLineF(before.*member, after.*member).pointAt(share), path[index].*member).length();
        };
        const double error = std::max(errorOf(&Visit::Point::feet), errorOf(&Visit::Point::size) / 2);
        if (error < leastError && !path[index].followsGap && !after.followsGap) {
            leastError = error;
            dullest = index;
        }
    }
    if (leastError <= toleratedError || path.size() > Visit::mostPoints)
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
    visit_.path.push_back({after,
                           {toThousandths(feet.x()), toThousandths(feet.y())},
                           {toThousandths(seen.box.width()), toThousandths(seen.box.height())},
                           std::exchange(followsGap_, false)});
    if (visit_.path.size() > Visit::usualPoints)
        thin(visit_.path);
    if (qualityOf(seen) > bestQuality_) {
        bestQuality_ = qualityOf(seen);
        visit_.bestAfterMs = after;
        visit_.bestBox = {toThousandths(seen.box.x()), toThousandths(seen.box.y()), toThousandths(seen.box.width()),
                          toThousandths(seen.box.height())};
    }
}

void VisitBuilder::setAppearance(const Appearance& ofTrack) {
    appearance_ = ofEarlierTracks_;
    appearance_ += ofTrack;
    visit_.colours = appearance_.colours(visit_.label);
    visit_.signature = appearance_.signature();
}

/// A wrong join would put a stranger into an export, so it takes the same looks at nearly the same place.
bool VisitBuilder::isContinuedBy(const Detection& first, const Appearance& appearance, TimePoint time) const {
    constexpr double leastLikeness = 0.93;
    constexpr double heightsInASecond = 0.6;
    constexpr Duration shortestGap = 500ms; // A track that has missed only a look or two is somebody else.
    const QRectF box = visit_.boxAt(visit_.end - visit_.start);
    const Duration gap = unseenAt(time);
    const bool hasWalkedOut = !QRectF(0.02, 0.02, 0.96, 0.96).contains(box);
    const double reach = box.height() * (0.5 + (heightsInASecond * toSeconds(gap)));
    return first.label == visit_.label && !isVehicle(first.label) && gap >= shortestGap && gap <= longestGap &&
           !hasWalkedOut && QLineF(feetOf(box), feetOf(first.box)).length() <= reach &&
           likenessOf(visit_.signature, appearance.signature()) >= leastLikeness;
}

void VisitBuilder::beginNextTrack() {
    ofEarlierTracks_ = appearance_;
    followsGap_ = true;
}

void VisitBuilder::addPassage(Visit::Passage passage, TimePoint time) {
    passage.afterMs = msSinceStart(time);
    if (visit_.passages.size() < Visit::mostPassages)
        visit_.passages.push_back(std::move(passage));
}

} // namespace watchpost
