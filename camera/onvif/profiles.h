// A device's media profiles, through Media2 or else Media. It blocks, and throws a `Fault`.
#pragma once

#include "camera/onvif/soap_client.h"

#include <QSize>

namespace watchpost {

struct MediaProfile {
    QString token;
    QString source; ///< The same for all of one channel.
    QSize size;
    bool steerable = false;
    bool isJpeg = false;
    QStringList sourceTokens; ///< Either may name its channel in an event.
};

/// Those that have video, by the numbers in their sources' tokens, then JPEG last, and then the largest first. There is
/// at least one.
[[nodiscard]] std::vector<MediaProfile> profilesOf(const SoapClient& client, SoapClient::Service service,
                                                   const std::stop_token& stop);

/// Does the work with Media2, and if the device offers that only in name, with Media.
template <class Work>
auto withMediaService(const SoapClient& client, Work work) {
    using Service = SoapClient::Service;
    try {
        if (client.offers(Service::Media2))
            return work(Service::Media2);
    } catch (const Fault& fault) {
        if (!client.offers(Service::Media) || fault.step() == Fault::Step::Login)
            throw;
    }
    return work(Service::Media);
}

} // namespace watchpost
