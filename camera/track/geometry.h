// Measures of boxes, which are in fractions of the picture.
#pragma once

#include "camera/model/objects.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// The area that two boxes share, divided by the area that they cover together.
[[nodiscard]] double overlapOf(const QRectF& one, const QRectF& other);
/// How much of the box the others cover.
[[nodiscard]] double coverOf(const QRectF& box, const std::vector<QRectF>& others);
/// The point at which the object in the box stands on the ground.
[[nodiscard]] QPointF feetOf(const QRectF& box);
/// The patch of ground within which a person who wavers stays.
[[nodiscard]] QPolygonF reachOf(const QRectF& box);
[[nodiscard]] bool liesInZones(const QRectF& box, const MotionSettings& settings);

/// The part of the picture to show a model. It holds the first target, and as many other targets as it can while they
/// stay large enough to be found.
[[nodiscard]] QRectF cropAround(const std::vector<QRectF>& targets, QSize picture);
/// Whether the box reaches an edge of the crop that is not the picture's own, so that part of it may be missing.
[[nodiscard]] bool isCutBy(const QRectF& crop, const QRectF& box);

} // namespace watchpost
