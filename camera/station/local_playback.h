// Reads recordings from this machine's disk, on one decoding thread that it keeps.
#pragma once

#include "camera/contract/station.h"
#include "camera/settings/settings.h"

namespace watchpost {

/// The budget must outlive it.
[[nodiscard]] std::shared_ptr<Playback> makeLocalPlayback(const QString& dataFolder, const Settings& settings,
                                                          Budget& seek);

} // namespace watchpost
