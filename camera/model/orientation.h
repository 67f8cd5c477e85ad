// How a camera's picture is meant to be seen, where its video does not say.
#pragma once

#include "camera/base/fields.h"

#include <QSize>

namespace watchpost {

struct Orientation {
    // clang-format off
    WATCHPOST_KEYS(
        // The shape before rotation, such as 16:9. An invalid size means the video's own.
        (QSize, aspect, {}, "aspect"),
        // The angle is clockwise. Once read, it is 0, 90, 180 or 270.
        (int, rotation, 0, "rotation", .range = {-270, 270}))
    // clang-format on

    bool operator==(const Orientation&) const = default;
};

} // namespace watchpost
