// How a camera's picture is meant to be seen, where its video does not say.
#pragma once

#include <QSize>

namespace watchpost {

struct Orientation {
    QSize aspect;     ///< Such as 16:9, before it is rotated. Invalid for the video's own.
    int rotation = 0; ///< Clockwise, in degrees: 0, 90, 180 or 270.

    bool operator==(const Orientation&) const = default;
};

} // namespace watchpost
