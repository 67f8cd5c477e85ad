#include "camera/trigger/reported_states.h"

namespace watchpost {
namespace {

constexpr std::size_t mostStates = 256;

bool isOfBlindness(const CameraReport& report) {
    return report.kind == CameraReport::Kind::Tampering || report.kind == CameraReport::Kind::Darkness;
}

Duration lifetimeOf(const CameraReport& report) {
    if (report.state == CameraReport::State::Pulse)
        return ReportedStates::pulseLasts;
    return isOfBlindness(report) ? ReportedStates::blindnessLapses : ReportedStates::activityLapses;
}

} // namespace

void ReportedStates::take(const CameraReport& report, TimePoint now) {
    std::erase_if(held_,
                  [&](const auto& entry) { return entry.second.until + secondLook < now && !awaitsEnd(entry.second); });

    const auto known = held_.find(report.key);
    if (report.state == CameraReport::State::Off) {
        if (keysWithEnds_.size() < mostStates)
            keysWithEnds_.insert(report.key);
        // A state that begins and ends in a single answer must still be seen.
        if (known != held_.end())
            known->second = {report, known->second.since,
                             std::min(known->second.until, std::max(now, known->second.since + 1s))};
        return;
    }
    const bool goesOn = known != held_.end() && (known->second.until > now || awaitsEnd(known->second));
    // An input that is wired to be closed at rest is always on, so only a change sets it off.
    const bool isAtRest = report.kind == CameraReport::Kind::Input && report.isInitial && !goesOn;
    if (!isAtRest && (known != held_.end() || held_.size() < mostStates))
        held_[report.key] = {report, goesOn ? known->second.since : now, now + lifetimeOf(report)};
}

bool ReportedStates::awaitsEnd(const Held& held) const {
    return held.report.state == CameraReport::State::On && keysWithEnds_.contains(held.report.key);
}

std::vector<CameraReport> ReportedStates::activities(TimePoint now) const {
    std::vector<CameraReport> found;
    for (const auto& [key, held] : held_) {
        CameraReport report = held.report;
        // Tampering is an event too, since the seconds before it show who did it.
        const bool isNewTampering = report.kind == CameraReport::Kind::Tampering && now < held.since + pulseLasts;
        if (isNewTampering)
            report.text = "tampering";
        const bool goesOn = isNewTampering || (!isOfBlindness(report) && now < held.until);
        if (goesOn && std::ranges::count(found, report.text, &CameraReport::text) == 0)
            found.push_back(report);
    }
    return found;
}

bool ReportedStates::needsConfirming(TimePoint now) const {
    return std::ranges::any_of(held_, [now](const auto& entry) {
        const Held& held = entry.second;
        const TimePoint askFrom = held.until - (lifetimeOf(held.report) * 2 / 3);
        return held.report.state == CameraReport::State::On && now >= askFrom && now < held.until;
    });
}

bool ReportedStates::needsSecondLook(TimePoint now) const {
    return std::ranges::any_of(held_, [&](const auto& entry) {
        const Held& held = entry.second;
        return held.report.kind == CameraReport::Kind::Activity && held.report.state == CameraReport::State::On &&
               now > held.until - secondLook && (now < held.until + secondLook || awaitsEnd(held));
    });
}

std::optional<Blindness> ReportedStates::blindness(TimePoint now) const {
    std::optional<Blindness> found;
    for (const auto& [key, held] : held_) {
        const bool isDark = held.report.kind == CameraReport::Kind::Darkness;
        if (isOfBlindness(held.report) && (now < held.until || awaitsEnd(held)) && (!found || !isDark))
            found = {isDark ? Blindness::Kind::Dusk : Blindness::Kind::Covered,
                     {held.since, now},
                     false,
                     "the camera reports " + held.report.text};
    }
    return found;
}

} // namespace watchpost
