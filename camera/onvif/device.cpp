#include "camera/onvif/device.h"

#include "camera/net/http.h"
#include "camera/onvif/profiles.h"
#include "camera/onvif/pull_point.h"
#include "core/thread.h"
#include <span>

namespace watchpost {
namespace {

qint64 pixelsOf(const MediaProfile& profile) { return qint64{profile.size.width()} * profile.size.height(); }

/// Returns the smallest profile that is smaller than the channel's first. JPEG is chosen only if no other profile is
/// smaller.
const MediaProfile* subStreamAmong(std::span<const MediaProfile> channel) {
    const qint64 ofMain = pixelsOf(channel.front());
    const auto best = std::ranges::min_element(channel, {}, [ofMain](const MediaProfile& one) {
        return std::tuple(pixelsOf(one) >= ofMain, one.isJpeg, pixelsOf(one));
    });
    return pixelsOf(*best) < ofMain ? &*best : nullptr;
}

std::vector<OnvifChannel> channelsOf(const SoapClient& client, SoapClient::Service service,
                                     const std::stop_token& stop) {
    constexpr std::size_t mostChannels = 128;
    const auto connection = std::make_shared<HttpConnection>();
    const auto streamOf = [&](const MediaProfile& profile) {
        const QString setup = service == SoapClient::Service::Media2
                                  ? "<Protocol>RTSP</Protocol>"
                                  : "<StreamSetup><tt:Stream>RTP-Unicast</tt:Stream><tt:Transport><tt:Protocol>RTSP</"
                                    "tt:Protocol></tt:Transport></StreamSetup>";
        const XmlElement reply =
            client.call(service, "GetStreamUri",
                        setup + "<ProfileToken>" + profile.token.toHtmlEscaped() + "</ProfileToken>", stop, connection);
        if (!reply.first("Uri").text.startsWith("rtsp", Qt::CaseInsensitive))
            throw Fault(Fault::Step::Path, "the device gave no RTSP address for a stream");
        Address stream = Address::parse(reply.first("Uri").text);
        // Behind NAT the device names a host that we cannot reach, and the login must go to no other host.
        stream.host = client.device().host;
        return stream.url();
    };

    const std::vector<MediaProfile> profiles = profilesOf(client, service, stop);
    const bool hasEvents = client.offers(SoapClient::Service::Events) && mayReportActivity(client, stop);
    std::vector<OnvifChannel> channels;
    for (auto largest = profiles.begin(); largest != profiles.end() && channels.size() < mostChannels;) {
        const auto end = std::find_if(largest, profiles.end(),
                                      [&](const MediaProfile& one) { return one.source != largest->source; });
        OnvifChannel& channel = channels.emplace_back(OnvifChannel{streamOf(*largest), largest->size});
        if (const MediaProfile* smallest = subStreamAmong({largest, end})) {
            channel.subUrl = streamOf(*smallest);
            channel.subSize = smallest->size;
        }
        const auto steered = std::find_if(largest, end, std::mem_fn(&MediaProfile::steerable));
        channel.canBeSteered = steered != end;
        channel.hasEvents = hasEvents;
        if (channel.canBeSteered || hasEvents) {
            channel.onvifUrl = client.device().url();
            channel.onvifProfile = (channel.canBeSteered ? steered : largest)->token;
        }
        largest = end;
    }
    return channels;
}

} // namespace

Async<std::vector<OnvifChannel>> queryOnvifDevice(QString address, Access access) {
    co_return co_await onThread("the camera's list of streams", [address, access](const std::stop_token& stop) {
        const SoapClient client(
            Address::parse(address.contains("://") ? address : "http://" + address.trimmed()).loggedInWith(access),
            access.certificatePin, stop);
        return withMediaService(client, [&](SoapClient::Service service) { return channelsOf(client, service, stop); });
    });
}

} // namespace watchpost
