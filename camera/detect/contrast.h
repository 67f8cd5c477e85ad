// A model that has learnt from photographs finds little in a dim or hazy picture, until its contrast is stretched.
#pragma once

#include <QImage>

namespace watchpost {

/// Returns a 32-bit picture with the contrast of an ordinary photograph. One that has enough is returned as it is.
[[nodiscard]] QImage withUsualContrast(const QImage& picture);

} // namespace watchpost
