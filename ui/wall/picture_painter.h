// Paints a camera's picture, straight into the window's pixels where it can: a copy costs as much as the conversion.
#pragma once

#include "camera/media/av.h"

#include <QPainter>

namespace watchpost {

/// `fitted` comes from Renderer::fit. `dirty` is the region of the paint event.
void paintPicture(QPainter& painter, const QRegion& dirty, const QRect& where, const AVFrame& fitted);

} // namespace watchpost
