// A remote station's name and cameras, kept in the user's state folder for a start at which it is down. Calls block.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

/// Returns settings that hold only the station's name, and each camera's id and name. They are empty if nothing is
/// remembered.
[[nodiscard]] Settings recallStation(const QString& url);
/// Stores the station's name and cameras, or throws a `Fault`.
void rememberStation(const QString& url, const Settings& settings);

} // namespace watchpost
