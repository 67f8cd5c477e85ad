// How stations around one broker find each other: each keeps its address in the retained topic PREFIX/STATION/api.
#pragma once

#include "camera/contract/findings.h"
#include "camera/settings/settings.h"

#include <stop_token>

namespace watchpost {

[[nodiscard]] QString topicPrefixOf(const UplinkSettings& broker);
/// Empty for a station with no API.
[[nodiscard]] QByteArray announcementOf(const Settings& station);
/// Blocks for a moment after it has connected. Throws a `Fault`.
[[nodiscard]] std::vector<FoundStation> announcedStations(const UplinkSettings& broker, const std::stop_token& stop);

} // namespace watchpost
