// Finds ONVIF devices with a WS-Discovery probe (ONVIF Core Specification, chapter 7).
#pragma once

#include "camera/base/seam.h"
#include "camera/contract/findings.h"
#include "core/async.h"

#include <QHostAddress>

namespace watchpost {

/// Gives the loopback port that a search goes to, in place of every network's multicast group.
inline Seam<quint16()> discoverySeam;

/// The devices in an answer to the probe with this id. Their URLs are held to the host that answered.
[[nodiscard]] std::vector<FoundDevice> devicesIn(const QByteArray& answer, const QString& probeId,
                                                 const QString& sender);

Async<std::vector<FoundDevice>> discoverDevices(Duration listenFor);

} // namespace watchpost
