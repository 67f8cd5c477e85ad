// Reads recordings from this machine's disk, on one decoding thread that it keeps.
#pragma once

#include "camera/contract/station.h"

namespace watchpost {

/// The budget must outlive it.
[[nodiscard]] std::shared_ptr<Playback> makeLocalPlayback(Budget& disk);

} // namespace watchpost
