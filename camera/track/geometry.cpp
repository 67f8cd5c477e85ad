#include "camera/track/geometry.h"

#include <algorithm>

namespace watchpost {
namespace {

constexpr QRectF everything(0, 0, 1, 1);
/// Enlarging a picture shows a model nothing new, and hides what lies around the motion.
constexpr double largestScale = 0.8;
/// At this scale, or at this height in the model's pixels, a person is still found.
constexpr double usableScale = 0.42;
constexpr double usableHeight = 40;
constexpr double leastGainOfCrop = 1.15;

QSizeF modelInputFor(QSize picture) {
    return picture.width() >= picture.height() ? wideModelInput : wideModelInput.transposed();
}

double scaleOf(const QRectF& part, QSize picture) {
    const QSizeF input = modelInputFor(picture);
    return std::min(input.width() / (part.width() * picture.width()),
                    input.height() / (part.height() * picture.height()));
}

/// Motion may cover only a part of what moves, and a track may have moved on.
QRectF withMargin(const QRectF& box, QSize picture) {
    constexpr double leastPixels = 24;
    const double pixels =
        leastPixels + (0.35 * std::max(box.width() * picture.width(), box.height() * picture.height()));
    const QPointF margin(pixels / picture.width(), pixels / picture.height());
    return QRectF(box.topLeft() - margin, box.bottomRight() + margin) & everything;
}

} // namespace

double overlapOf(const QRectF& one, const QRectF& other) {
    const double shared = areaOf(one & other);
    return shared > 0 ? shared / (areaOf(one) + areaOf(other) - shared) : 0;
}

double coverOf(const QRectF& box, const std::vector<QRectF>& others) {
    double covered = 0;
    for (const QRectF& other : others)
        covered += areaOf(box & other);
    return covered > 0 ? std::min(covered / areaOf(box), 1.0) : 0;
}

QPointF feetOf(const QRectF& box) { return {box.center().x(), box.bottom() - (box.height() * Visit::feetAboveGround)}; }

QPolygonF reachOf(const QRectF& box) {
    QRectF reach(0, 0, box.width() * 0.7, box.height() * 0.2);
    reach.moveCenter(feetOf(box));
    return reach;
}

bool liesInZones(const QRectF& box, const MotionSettings& settings) {
    const auto isWatched = [&](QPointF point) {
        const auto holds = [point](const QPolygonF& shape) { return shape.containsPoint(point, Qt::OddEvenFill); };
        return (settings.zones.empty() || std::ranges::any_of(settings.zones, holds)) &&
               std::ranges::none_of(settings.masks, holds);
    };
    // A zone that is drawn on the ground holds only the feet.
    return isWatched(box.center()) || isWatched(feetOf(box));
}

QRectF cropAround(const std::vector<QRectF>& targets, QSize picture) {
    QRectF held;
    double lowest = 1;
    for (const QRectF& target : targets) {
        const QRectF wider = held | withMargin(target, picture);
        const double scale = scaleOf(wider, picture);
        const double height = std::min(lowest, target.height());
        if (held.isEmpty() || scale >= usableScale || scale * height * picture.height() >= usableHeight) {
            held = wider;
            lowest = height;
        }
    }
    const double scale = held.isEmpty() ? 0 : std::min(scaleOf(held, picture), largestScale);
    if (scale < leastGainOfCrop * scaleOf(everything, picture))
        return everything;
    const QSizeF pixels = modelInputFor(picture) / scale;
    QRectF crop(0, 0, std::min(pixels.width() / picture.width(), 1.0),
                std::min(pixels.height() / picture.height(), 1.0));
    crop.moveCenter(held.center());
    crop.moveTo(std::clamp(crop.x(), 0.0, 1 - crop.width()), std::clamp(crop.y(), 0.0, 1 - crop.height()));
    return crop;
}

bool isCutBy(const QRectF& crop, const QRectF& box) {
    constexpr double near = 0.015;
    const auto reaches = [](double room, double beyond, double size) { return beyond > 1e-6 && room < near * size; };
    return reaches(box.left() - crop.left(), crop.left(), crop.width()) ||
           reaches(crop.right() - box.right(), 1 - crop.right(), crop.width()) ||
           reaches(box.top() - crop.top(), crop.top(), crop.height()) ||
           reaches(crop.bottom() - box.bottom(), 1 - crop.bottom(), crop.height());
}

} // namespace watchpost
