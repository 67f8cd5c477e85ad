#include "camera/uplink/target.h"

#include "camera/uplink/http_target.h"

namespace watchpost {

std::unique_ptr<Target> Target::of(const UplinkSettings& uplink, const Settings& station) {
    return std::make_unique<HttpTarget>(uplink, station.stationName());
}

} // namespace watchpost
