// Chance, for jitter, samples and names. Keys and passwords do not come from here, since a simulation can seed it.
#pragma once

#include "camera/base/seam.h"

#include <QRandomGenerator>

namespace watchpost {

inline Seam<QRandomGenerator&()> randomSeam;

/// Any thread.
[[nodiscard]] inline QRandomGenerator& randomness() { return randomSeam ? randomSeam() : *QRandomGenerator::global(); }

} // namespace watchpost
