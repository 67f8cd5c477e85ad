#include "camera/uplink/announcements.h"

#include "camera/base/descriptor.h"
#include "camera/uplink/mqtt_client.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QUrl>

#include <sys/eventfd.h>

namespace watchpost {

QString topicPrefixOf(const UplinkSettings& broker) {
    const QStringList levels = Address::ofUplink(broker.url).path.split('/', Qt::SkipEmptyParts);
    return levels.isEmpty() ? "watchpost" : levels.join('/');
}

QByteArray announcementOf(const Settings& station) {
    if (!station.api)
        return {};
    return QJsonDocument({{"name", station.stationName()}, {"url", Address::ofWeb(station.api->url()).url()}})
        .toJson(QJsonDocument::Compact);
}

std::vector<FoundStation> announcedStations(const UplinkSettings& broker, const std::stop_token& stop) {
    constexpr Duration listenFor = 700ms; // A broker does not say when it has sent all retained messages.
    constexpr std::size_t mostFound = 256;
    const Descriptor wake(eventfd(0, EFD_CLOEXEC));
    const std::stop_callback interrupt(stop, [&] { eventfd_write(wake.get(), 1); });
    MqttClient client({Address::ofUplink(broker.url).loggedInWith(broker.access)}, [](int, int) {});
    while (!client.connected() && !stop.stop_requested())
        client.turn(wake.get());

    std::vector<FoundStation> found;
    client.subscribe((topicPrefixOf(broker) + "/+/api").toUtf8(), [&](const QByteArray& payload) {
        const QJsonDocument json = QJsonDocument::fromJson(payload);
        const QUrl url(json["url"].toString());
        if (found.size() < mostFound && (url.scheme() == "http" || url.scheme() == "https"))
            found.push_back(
                {json["name"].toString().simplified().left(longestName), url.toString(QUrl::RemoveUserInfo)});
    });
    for (const TimePoint end = now() + listenFor; now() < end && !stop.stop_requested();)
        client.turn(wake.get());
    return found;
}

} // namespace watchpost
