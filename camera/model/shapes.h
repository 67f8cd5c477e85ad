// Shapes that the owner draws on a picture, in fractions of that picture.
#pragma once

#include <QPolygonF>

#include <vector>

namespace watchpost {

using Shapes = std::vector<QPolygonF>;

/// Returns the shapes as they lie once the picture has been turned clockwise by a multiple of 90 degrees.
[[nodiscard]] inline Shapes turned(Shapes shapes, int degrees) {
    for (int turn = 0; turn < (degrees / 90 % 4 + 4) % 4; ++turn) {
        for (QPolygonF& shape : shapes) {
            for (QPointF& corner : shape)
                corner = {std::round((1 - corner.y()) * 1e6) / 1e6, corner.x()};
        }
    }
    return shapes;
}

} // namespace watchpost
