// An orientation, put into a decoded frame's pixels or into a file's metadata, and read from there.
#pragma once

#include "camera/media/av.h"
#include "camera/model/orientation.h"

struct AVStream;

namespace watchpost {

/// Rotated, and with the shape of its pixels set. It copies nothing unless there is a rotation.
[[nodiscard]] AvPtr<AVFrame> upright(AvPtr<AVFrame> frame, const Orientation& orientation,
                                     AvPtr<SwsContext>& converter);

/// The stream's size must be set.
void writeOrientation(AVStream& stream, const Orientation& orientation);
[[nodiscard]] Orientation orientationOf(const AVStream& stream);

} // namespace watchpost
