// The source of random numbers for jitter, samples and names. Keys and passwords do not come from here, since a
// simulation can seed the generator.
#pragma once

#include "camera/base/seam.h"

#include <QRandomGenerator>

namespace watchpost {

inline Seam<QRandomGenerator&()> randomSeam;

/// Any thread may use the generator.
[[nodiscard]] inline QRandomGenerator& randomness() { return randomSeam ? randomSeam() : *QRandomGenerator::global(); }

} // namespace watchpost
