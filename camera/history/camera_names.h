// The names under which the cameras of the index are shown.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

/// Returns the configured name. A removed camera is shown by its id, with " (removed)" if another camera now has that
/// name. The name is empty for a camera of the demo, once the demo has ended.
[[nodiscard]] QString shownName(const QString& id, const Settings& settings);
/// Reverses `shownName`. An unknown name is returned unchanged.
[[nodiscard]] QString idOfShown(const QString& name, const Settings& settings);
/// Returns the ids of the configured cameras in their order, and then the index's other cameras that are shown.
[[nodiscard]] QStringList shownIds(const QStringList& inIndex, const Settings& settings);

} // namespace watchpost
