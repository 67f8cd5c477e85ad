// Reads what Review shows out of the index. Calls block, and hold up no recorder.
#pragma once

#include "camera/contract/footage.h"
#include "camera/settings/settings.h"

namespace watchpost {

[[nodiscard]] Catalogue readCatalogue(const QString& dataFolder, const Settings& settings, TimeRange range = {},
                                      qint64 resolution = 0);
[[nodiscard]] std::optional<Catalogue::Event> findEvent(const QString& dataFolder, const Settings& settings,
                                                        WallTime from, Direction direction, const EventFilter& filter);

} // namespace watchpost
