// The pictures of the demo cameras: a painted place, a figure that walks through it, and a clock.
#pragma once

#include "core/clock.h"

#include <QByteArray>

namespace watchpost {

/// A JPEG of one of the places, at a time since the demo began.
[[nodiscard]] QByteArray paintDemoPicture(int place, Duration time);

} // namespace watchpost
