// Draws a camera's lines and areas over its picture.
#pragma once

#include "camera/settings/settings.h"

class QPainter;

namespace watchpost {

/// With `namesSides`, a line also has the owner's words for its sides, or else left and right.
void paintPlace(QPainter& painter, const QTransform& toPixels, const PlaceSettings& place, bool namesSides);

} // namespace watchpost
