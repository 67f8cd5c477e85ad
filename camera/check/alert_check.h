// Whether an alert can fire, by the settings alone.
#pragma once

#include "camera/model/check.h"
#include "camera/settings/settings.h"

namespace watchpost {

[[nodiscard]] Check checkAlert(const AlertSettings& alert, const Settings& station);

} // namespace watchpost
