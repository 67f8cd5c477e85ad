// The names under which the cameras of the index are shown.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

/// The name is empty for a camera of the demo, once the demo has ended.
[[nodiscard]] QString shownName(const QString& id, const Settings& settings);
[[nodiscard]] QString idOfShown(const QString& name, const Settings& settings);
/// Returns the ids of the configured cameras in their order, and then the index's other cameras that are shown.
[[nodiscard]] QStringList shownIds(const QStringList& inIndex, const Settings& settings);

} // namespace watchpost
