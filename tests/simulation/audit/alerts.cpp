#include "tests/simulation/audit/alerts.h"

#include "tests/simulation/audit/checks.h"

#include <functional>

namespace watchpost::audit {
namespace {

/// A message gets through this long after the phone is well again: a try that hangs, and the longest back-off.
constexpr Time timeToSend = 35s;
constexpr Time gapBetweenMotions = 1min;

int subjectNamed(const std::string& name) {
    for (int index = 0; index < cameraCount; ++index) {
        if (name.starts_with(cameraNames.at(index)) || name.starts_with(serverNames.at(index)))
            return index;
    }
    return 0;
}

bool isUndisturbed(const Truth& truth, Period period) {
    return truth(Fact::Watching).always(period) && !truth(Fact::StoodStill).ever(period);
}

bool isAlerted(const Truth& truth, int camera, Period period) {
    return truth.isConnected(camera, period) && !truth(Fact::IgnoredByAlert, camera).ever(period);
}

bool mayBeLostCamera(const Truth& truth, int camera, Period period) {
    return truth.anyOf(cameraTroubles, period, camera) || truth(Fact::SlowsWhenIdle, camera).ever(period) ||
           truth(Fact::MainStreamDown, camera).ever(period) || truth(Fact::Asleep).ever(period) ||
           truth(Fact::StoodStill).ever(period);
}

bool mayHaveDiskTrouble(const Truth& truth, Period period) {
    return truth.anyOf(diskTroubles, period) || truth.anyOf(std::array{Fact::StateDamaged, Fact::FileTaken}, period) ||
           (truth(Fact::IndexLost).ever(upTo(period.to)) && !truth(Fact::Watching).always(period));
}

/// Returns whether the camera was plainly lost three times just before the period, and has not been steady since.
bool isPlainlyUnstable(const Truth& truth, int camera, Period period) {
    std::set<Time> beginnings;
    Time lastEnd{};
    for (const Fact fact : {Fact::Unplugged, Fact::Rebooting}) {
        for (const Period& outage : truth(fact, camera).periods()) {
            const Period wasLive{outage.from - 3s - (4 * truth.longestPause(camera)), outage.from - 1s};
            if (outage.from < period.from - 4min || outage.from > period.from - 10s || outage.length() < 10s ||
                !truth.wasDelivered(camera, wasLive, 400ms))
                continue;
            beginnings.insert(outage.from / 5s * 5s);
            lastEnd = std::max(lastEnd, outage.to);
        }
    }
    if (beginnings.size() < 3 || lastEnd < period.to - 55s)
        return false;
    const Period all{*beginnings.begin() - 10s, period.to};
    return isAlerted(truth, camera, all) && isUndisturbed(truth, all) && !truth(Fact::SlowsWhenIdle, camera).ever(all);
}

/// Until a camera has shown its view, a grainy black picture may be its night. Only the ledger must then say blind.
bool hasShownItsView(const Truth& truth, int camera, Time before) {
    return std::ranges::any_of(truth.delivered, [&](const auto& delivery) {
        const auto& [frame, arrival] = delivery;
        return frame.camera == camera && arrival < before && truth(Fact::Covered, camera).at(frame.captured) == 0;
    });
}

/// Returns whether the period begins with a visit that cannot leave for a live uplink.
bool isPlainlyLate(const Truth& truth, int server, Period period) {
    const Period set{period.from - 5s, period.to};
    const auto isDown = [&](Fact fact) { return truth(fact, server).always(set); };
    const auto hasVisit = [&](int camera) {
        return truth.isPlainVisit(camera, period.from) && truth.isOnDuty(camera, set) &&
               truth.wasDelivered(camera, around(period.from, 5s), 400ms) && !mayBeLostCamera(truth, camera, set);
    };
    return truth(Fact::UplinkAdded, server).always(set) && truth(Fact::UplinkLive, server).always(set) &&
           !truth(Fact::Edited).ever(set) && !truth.anyOf(diskTroubles, set) &&
           std::ranges::any_of(std::array{Fact::Unreachable, Fact::Hanging, Fact::Failing, Fact::Moved}, isDown) &&
           std::ranges::any_of(std::array{0, 1, 2}, hasVisit);
}

} // namespace

struct Alerts::Trouble {
    using Holds = std::function<bool(const Truth&, int subject, Period)>;

    std::string event;
    std::string end;
    int subjects = 1;
    Time timeToNotice{};
    Time timeToEnd{}; ///< How long after its cause the trouble's end must have been told.
    Holds holdsThroughout;
    Holds mayHold;
};

const std::vector<Alerts::Trouble>& Alerts::troubles() {
    const auto never = [](const Truth&, int, Period) { return false; };
    const auto mayHaveServerTrouble = [](const Truth& truth, int server, Period period) {
        return truth.anyOf(serverTroubles, period, server) || truth.anyOf(diskTroubles, period) ||
               truth(Fact::StoodStill).ever(period) || truth(Fact::Asleep).ever(period);
    };
    static const std::vector<Trouble> all{
        {"camera.lost", "camera.live", cameraCount, 25s, 70s,
         [](const Truth& truth, int camera, Period period) {
             return isAlerted(truth, camera, period) &&
                    (truth(Fact::Unplugged, camera).always(period) || truth(Fact::Rebooting, camera).always(period));
         },
         mayBeLostCamera},
        {"camera.unstable", "camera.steady", cameraCount, 5s, 32min, isPlainlyUnstable, mayBeLostCamera},
        {"camera.blind", "camera.clear", cameraCount, 35s, 90s,
         [](const Truth& truth, int camera, Period period) {
             return isAlerted(truth, camera, period) && truth(Fact::Covered, camera).always(period) &&
                    truth.wasDelivered(camera, {period.from, period.to - 10s}, 1s) &&
                    hasShownItsView(truth, camera, period.from);
         },
         [](const Truth& truth, int camera, Period period) {
             return truth(Fact::Covered, camera).ever(period) ||
                    (truth(Fact::Covered, camera).ever(upTo(period.to)) && mayBeLostCamera(truth, camera, period));
         }},
        {"recording.stopped", "recording.resumed", cameraCount, 25s, 90s,
         [](const Truth& truth, int camera, Period period) {
             return isAlerted(truth, camera, period) && truth(Fact::MainStreamDown, camera).always(period) &&
                    truth(Fact::UsesSubStream, camera).always(period) &&
                    !truth(Fact::RecordsNothing, camera).ever(period) &&
                    truth.wasDelivered(camera, {period.from, period.to - 10s}, 1s);
         },
         [](const Truth& truth, int camera, Period period) {
             return mayBeLostCamera(truth, camera, period) || mayHaveDiskTrouble(truth, period);
         }},
        {"disk.alarm", "disk.ok", 1, 25s, 60s,
         [](const Truth& truth, int, Period period) {
             return truth(Fact::DiskBroken).always(period) || truth(Fact::DiskHung).always(period);
         },
         [](const Truth& truth, int, Period period) {
             // A warning that the archive is shorter than its term stands until the archive has grown again.
             return mayHaveDiskTrouble(truth, period) ||
                    truth.anyOf(std::array{Fact::MostKilobytes, Fact::DiskCrowded}, upTo(period.to));
         }},
        {"uplink.down", "uplink.up", uplinkCount, 115s, 4min,
         [](const Truth& truth, int server, Period period) {
             // A rehearsal, which follows each start, gives a server that hangs three tries.
             const Period longer{period.from - 2min, period.to};
             const Time began = truth(Fact::Hanging, server).steadyAround(period.from).from;
             const bool mayRehearse =
                 !truth(Fact::Watching).always({began - 10s, began}) || truth(Fact::Edited).ever({began - 10s, began});
             const auto isDown = [&](Fact fact) {
                 return truth(fact, server).always(fact == Fact::Hanging && mayRehearse ? longer : period);
             };
             return truth(Fact::UplinkAdded, server).always(period) && !truth(Fact::Edited).ever(period) &&
                    !truth.anyOf(diskTroubles, period) &&
                    std::ranges::any_of(
                        std::array{Fact::Unreachable, Fact::Hanging, Fact::Failing, Fact::Forbidding, Fact::Moved},
                        isDown);
         },
         [=](const Truth& truth, int server, Period period) {
             // A server that has lost files, or refused some, is tried again at intervals of up to an hour, for a day.
             const std::array lasting{Fact::LostFiles,  Fact::Swallowing,      Fact::Denying,
                                      Fact::Forbidding, Fact::RefusingDeletes, Fact::Tearing};
             // A lost index cannot be mended from the backup with another passphrase, or into a damaged protected.json.
             const std::array obstaclesToMending{Fact::Passphrase, Fact::StateDamaged};
             return mayHaveServerTrouble(truth, server, period) || truth.anyOf(lasting, upTo(period.to), server) ||
                    truth(Fact::FileTaken).ever(period) ||
                    (truth.anyOf(obstaclesToMending, period) && truth.anyOf(indexLosses, upTo(period.to)));
         }},
        {"offsite.late", "offsite.ok", uplinkCount, 20s, 45s, isPlainlyLate,
         [](const Truth& truth, int server, Period period) {
             // The lateness stands until an event leaves in time, or no camera records any more.
             const auto mayRecord = [&](int camera) {
                 return truth(Fact::Added, camera).ever(period) && !truth(Fact::Paused, camera).always(period) &&
                        !truth(Fact::RecordsNothing, camera).always(period);
             };
             return truth(Fact::UplinkLive, server).ever(period) &&
                    (std::ranges::any_of(std::array{0, 1, 2}, mayRecord) || truth.anyOf(diskTroubles, period));
         }},
        {"config.rejected", "config.reloaded", 1, 15s, 30s,
         [](const Truth& truth, int, Period period) { return truth(Fact::ConfigBroken).always(period); },
         [](const Truth& truth, int, Period period) {
             return truth(Fact::ConfigBroken).ever(period) || truth(Fact::CallFailed).ever(period);
         }},
        // The subjects of this trouble are the alert's own check, and all other checks together.
        {"check.failed", "check.passed", 1, 8s, 30s,
         [](const Truth& truth, int, Period period) {
             const Period edited{period.from - 30s, period.to};
             return isAlertDead(truth, period) && !truth(Fact::ConfigBroken).ever(edited) &&
                    !truth.anyOf(diskTroubles, edited);
         },
         [](const Truth& truth, int subject, Period period) {
             return subject != 0 || mayFail("alert Phone", truth, period) || truth(Fact::ConfigBroken).ever(period) ||
                    truth.anyOf(diskTroubles, period);
         }},
        {"retention.paused", "retention.resumed", 1, 0s, endOfTime, never,
         [](const Truth&, int, Period) { return true; }},
    };
    return all;
}

/// A crash, or a disk in trouble, may take the alert's note of what it has queued or told.
bool Alerts::mayBeLost(Period queued) const {
    const Period soonAfter{queued.from - 30s, queued.from + 8s};
    const bool hasRestarted = truth_.anyOf(std::array{Fact::ShutDown, Fact::Killed, Fact::PowerCut}, queued);
    return truth_.anyOf(indexLosses, queued) || truth_.anyOf(crashes, {queued.from, soonAfter.to}) ||
           (hasRestarted && truth_.anyOf(diskTroubles, {soonAfter.from, queued.to}));
}

bool Alerts::believes(const std::string& trouble, int subject, Time now) const {
    const auto told = told_.find({trouble, subject});
    return told != told_.end() && !mayBeLost({told->second, now});
}

bool Alerts::knowsOfHeldDeletion() const { return told_.contains({"retention.paused", 0}); }

void Alerts::hear(const Message& message) {
    if (message.event == "station.interrupted") {
        verdict_.reach("station.interrupted is told");
        interruptions_.push_back(message.received);
        if (!truth_.anyOf(std::array{Fact::Killed, Fact::PowerCut, Fact::Asleep}, upTo(message.received)) &&
            !truth_.anyOf(diskTroubles, upTo(message.received)))
            verdict_.fail("only a trouble that happened is told",
                          "station.interrupted at " + inSeconds(message.received));
    }
    for (const std::string& name : message.subjects) {
        const int subject =
            message.event.starts_with("check.") ? (name.starts_with("alert ") ? 0 : 1) : subjectNamed(name);
        if (message.event == "motion.start")
            hearOfMotion(message, subject);
        for (const Trouble& trouble : troubles())
            hearOfTrouble(trouble, subject, name, message);
    }
}

void Alerts::hearOfTrouble(const Trouble& trouble, int subject, const std::string& name, const Message& message) {
    if (message.event == trouble.end)
        checkEnd(trouble, subject, message);
    if (message.event == trouble.end || (message.event == "camera.stopped" && trouble.subjects == cameraCount))
        told_.erase({trouble.event, subject});
    if (message.event != trouble.event)
        return;
    verdict_.reach(trouble.event + " is told");
    told_[{trouble.event, subject}] = message.received;
    if (!trouble.mayHold(truth_, subject, upTo(message.received)))
        verdict_.fail("only a trouble that happened is told",
                      trouble.event + ' ' + name + " at " + inSeconds(message.received));
}

void Alerts::checkEnd(const Trouble& trouble, int subject, const Message& end) {
    const auto told = told_.find({trouble.event, subject});
    // A short trouble and its end may be sent together, when the next trouble has begun.
    if (told == told_.end() || subject >= trouble.subjects || end.received - told->second < 3s)
        return;
    const Period lasted{told->second - 1s, end.received};
    const Period unsent{told->second - 5min, end.received};
    if (isUndisturbed(truth_, lasted) && trouble.holdsThroughout(truth_, subject, lasted) &&
        !truth_.anyOf(serverTroubles, unsent, phone))
        verdict_.fail("the end of a trouble is told only once it is over",
                      trouble.end + " at " + inSeconds(end.received));
}

void Alerts::checkTroubles(Time now) {
    if (truth_.anyOf(serverTroubles, {now - timeToSend, now}, phone))
        return;
    const Time after(truth_(Fact::AlertAfter).most({now - 5min, now}));
    for (const Trouble& trouble : troubles()) {
        for (int subject = 0; subject < trouble.subjects; ++subject) {
            const std::string what = trouble.event + " of number " + std::to_string(subject) + " at " + inSeconds(now);
            const bool isUnstable = trouble.event == "camera.lost" && told_.contains({"camera.unstable", subject});
            const Period lasted{now - after - trouble.timeToNotice - 5s, now};
            if (!told_.contains({trouble.event, subject}) && !isUnstable && isUndisturbed(truth_, lasted) &&
                trouble.holdsThroughout(truth_, subject, lasted))
                verdict_.fail("each trouble that lasts is told", what);
            const Period over{now - trouble.timeToEnd - after, now};
            if (believes(trouble.event, subject, now) && !isUnstable && isUndisturbed(truth_, over) &&
                !trouble.mayHold(truth_, subject, over) && told_.at({trouble.event, subject}) < now - 30s)
                verdict_.fail("the end of each trouble is told", what);
        }
    }
}

std::optional<std::string> Alerts::unended(Time calmSince, Time now) const {
    for (const Trouble& trouble : troubles()) {
        for (int subject = 0; subject < trouble.subjects; ++subject) {
            if (believes(trouble.event, subject, now) && trouble.timeToEnd != endOfTime &&
                !trouble.mayHold(truth_, subject, {calmSince + 1ms, now}))
                return trouble.event;
        }
    }
    return std::nullopt;
}

bool Alerts::isArmed(int camera, Period period) const {
    const bool wasQuietInDoubt =
        truth_(Fact::Quiet, camera).ever(upTo(period.to)) && truth_(Fact::ClockOffset).ever(upTo(period.to));
    // An alert with these limits fails its check, and so promises nothing.
    if (truth_.anyOf(std::array{Fact::AlertWantsPeople, Fact::AlertWantsPlace}, period))
        return false;
    return isAlerted(truth_, camera, period) && !truth_(Fact::Quiet, camera).ever(period) && !wasQuietInDoubt &&
           !(truth_(Fact::AlertOnlyAway).ever(period) && truth_(Fact::AtHome).ever(period)) &&
           truth_.isOpen(Fact::AlertHours, 0, period) && truth_.isOpen(Fact::CameraHours, camera, period);
}

bool Alerts::isDisarmed(int camera, Period period) const {
    // A quiet time also ends by the time of day.
    const Timeline& quiet = truth_(Fact::Quiet, camera);
    const bool isQuiet =
        quiet.always(period) && truth_(Fact::ClockOffset).isSteady({quiet.steadyAround(period.from).from, period.to});
    return truth_(Fact::IgnoredByAlert, camera).always(period) || isQuiet ||
           truth_(Fact::AlertWantsPeople).always(period) || truth_(Fact::AlertWantsPlace).always(period) ||
           (truth_(Fact::AlertOnlyAway).always(period) && truth_(Fact::AtHome).always(period)) ||
           truth_.isClosed(Fact::AlertHours, 0, period) || truth_.isClosed(Fact::CameraHours, camera, period);
}

void Alerts::hearOfMotion(const Message& message, int camera) {
    std::vector<Message>& earlier = motions_.at(camera);
    earlier.push_back(message);
    const Time time = truth_.timeOf(message.time).value_or(endOfTime);
    if (message.isFolded || time > message.received || truth_(Fact::Asleep).ever(around(time, 3s)))
        return;
    const std::string what = std::string("motion at ") + cameraNames.at(camera) + " at " + inSeconds(time);
    const bool mayLag =
        mayBeLostCamera(truth_, camera, around(time, 45s)) || truth_.anyOf(diskTroubles, around(time, 45s));
    const Time lag = truth_(Fact::UsesOwnEvents, camera).ever(around(time, 45s)) || mayLag ? 45s : 5s;
    const Period moved = around(time, lag + (3 * truth_.longestPause(camera)), 5s + truth_.longestPause(camera));
    if (!truth_(Fact::Visitor, camera).ever(moved) && truth_(Fact::Covered, camera).isSteady(moved) &&
        !truth_.anyOf(std::array{Fact::EventsDeaf, Fact::EventsDown}, upTo(time), camera))
        verdict_.fail("motion is told only if something moved", what);
    if (isDisarmed(camera, {time - (mayLag ? 30s : 3s), std::min(time + lag + 10s, message.received)}) &&
        !truth_.anyOf(diskTroubles, around(time, 2min, lag + 10s)))
        verdict_.fail("motion is told only when the alert's rules allow it", what);
    const Message* before = earlier.size() > 1 ? &earlier[earlier.size() - 2] : nullptr;
    const Time gap(before ? message.time - before->time : 0);
    const Period since{time - gap - 1min, time};
    if (gap > 0ms && gap < gapBetweenMotions - lag - 10s && !mayLag && isUndisturbed(truth_, since) &&
        truth_(Fact::ClockOffset).isSteady(since))
        verdict_.fail("motion is told at most once a minute", what);
}

void Alerts::checkVisit(int camera, Period visit, Time now) {
    const Timeline& visitors = truth_(Fact::Visitor, camera);
    Time began = visit.from; // The station may take visits with short pauses, or a stall between them, for one.
    while (visitors.ever({began - 15s, began - 1ms}))
        began = visitors.steadyAround(visitors.steadyAround(began - 1ms).from - 1ms).from;
    for (Time time = visit.from + 3s; time < std::min(visit.to, now) - 3s; time += 2s) {
        const Period moment = around(time, truth_.anyOf(diskTroubles, around(time, 45s)) ? 30s : 3s, 8s);
        if (isDisarmed(camera, moment))
            verdict_.reach("a visit is held back by the alert's rules");
        if (!isArmed(camera, moment) || !truth_.isPlainVisit(camera, time) || !isUndisturbed(truth_, moment) ||
            !truth_.wasDelivered(camera, moment, 1s) || !truth_.hasOneReading(time) ||
            mayBeLost({moment.to - 8s, now}) || truth_.anyOf(crashes, {visit.from, moment.to + 8s}))
            continue;
        const bool wasArmedThroughout =
            isArmed(camera, {began - 3s, time}) || !isDisarmed(camera, around(time - 10s, 1s));
        const Time earliest = (wasArmedThroughout ? began : time - 10s) - gapBetweenMotions - 15s;
        const auto tellsOfIt = [&](const Message& message) {
            return message.received >= earliest &&
                   (message.received <= time + 30s || message.isFolded || !truth_.hasOneReading(earliest) ||
                    (message.time >= truth_.clockAt(earliest) && message.time <= truth_.clockAt(time) + 30'000));
        };
        verdict_.reach("a visit is told");
        if (std::ranges::none_of(motions_.at(camera), tellsOfIt))
            verdict_.fail("each visit is told when the alert's rules say so",
                          std::string(cameraNames.at(camera)) + " at " + inSeconds(time));
    }
}

void Alerts::checkVisitsAndCrashes(Time now) {
    for (int camera = 0; camera < cameraCount; ++camera) {
        for (const Period& visit : truth_(Fact::Visitor, camera).periods())
            checkVisit(camera, visit, now);
    }
    const std::vector<Period> runs = truth_(Fact::Watching).periods();
    auto unmatched = interruptions_.begin();
    for (std::size_t next = 1; next < runs.size(); ++next) {
        const Period& run = runs[next - 1];
        const bool wasInterrupted =
            truth_.anyOf(crashes, around(run.to, 1s)) || truth_(Fact::Asleep).always({run.to + 5s, run.to + 8s});
        const bool isKnown = run.length() > 10s && runs[next].length() > 10s &&
                             !truth_.anyOf(diskTroubles, {run.from, now}) && !truth_.anyOf(indexLosses, {run.to, now});
        if (!wasInterrupted || !isKnown)
            continue;
        unmatched = std::lower_bound(unmatched, interruptions_.end(), run.to);
        if (unmatched == interruptions_.end()) {
            verdict_.fail("each crash and each sleep is told", "the one at " + inSeconds(run.to));
            return;
        }
        ++unmatched;
    }
}

} // namespace watchpost::audit
