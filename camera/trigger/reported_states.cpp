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
    const CameraReport meant = report.kind == CameraReport::Kind::Input ? againstRest(report) : report;
    if (meant.state == CameraReport::State::Off)
        takeEnd(meant, now);
    else
        takeStart(meant, now);
}

/// An input may be wired to be on at rest. Its first report says which, and a departure from that sets it off.
CameraReport ReportedStates::againstRest(CameraReport report) {
    using enum CameraReport::State;
    if (isOnAtRest_.size() < mostStates)
        isOnAtRest_.try_emplace(report.key, report.isInitial && report.state == On);
    const auto rest = isOnAtRest_.find(report.key);
    if (rest == isOnAtRest_.end() || !rest->second || report.state == Pulse)
        return report;
    // The input may only have been set off at the first report, so its return to "on" is a short event too.
    const CameraReport::State whenOn = report.isInitial ? Off : Pulse;
    report.state = report.state == On ? whenOn : On;
    return report;
}

void ReportedStates::takeEnd(const CameraReport& report, TimePoint now) {
    stuckKeys_.erase(report.key);
    // Every camera tells a new subscription that a state is off, and that shows nothing of how it ends one.
    if (!report.isInitial && keysWithEnds_.size() < mostStates)
        keysWithEnds_.insert(report.key);
    if (const auto known = held_.find(report.key); known != held_.end()) {
        Held& held = known->second;
        held.report = report;
        // A state that begins and ends in a single answer must still be seen.
        held.until = std::min(held.until, std::max(now, held.since + 1s));
    }
}

void ReportedStates::takeStart(const CameraReport& report, TimePoint now) {
    const auto known = held_.find(report.key);
    if (known == held_.end() && held_.size() >= mostStates)
        return;
    const bool goesOn =
        known != held_.end() && (known->second.until > now || (report.isInitial && awaitsEnd(known->second)));
    const TimePoint changedAt = goesOn && report.isInitial ? known->second.changedAt : now;
    if (!report.isInitial)
        stuckKeys_.erase(report.key);
    else if (!isOfBlindness(report) && now - changedAt > stuckAfter && stuckKeys_.size() < mostStates)
        stuckKeys_.insert(report.key);
    if (!stuckKeys_.contains(report.key))
        held_[report.key] = {report, goesOn ? known->second.since : now, now + lifetimeOf(report), changedAt};
}

bool ReportedStates::isNewBesideHeld(const CameraReport& report, TimePoint now) const {
    bool isBesideHeld = false;
    for (const auto& [key, held] : held_) {
        if (now >= held.until || held.report.text != report.text)
            continue;
        if (now - held.changedAt < activityLapses)
            return false;
        isBesideHeld |= key != report.key;
    }
    return isBesideHeld && !report.isInitial && report.state != CameraReport::State::Off;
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
