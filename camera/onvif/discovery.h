// Finds ONVIF devices with a WS-Discovery probe (ONVIF Core Specification, chapter 7).
#pragma once

#include "camera/contract/findings.h"
#include "core/async.h"

namespace watchpost {

/// The devices in an answer to the probe with this id. Their URLs are held to the host that answered.
[[nodiscard]] std::vector<FoundDevice> devicesIn(const QByteArray& answer, const QString& probeId,
                                                 const QString& sender);

Async<std::vector<FoundDevice>> discoverDevices(ProbeTarget target, Duration listenFor);

} // namespace watchpost
