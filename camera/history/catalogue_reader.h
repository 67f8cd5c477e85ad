// Makes the catalogue from the index.
#pragma once

#include "camera/contract/catalogue.h"
#include "camera/settings/settings.h"
#include "camera/storage/store.h"

namespace watchpost {

/// Blocks. Clips that are still being written are in it too, and the demo's cameras only while the demo runs.
[[nodiscard]] Catalogue readCatalogue(Store& store, const Settings& settings);

} // namespace watchpost
