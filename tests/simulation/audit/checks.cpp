#include "tests/simulation/audit/checks.h"

namespace watchpost::audit {
namespace {

constexpr std::array allCameras{0, 1, 2};
constexpr std::array allUplinks{0, 1};

bool everOnAnyCamera(const Truth& truth, Fact fact, Period period) {
    return std::ranges::any_of(allCameras, [&](int camera) { return truth(fact, camera).ever(period); });
}

bool mayBeDeadAlert(const Truth& truth, Period period) {
    return truth.anyOf(std::array{Fact::AlertWantsPeople, Fact::AlertWantsPlace}, period) ||
           everOnAnyCamera(truth, Fact::IgnoredByAlert, period) ||
           (truth(Fact::AlertHours).ever(period) && everOnAnyCamera(truth, Fact::CameraHours, period));
}

bool mayLackQuietFootage(const Truth& truth, Period period) {
    const auto recordsAlways = [&](int camera) {
        return truth(Fact::Added, camera).always(period) && truth(Fact::RecordsAlways, camera).always(period) &&
               !truth(Fact::RecordsNothing, camera).ever(period);
    };
    return truth(Fact::QuietTerm).ever(period) && std::ranges::none_of(allCameras, recordsAlways);
}

/// The disk holds hours of footage, and only a camera that records always shows its rate within a day.
bool mayLackRoom(const Truth& truth, Period period) {
    const Period sinceEver = upTo(period.to);
    const bool isRateKnown = everOnAnyCamera(truth, Fact::RecordsAlways, sinceEver) || period.to > 23h ||
                             truth(Fact::ClockOffset).ever(sinceEver);
    return isRateKnown && (Time(truth(Fact::Term).most(period)) > 1h || truth(Fact::MostKilobytes).ever(period) ||
                           truth(Fact::DiskCrowded).ever(sinceEver));
}

bool mayLagOffSite(const Truth& truth, Period period) {
    const Period sinceEver = upTo(period.to);
    return truth.anyOf(diskTroubles, sinceEver) ||
           std::ranges::any_of(allUplinks, [&](int server) { return truth.anyOf(serverTroubles, sinceEver, server); });
}

} // namespace

bool isAlertDead(const Truth& truth, Period period) {
    const auto isAdded = [&](int camera) { return truth(Fact::Added, camera).always(period); };
    const auto isUnwanted = [&](int camera) {
        return !truth(Fact::Added, camera).ever(period) || truth(Fact::IgnoredByAlert, camera).always(period);
    };
    // The station cannot know that a camera's own detector never names a person.
    const bool lacksModel =
        truth(Fact::AlertWantsPeople).always(period) && !everOnAnyCamera(truth, Fact::UsesOwnEvents, period);
    return std::ranges::any_of(allCameras, isAdded) &&
           (lacksModel || truth(Fact::AlertWantsPlace).always(period) || std::ranges::all_of(allCameras, isUnwanted));
}

bool mayFail(const std::string& check, const Truth& truth, Period period) {
    if (check.starts_with("alert "))
        return mayBeDeadAlert(truth, period);
    if (check == "terms")
        return mayLackQuietFootage(truth, period);
    if (check == "room")
        return mayLackRoom(truth, period);
    if (check == "mode")
        return truth(Fact::ModeLost).ever(upTo(period.to)) || truth.anyOf(diskTroubles, period);
    return (check.starts_with("backup ") || check == "protected footage") && mayLagOffSite(truth, period);
}

void checkChecks(const std::vector<std::string>& failed, const Truth& truth, Time now, Verdict& verdict) {
    // An edit is in use only once the station has read a file that has no mistake.
    const Period lately{now - 35s, now};
    const Period lastSeconds{now - 4s, now};
    if (truth(Fact::ConfigBroken).ever(lately) || truth.anyOf(diskTroubles, lately) ||
        truth(Fact::StoodStill).ever(lately) || !truth(Fact::Watching).always(lastSeconds))
        return;
    for (const std::string& check : failed) {
        if (!mayFail(check, truth, lastSeconds))
            verdict.fail("no check fails on a sound station", check + " at " + inSeconds(now));
    }
    if (!isAlertDead(truth, lastSeconds))
        return;
    verdict.reach("an alert cannot fire, and its check fails");
    if (std::ranges::none_of(failed, [](const std::string& check) { return check.starts_with("alert "); }))
        verdict.fail("an alert that cannot fire fails its check", "at " + inSeconds(now));
}

} // namespace watchpost::audit
