#include "camera/track/places.h"

#include "camera/track/geometry.h"

namespace watchpost {
namespace {

using PassageKind = Visit::Passage::Kind;

/// The picture's y axis points down.
int sideOf(const QLineF& line, QPointF point) {
    return (line.dx() * (point.y() - line.y1())) - (line.dy() * (point.x() - line.x1())) < 0 ? -1 : 1;
}

} // namespace

std::optional<PassageKind> PlaceWatcher::stepAtLine(const PlaceSettings& place, const QRectF& box) {
    const QLineF line(place.line.first(), place.line.last());
    const QPointF feet = feetOf(box);
    const int side = sideOf(line, feet);
    LineState& state = lines_[place.name];
    if (state.line != line || !lastFeet_) {
        state = {line, side};
        return std::nullopt;
    }
    if (side != sideOf(line, *lastFeet_)) {
        const QLineF stride(*lastFeet_, feet);
        state.passedBetweenEnds = sideOf(stride, line.p1()) != sideOf(stride, line.p2());
    }
    const bool isClear =
        std::ranges::all_of(reachOf(box), [&](QPointF corner) { return sideOf(line, corner) == side; });
    if (!isClear || side == state.side)
        return std::nullopt;
    state.side = side;
    if (!state.passedBetweenEnds)
        return std::nullopt;
    return side < 0 ? PassageKind::CrossedLeft : PassageKind::CrossedRight;
}

std::optional<PassageKind> PlaceWatcher::stepAtArea(const PlaceSettings& place, const QRectF& box) {
    if (!isIn(place.name) && place.area.containsPoint(feetOf(box), Qt::OddEvenFill)) {
        areas_ << place.name;
        return PassageKind::Entered;
    }
    if (isIn(place.name) && !place.area.intersects(reachOf(box))) {
        areas_.removeAll(place.name);
        return PassageKind::Left;
    }
    return std::nullopt;
}

std::vector<Visit::Passage> PlaceWatcher::step(const QRectF& box, const std::vector<PlaceSettings>& places) {
    std::vector<Visit::Passage> passages;
    for (const QString& area : QStringList(areas_)) {
        const auto place = std::ranges::find(places, area, &PlaceSettings::name);
        if (place == places.end() || place->isLine()) {
            areas_.removeAll(area);
            passages.push_back({.place = area, .kind = PassageKind::Left});
        }
    }
    for (const PlaceSettings& place : places) {
        if (const auto kind = place.isLine() ? stepAtLine(place, box) : stepAtArea(place, box))
            passages.push_back({.place = place.name, .kind = *kind});
    }
    lastFeet_ = feetOf(box);
    return passages;
}

std::vector<Visit::Passage> PlaceWatcher::leaveAll() {
    std::vector<Visit::Passage> passages;
    for (const QString& area : std::as_const(areas_))
        passages.push_back({.place = area, .kind = PassageKind::Left});
    areas_.clear();
    return passages;
}

} // namespace watchpost
