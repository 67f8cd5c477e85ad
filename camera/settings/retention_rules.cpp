#include "camera/settings/retention_rules.h"

namespace watchpost {

Term termOfDays(double days) { return days > 0 ? std::llround(days * toMilliseconds(24h)) : unlimited; }

RetentionRules RetentionRules::of(const Settings& settings) {
    RetentionRules rules{.keepDays = settings.storage.keepDays,
                         .mostGigabytes = settings.storage.mostGigabytes,
                         .freeGigabytes = settings.storage.freeGigabytes};
    for (const CameraSettings& camera : settings.cameras) {
        if (camera.origin != Origin::Demo)
            rules.cameras[camera.id()] = camera.keepDays;
    }
    return rules;
}

std::optional<double> RetentionRules::daysOf(const QString& cameraId) const {
    const auto named = cameras.find(cameraId);
    return named != cameras.end() && named->second ? named->second : keepDays;
}

Term RetentionRules::termOf(const QString& cameraId) const {
    return termOfDays(daysOf(cameraId).value_or(StorageSettings::usualKeepDays));
}

bool RetentionRules::stricterThan(const RetentionRules& others) const {
    const auto keptShorter = [&](const auto& camera) {
        return others.cameras.contains(camera.first) && termOf(camera.first) < others.termOf(camera.first);
    };
    return allowsLessSpaceThan(others) || termOf({}) < others.termOf({}) || std::ranges::any_of(cameras, keptShorter);
}

bool RetentionRules::allowsLessSpaceThan(const RetentionRules& others) const {
    const bool smaller = mostGigabytes > 0 && (others.mostGigabytes == 0 || mostGigabytes < others.mostGigabytes);
    return smaller || freeGigabytes > others.freeGigabytes;
}

} // namespace watchpost
