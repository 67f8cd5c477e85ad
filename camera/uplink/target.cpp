#include "camera/uplink/target.h"

#include "camera/uplink/http_target.h"
#include "camera/uplink/mqtt_target.h"

namespace watchpost {

std::unique_ptr<Target> Target::of(const UplinkSettings& uplink, const Settings& station, const QString& dataFolder) {
    if (uplink.isBroker())
        return std::make_unique<MqttTarget>(uplink, station, dataFolder);
    return std::make_unique<HttpTarget>(uplink, station.stationName());
}

} // namespace watchpost
