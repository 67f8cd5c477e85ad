// The names under which the cameras of the index are shown.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

/// Empty for a camera of the demo, once that has ended.
[[nodiscard]] QString shownName(const QString& id, const Settings& settings);
[[nodiscard]] QString idOfShown(const QString& name, const Settings& settings);
/// The ids of the settings in their order, and then those others that are shown.
[[nodiscard]] QStringList shownIds(const QStringList& inIndex, const Settings& settings);

} // namespace watchpost
