// The checks that the settings alone decide.
#pragma once

#include "camera/model/check.h"
#include "camera/settings/settings.h"

namespace watchpost {

[[nodiscard]] Checks checkSettings(const Settings& settings);

/// Returns the uplinks that take the owner's files.
[[nodiscard]] std::vector<UplinkSettings> uplinksForFiles(const Settings& settings);

} // namespace watchpost
