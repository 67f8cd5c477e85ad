#include "camera/onvif/profiles.h"

#include <QRegularExpression>

namespace watchpost {
namespace {

/// Pads the numbers in a token, so that "10" sorts after "9".
QString withPaddedNumbers(const QString& token) {
    static const QRegularExpression part(R"(\d+|\D+)");
    QString padded;
    for (const QRegularExpressionMatch& match : part.globalMatch(token))
        padded += match.captured()[0].isDigit() ? match.captured().rightJustified(12, '0') : match.captured();
    return padded;
}

} // namespace

std::vector<MediaProfile> profilesOf(const SoapClient& client, SoapClient::Service service,
                                     const std::stop_token& stop) {
    const bool media2 = service == SoapClient::Service::Media2;
    const XmlElement reply = client.call(service, "GetProfiles", media2 ? "<Type>All</Type>" : "", stop);
    std::vector<MediaProfile> profiles;
    for (const XmlElement* profile : reply.all("Profiles")) {
        const XmlElement& encoder = profile->first(media2 ? "VideoEncoder" : "VideoEncoderConfiguration");
        const XmlElement& source = profile->first(media2 ? "VideoSource" : "VideoSourceConfiguration");
        const XmlElement& size = encoder.first("Resolution");
        if (!size.name.isEmpty())
            profiles.push_back({profile->attributes["token"],
                                withPaddedNumbers(profile->first("SourceToken").text),
                                {size.first("Width").text.toInt(), size.first("Height").text.toInt()},
                                client.offers(SoapClient::Service::Ptz) &&
                                    !profile->first(media2 ? "PTZ" : "PTZConfiguration").name.isEmpty(),
                                encoder.first("Encoding").text.contains("JPEG"),
                                {profile->first("SourceToken").text, source.attributes["token"]}});
    }
    if (profiles.empty())
        throw Fault(Fault::Step::Path, "the device lists no video stream");
    std::ranges::sort(profiles, {}, [](const MediaProfile& profile) {
        return std::tuple(profile.source, profile.isJpeg, -qint64{profile.size.width()} * profile.size.height(),
                          profile.token);
    });
    return profiles;
}

} // namespace watchpost
