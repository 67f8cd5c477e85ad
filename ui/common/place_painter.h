// Draws a camera's lines and areas over its picture.
#pragma once

#include "camera/settings/settings.h"

class QPainter;

namespace watchpost {

/// With `namesSides`, a line also says which of its sides is the left one.
void paintPlace(QPainter& painter, const QTransform& toPixels, const PlaceSettings& place, bool namesSides);

} // namespace watchpost
