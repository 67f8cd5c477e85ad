// A few seconds of a camera's footage as a small H.264 MP4 without sound, which any phone plays, whatever the camera
// sends.
#pragma once

#include "camera/base/wall_clock.h"

#include <QByteArray>
#include <stop_token>

namespace watchpost {

/// This call blocks, and throws a `Fault`.
[[nodiscard]] QByteArray makeShortVideo(const QString& dataFolder, const QString& cameraId, TimeRange range,
                                        qint64 mostBytes, const std::stop_token& stop);

} // namespace watchpost
