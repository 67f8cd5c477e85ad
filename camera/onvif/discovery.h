// Finds ONVIF devices with a WS-Discovery probe (ONVIF Core Specification, chapter 7).
#pragma once

#include "camera/contract/findings.h"
#include "core/async.h"

#include <QHostAddress>

namespace watchpost {

/// Where a search is sent.
struct ProbeTarget {
    QHostAddress address{"239.255.255.250"};
    quint16 port = 3702;
};

/// The devices in an answer to the probe with this id. Their URLs are held to the host that answered.
[[nodiscard]] std::vector<FoundDevice> devicesIn(const QByteArray& answer, const QString& probeId,
                                                 const QString& sender);

Async<std::vector<FoundDevice>> discoverDevices(ProbeTarget target, Duration listenFor);

} // namespace watchpost
