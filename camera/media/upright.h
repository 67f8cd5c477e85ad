// Applies an orientation to a decoded frame's pixels, or writes it to a file's metadata and reads it back.
#pragma once

#include "camera/media/av.h"
#include "camera/model/orientation.h"

struct AVStream;

namespace watchpost {

/// Returns the frame rotated, and with the shape of its pixels set. Nothing is copied unless there is a rotation.
[[nodiscard]] AvPtr<AVFrame> upright(AvPtr<AVFrame> frame, const Orientation& orientation,
                                     AvPtr<SwsContext>& converter);

/// The stream's size must be set before this call.
void writeOrientation(AVStream& stream, const Orientation& orientation);
[[nodiscard]] Orientation orientationOf(const AVStream& stream);

} // namespace watchpost
