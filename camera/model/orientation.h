// How a camera's picture is meant to be seen, where its video does not say.
#pragma once

#include "camera/base/fields.h"

#include <QSize>

namespace watchpost {

struct Orientation {
    // clang-format off
    WATCHPOST_KEYS(
        (QSize, aspect, {}, "aspect"), // Such as 16:9, before it is rotated. Invalid for the video's own.
        (int, rotation, 0, "rotation", .range = {-270, 270})) // Clockwise, and once it is read 0, 90, 180 or 270.
    // clang-format on

    bool operator==(const Orientation&) const = default;
};

} // namespace watchpost
