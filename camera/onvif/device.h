// Asks an ONVIF device for its streams, through the Media or the Media2 service.
#pragma once

#include "camera/base/access.h"
#include "camera/contract/findings.h"
#include "core/async.h"

namespace watchpost {

/// The address is a service's URL, or just a host with an optional port. Throws a `Fault`; the caller sets the
/// deadline.
Async<std::vector<OnvifChannel>> queryOnvifDevice(QString address, Access access);

} // namespace watchpost
