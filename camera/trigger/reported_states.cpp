#include "camera/trigger/reported_states.h"

namespace watchpost {

void ReportedStates::take(const CameraReport& report, TimePoint now) {
    constexpr std::size_t mostStates = 256;
    using enum CameraReport::State;
    std::erase_if(held_, [now](const auto& entry) { return entry.second.until + secondLook < now; });

    const auto known = held_.find(report.key);
    const bool goesOn = known != held_.end() && known->second.until > now;
    if (report.state == Off) {
        // One that begins and ends in a single answer must still be seen.
        if (known != held_.end())
            known->second = {report, known->second.since,
                             std::min(known->second.until, std::max(now, known->second.since + 1s))};
    } else if (known != held_.end() || held_.size() < mostStates) {
        const Duration lapses = report.kind == CameraReport::Kind::Activity ? activityLapses : blindnessLapses;
        held_[report.key] = {report, goesOn ? known->second.since : now,
                             now + (report.state == Pulse ? pulseLasts : lapses)};
    }
}

std::set<ReportedStates::Activity> ReportedStates::activities(TimePoint now) const {
    std::set<Activity> found;
    for (const auto& [key, held] : held_) {
        if (held.report.kind == CameraReport::Kind::Activity && now < held.until)
            found.insert({held.report.text, held.report.label});
        else if (held.report.kind == CameraReport::Kind::Tampering && now < held.since + pulseLasts)
            found.insert({"tampering"}); // The seconds before it show who did it.
    }
    return found;
}

bool ReportedStates::needsSecondLook(TimePoint now) const {
    return std::ranges::any_of(held_, [now](const auto& entry) {
        const Held& held = entry.second;
        return held.report.kind == CameraReport::Kind::Activity && held.report.state == CameraReport::State::On &&
               std::chrono::abs(now - held.until) < secondLook;
    });
}

std::optional<Blindness> ReportedStates::blindness(TimePoint now) const {
    std::optional<Blindness> found;
    for (const auto& [key, held] : held_) {
        const bool isDark = held.report.kind == CameraReport::Kind::Darkness;
        if (held.report.kind != CameraReport::Kind::Activity && now < held.until && (!found || !isDark))
            found = {isDark ? Blindness::Kind::Dusk : Blindness::Kind::Covered,
                     {held.since, now},
                     false,
                     "the camera reports " + held.report.text};
    }
    return found;
}

} // namespace watchpost
