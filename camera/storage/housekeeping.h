// Looks after the data folder for as long as the station runs.
#pragma once

#include "camera/settings/settings.h"
#include "camera/storage/archive.h"

namespace watchpost {

/// Until cancelled. Throws `StoreRefused`; any other trouble is an alarm. The settings are read anew on each round.
Async<> keepHouse(Archive& archive, const Settings& settings, const Events& events);

} // namespace watchpost
