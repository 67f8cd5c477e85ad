// A remote station's name and cameras, kept in the user's state folder for a start at which it is down. Calls block.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

/// Only the name, and each camera's id and name. Empty if nothing is remembered.
[[nodiscard]] Settings recallStation(const QString& url);
/// Throws a `Fault`.
void rememberStation(const QString& url, const Settings& settings);

} // namespace watchpost
