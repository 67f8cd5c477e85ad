// A device's media profiles, through Media2 or else Media. It blocks, and throws a `Fault`.
#pragma once

#include "camera/onvif/soap_client.h"

#include <QSize>

namespace watchpost {

struct MediaProfile {
    QString token;
    QString source; ///< All profiles of one channel have the same source.
    QSize size;
    bool steerable = false;
    bool isJpeg = false;
    QStringList sourceTokens; ///< An event may name the profile's channel by either of these tokens.
};

/// Returns the profiles that have video, of which there is at least one. They are sorted by the numbers in their
/// sources' tokens, then with JPEG last, and then with the largest first.
[[nodiscard]] std::vector<MediaProfile> profilesOf(const SoapClient& client, SoapClient::Service service,
                                                   const std::stop_token& stop);

/// Does the work with Media2, and falls back to Media if the device offers Media2 only in name.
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
