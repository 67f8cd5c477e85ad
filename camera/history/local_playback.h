// Reads recordings from this machine's disk, on one decoding thread that it keeps.
#pragma once

#include "camera/contract/station.h"
#include "camera/settings/settings.h"

namespace watchpost {

class Fetches;
class Store;

/// The budget and the fetches must outlive the playback.
[[nodiscard]] std::shared_ptr<Playback> makeLocalPlayback(std::shared_ptr<Store> store, const Settings& settings,
                                                          Budget& seek, Fetches& fetches);

} // namespace watchpost
