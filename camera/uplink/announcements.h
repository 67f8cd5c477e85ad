// How stations around one broker find each other: each keeps its address in the retained topic PREFIX/STATION/api.
#pragma once

#include "camera/contract/findings.h"
#include "camera/settings/settings.h"

#include <stop_token>

namespace watchpost {

[[nodiscard]] QString topicPrefixOf(const UplinkSettings& broker);
/// Returns the message that announces a station, which is empty for a station with no API.
[[nodiscard]] QByteArray announcementOf(const Settings& station);
/// Returns the stations that are announced on a broker. The call listens for a moment once it has connected, and throws
/// a `Fault`.
[[nodiscard]] std::vector<FoundStation> announcedStations(const UplinkSettings& broker, const std::stop_token& stop);

} // namespace watchpost
