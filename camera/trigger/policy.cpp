#include "camera/trigger/policy.h"

namespace watchpost {
namespace {

using Kind = Finding::Kind;

/// This time is longer than any backlog that a camera or a network holds.
constexpr Duration remembered = 5min;
/// A connection's last few frames are never judged. A decoder that skips leaves out more video than this.
constexpr Duration shortestDoubt = 450ms;
/// The two streams of a camera do not begin at the same moment.
constexpr Duration shortestDoubtOfMainStream = 5s;
constexpr Duration shortestPostRoll = 1s;
constexpr Duration longestWaitForLabel = 20s;

bool followsTriggers(Recording mode) { return mode == Recording::Motion || mode == Recording::Objects; }

/// Adds the fresh video to the known video, and returns the gaps that it leaves since the end of the known video.
Intervals silencesBefore(const Intervals& fresh, Intervals& known) {
    if (fresh.empty())
        return {};
    const Intervals span{{known.empty() ? fresh.front().from : known.back().to, fresh.back().to}};
    known.add(fresh);
    return span.without(known);
}

void addFindings(std::vector<Finding>& findings, Kind kind, const Intervals& intervals) {
    for (const Interval& interval : intervals)
        findings.push_back({kind, interval});
}

} // namespace

RecordingPolicy::Decision RecordingPolicy::decide(const Rules& rules, const Evidence& evidence, TimePoint now,
                                                  std::optional<TimePoint> awaitedLabel) {
    followMode(rules.mode, now);
    Decision decision;
    findSilences(rules, evidence, decision.findings);
    std::vector<Trigger> triggers = findDoubts(rules, evidence, now);
    triggers.insert(triggers.end(), evidence.triggers.begin(), evidence.triggers.end());

    if (followsTriggers(mode_)) {
        const Intervals onDuty{{modeSince_, TimePoint::max()}};
        Intervals wanted;
        for (const Trigger& trigger : triggers) {
            const bool counts = trigger.source != Trigger::Source::Motion || mode_ == Recording::Motion;
            if (counts && trigger.during.to >= modeSince_) {
                wanted.add(trigger.during);
                until_ = std::max(until_, trigger.during.to + std::max(rules.postRoll, shortestPostRoll));
            }
        }
        addFindings(decision.findings, Kind::Judged, evidence.judged.within(onDuty));
        addFindings(decision.findings, Kind::Triggered, wanted.within(onDuty));
        eventUntil_ = wanted.empty()
                          ? eventUntil_
                          : std::max(eventUntil_, wanted.back().to + std::max(rules.postRoll, shortestPostRoll));
    } else if (mode_ == Recording::Always) {
        // Retention must know which of this footage is quiet.
        for (const Trigger& trigger : triggers) {
            decision.findings.push_back({Kind::Triggered, trigger.during});
            if (trigger.source != Trigger::Source::Doubt)
                eventUntil_ = std::max(eventUntil_, trigger.during.to + std::max(rules.postRoll, shortestPostRoll));
        }
    }
    const TimePoint heldForLabel = std::max(awaitedLabel.value_or(TimePoint::max()), now - longestWaitForLabel);
    decision.plan = {.until = mode_ == Recording::Always ? TimePoint::max() : until_,
                     .decidedTo = followsTriggers(mode_) ? std::min(decidedTo(), heldForLabel) : TimePoint::max(),
                     .onDuty = mode_ != Recording::Off,
                     .eventUntil = mode_ == Recording::Off ? TimePoint::min() : eventUntil_};
    for (Intervals* set : {&watched_, &main_, &judged_, &unjudged_, &unproven_}) {
        if (!set->empty())
            set->dropBefore(set->back().to - remembered);
    }
    return decision;
}

void RecordingPolicy::followMode(Recording mode, TimePoint now) {
    if (mode == mode_)
        return;
    if (mode_ == Recording::Always)
        until_ = std::max(now, eventUntil_);
    if (mode_ == Recording::Off) // The main stream may have been closed meanwhile, which was no silence of its own.
        main_ = {};
    if (mode == Recording::Off)
        until_ = std::min(until_, now);
    if (!followsTriggers(mode_))
        modeSince_ = now;
    mode_ = mode;
}

void RecordingPolicy::findSilences(const Rules& rules, const Evidence& evidence, std::vector<Finding>& findings) {
    const Intervals ofWatched = silencesBefore(evidence.watched, watched_);
    const Intervals ofMain = silencesBefore(evidence.main, main_);
    if (mode_ == Recording::Off)
        return;
    const Intervals sinceStart{{startedAt_, TimePoint::max()}};
    addFindings(findings, Kind::Silent, ofWatched.within(sinceStart));
    if (rules.hasSubStream)
        addFindings(findings, Kind::MainStreamSilent, ofMain.within(sinceStart));
}

std::vector<Trigger> RecordingPolicy::findDoubts(const Rules& rules, const Evidence& evidence, TimePoint now) {
    judged_.add(evidence.judged);
    unproven_.add(evidence.unproven);
    Intervals arrived = evidence.watched;
    arrived.add(evidence.main);
    if (!arrived.empty())
        awaited_.push_back({arrived, now + timeToJudge + rules.timeToHear + ((now - arrived.front().from) / 2)});

    Intervals overdue;
    for (Awaited& awaited : awaited_) {
        awaited.video = awaited.video.without(judged_);
        if (awaited.due <= now) {
            overdue.add(awaited.video);
            awaited.video = {};
        }
    }
    std::erase_if(awaited_, [](const Awaited& awaited) { return awaited.video.empty(); });
    if (overdue.empty())
        return {};

    unjudged_.add(overdue);
    std::vector<Trigger> doubts;
    for (const Interval& stretch : unjudged_) {
        const Intervals whole{stretch};
        const auto isLong = [](const Interval& part) { return part.length() >= shortestDoubt; };
        const bool matters = stretch.length() >= shortestDoubtOfMainStream ||
                             std::ranges::any_of(whole.within(watched_), isLong) || !whole.within(unproven_).empty();
        if (matters && !whole.within(overdue).empty())
            doubts.push_back({Trigger::Source::Doubt, stretch});
    }
    return doubts;
}

TimePoint RecordingPolicy::decidedTo() const {
    TimePoint time = std::max(watched_.empty() ? TimePoint::min() : watched_.back().to,
                              main_.empty() ? TimePoint::min() : main_.back().to);
    for (const Awaited& awaited : awaited_)
        time = std::min(time, awaited.video.front().from);
    // A doubt that is still too short to count may grow, and must then be recorded from its start.
    if (!unjudged_.empty() && unjudged_.back().to >= time && unjudged_.back().to > until_)
        time = std::min(time, unjudged_.back().from);
    return time;
}

} // namespace watchpost
