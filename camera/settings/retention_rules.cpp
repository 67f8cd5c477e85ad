#include "camera/settings/retention_rules.h"

namespace watchpost {

Term termOfDays(double days) { return days > 0 ? std::llround(days * toMilliseconds(24h)) : unlimited; }

double daysIn(Term term) {
    return toSeconds(Milliseconds(std::min<Term>(term, toMilliseconds(24h) * 36'500))) / toSeconds(24h);
}

RetentionRules RetentionRules::of(const Settings& settings) {
    RetentionRules rules{.keepDays = settings.storage.keepDays,
                         .mostGigabytes = settings.storage.mostGigabytes,
                         .freeGigabytes = settings.storage.freeGigabytes};
    const auto takeTiers = [&](const QString& id, const auto& owner) {
        if (owner.keepQuietDays)
            rules.quietDays[id] = *owner.keepQuietDays;
        if (owner.keepObjectsDays)
            rules.objectsDays[id] = *owner.keepObjectsDays;
    };
    takeTiers({}, settings.storage);
    for (const CameraSettings& camera : settings.cameras) {
        if (camera.origin != Origin::Demo) {
            rules.cameras[camera.id()] = camera.keepDays;
            takeTiers(camera.id(), camera);
        }
    }
    for (const UplinkSettings& uplink : settings.uplinks) {
        if (!uplink.isBroker() && uplink.origin != Origin::Demo)
            rules.uplinkDays[uplink.id()] = uplink.keepDays;
    }
    return rules;
}

std::optional<double> RetentionRules::daysOf(const QString& cameraId) const {
    const auto named = cameras.find(cameraId);
    return named != cameras.end() && named->second ? named->second : keepDays;
}

Term RetentionRules::termOf(const QString& cameraId, Tier tier) const {
    const Term usual = termOfDays(daysOf(cameraId).value_or(StorageSettings::usualKeepDays));
    const auto termIn = [&](const std::map<QString, double>& days) {
        const auto found = days.find(days.contains(cameraId) ? cameraId : QString());
        return found != days.end() ? termOfDays(found->second) : usual;
    };
    const Term quiet = termIn(quietDays);
    if (tier == Tier::Everything)
        return quiet;
    return std::max({quiet, usual, tier == Tier::Objects ? termIn(objectsDays) : 0});
}

bool RetentionRules::stricterThan(const RetentionRules& others) const {
    const auto isShorter = [&](const QString& id) {
        return std::ranges::any_of(allTiers, [&](Tier tier) { return termOf(id, tier) < others.termOf(id, tier); });
    };
    const auto keptShorter = [&](const auto& camera) {
        return others.cameras.contains(camera.first) && isShorter(camera.first);
    };
    const auto keptShorterOffSite = [&](const auto& uplink) {
        return others.uplinkDays.contains(uplink.first) &&
               termOfDays(uplink.second) < termOfDays(others.uplinkDays.at(uplink.first));
    };
    return allowsLessSpaceThan(others) || isShorter({}) || std::ranges::any_of(cameras, keptShorter) ||
           std::ranges::any_of(uplinkDays, keptShorterOffSite);
}

bool RetentionRules::allowsLessSpaceThan(const RetentionRules& others) const {
    const bool smaller = mostGigabytes > 0 && (others.mostGigabytes == 0 || mostGigabytes < others.mostGigabytes);
    return smaller || freeGigabytes > others.freeGigabytes;
}

} // namespace watchpost
