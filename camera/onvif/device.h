// Asks an ONVIF device for its streams, through the Media or the Media2 service.
#pragma once

#include "camera/settings/settings.h"
#include "core/async.h"

namespace watchpost {

/// One picture source: a camera has one, a recorder many.
struct OnvifChannel {
    QString mainUrl;
    QSize mainSize;
    QString subUrl; ///< Empty if it has only one stream.
    QSize subSize;
};

/// The address is a service's URL, or just a host with an optional port. Throws a `Fault`; the caller sets the
/// deadline.
Async<std::vector<OnvifChannel>> queryOnvifDevice(QString address, Access access);

} // namespace watchpost
