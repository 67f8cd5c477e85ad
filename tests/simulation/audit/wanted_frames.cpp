// No frame that was wanted and delivered is missing, unless the ledger says fault.
#include "tests/simulation/audit/ledger.h"

namespace watchpost::audit {
namespace {

/// Returns whether the frame is of a plain visit, or of its pre-roll or post-roll.
bool belongsToVisit(const Truth& truth, const Frame& frame) {
    const int camera = frame.camera;
    const Time time = frame.captured;
    if (truth.isPlainVisit(camera, time))
        return true;
    const Period still = truth(Fact::Visitor, camera).steadyAround(time);
    const Time noticedWithin = 1s + (3 * truth(Fact::FramePause, camera).spanAt(time));
    const auto isWithinRoll = [&](Fact roll, Time visit, Time slack) {
        const Period between{std::min(time, visit) - 3s, std::max(time, visit) + 3s};
        return std::chrono::abs(visit - time) < Time(truth(roll).least({between.from - 1min, between.to})) - slack &&
               truth.isPlainVisit(camera, visit) && truth.wasDelivered(camera, between, 400ms) &&
               truth.isOnDuty(camera, between) && truth(Fact::Watching).always(between) &&
               !truth.anyOf(std::array{Fact::EventsDeaf, Fact::EventsDown}, around(visit, 30s), camera);
    };
    return truth(Fact::Visitor, camera).at(time) == 0 && (isWithinRoll(Fact::PreRoll, still.to + 1ms, noticedWithin) ||
                                                          isWithinRoll(Fact::PostRoll, still.from - 1ms, 1s));
}

/// Returns how long before the end of its run a frame must have arrived.
Time mostLostAtEnd(const Truth& truth, const Frame& frame, Time end) {
    const Time pause = truth.longestPause(frame.camera);
    if (truth(Fact::PowerCut).ever(around(end, 1s))) {
        const bool isInEvent = truth.isPlainVisit(frame.camera, frame.captured) &&
                               truth(Fact::Visitor, frame.camera).always({frame.captured - 3s - (4 * pause), end});
        return isInEvent ? 2s + pause : 12s + pause;
    }
    if (truth(Fact::Killed).ever(around(end, 1s, 5s)))
        return 2s + (4 * pause);
    return truth(Fact::Asleep).ever(around(end, 1s, 5s)) ? 1s : 0s;
}

/// A late picture with no timestamp is dated by the rate that its connection had shown before the stall.
bool canBeDated(const Truth& truth, const Frame& frame) {
    const Timeline& stalls = truth(Fact::Stalled, frame.camera);
    const Time pause = truth.longestPause(frame.camera);
    const Period stall = stalls.steadyAround(frame.captured);
    const Period before{stall.from - (6 * pause), stall.from - (2 * pause)};
    return stalls.at(frame.captured) != 0 && stall.length() > 4 * pause &&
           !stalls.ever({stall.to + 1ms, stall.to + 15s}) && truth.wasDelivered(frame.camera, before, 400ms) &&
           truth.isConnected(frame.camera, {before.from - 3s, stall.from});
}

bool isWanted(const Truth& truth, const Frame& frame, Time arrival) {
    const int camera = frame.camera;
    const Period run = truth(Fact::Watching).steadyAround(arrival);
    const bool editMayLag = truth.anyOf(diskTroubles, {frame.captured - 30s, arrival}) ||
                            truth(Fact::StoodStill).ever({frame.captured - 30s, arrival});
    const Period set{frame.captured - (editMayLag ? 30s : 3s), arrival + 3s};
    if (truth(Fact::Watching).at(arrival) == 0 || frame.captured < run.from || !truth.isOnDuty(camera, set) ||
        arrival + mostLostAtEnd(truth, frame, run.to) >= run.to)
        return false;
    // A frame is written once its length is known, so a crash during a stall takes the last frame before it.
    const auto next = truth.delivered.upper_bound(frame);
    const bool isFollowed = next != truth.delivered.end() && next->first < Frame{camera, frame.stream, run.to} &&
                            next->second + mostLostAtEnd(truth, frame, run.to) < run.to;
    if (!isFollowed && truth.anyOf(crashes, around(run.to, 1s, 5s)))
        return false;
    if (arrival - frame.captured > 400ms && truth(Fact::SendsJpeg, camera).at(arrival) != 0 &&
        !canBeDated(truth, frame))
        return false;
    if (frame.stream == Stream::Sub) {
        const Period down = around(frame.captured, 10s);
        if (!truth(Fact::MainStreamDown, camera).always(down) || !truth.wasDelivered(camera, down, 400ms) ||
            !truth(Fact::Watching).always(down) || !truth.isOnDuty(camera, down))
            return false;
    }
    return truth(Fact::RecordsAlways, camera).always(set) || belongsToVisit(truth, frame);
}

bool isExcused(const Ledger& ledger, const Truth& truth, const Frame& frame, Time now) {
    const Time time = frame.captured;
    const bool wasUnwell = truth.anyOf(diskTroubles, around(time, 45s, 90s)) ||
                           truth(Fact::FileTaken).ever(around(time, 45s, 90s)) ||
                           truth(Fact::IndexLost).ever(around(time, 45s, 0s));
    const bool isForgotten =
        !truth.hasOneReading(time) || truth.anyOf(indexLosses, {time - 45s, now}) || now - time > 59 * 24h;
    // A second of a pre-roll or post-roll in which nothing moved is idle, even if the disk has not taken it.
    const bool isOfRoll =
        !truth(Fact::Visitor, frame.camera).always(around(time, 2s + truth.longestPause(frame.camera), 1s)) &&
        truth(Fact::RecordsAlways, frame.camera).at(time) == 0;
    const bool isUnheard =
        truth(Fact::UsesOwnEvents, frame.camera).at(time) != 0 && truth(Fact::EventsDeaf, frame.camera).at(time) != 0;
    if (wasUnwell && (isForgotten || isOfRoll || isUnheard))
        return true;
    for (Time near = time - 1500ms; near <= time + 1500ms; near += 250ms) {
        const LedgerLine& line = ledger.at(frame.camera, truth.clockAt(near));
        const bool claimsFile = line.state == "recorded" && line.where.empty();
        if (line.state == "fault" || (wasUnwell && line.state != "idle" && !claimsFile))
            return true;
    }
    return false;
}

void noteSituation(const Truth& truth, const Frame& frame, Verdict& verdict) {
    const int camera = frame.camera;
    const Time time = frame.captured;
    if (frame.stream == Stream::Sub)
        verdict.reach("the sub-stream is recorded in place of the main stream");
    if (truth(Fact::Visitor, camera).at(time) == 0)
        return;
    if (truth(Fact::PowerCut).ever({time, time + 3s}))
        verdict.reach("the power fails during an event");
    if (truth(Fact::UsesOwnEvents, camera).at(time) != 0 && truth(Fact::RecordsAlways, camera).at(time) == 0)
        verdict.reach(truth(Fact::EventsDeaf, camera).at(time) != 0
                          ? "a visit is recorded though the camera says nothing"
                          : "a visit is recorded on the camera's own word");
}

} // namespace

void checkWantedFrames(const Ledger& ledger, const Truth& truth, Archive& archive, Verdict& verdict) {
    Frames filed = archive.disk.frames();
    for (const auto& [cause, frames] : archive.gone)
        filed.insert(frames.begin(), frames.end());
    for (const Frames& frames : archive.everSent)
        filed.insert(frames.begin(), frames.end());
    const Time now = truth(Fact::Watching).periods().back().to;
    for (const auto& [frame, arrival] : truth.delivered) {
        if (!isWanted(truth, frame, arrival))
            continue;
        noteSituation(truth, frame, verdict);
        // The ledger does not show the loss of less than a second, as when a write has failed.
        const Period near = around(frame.captured, 500ms);
        const bool isBriefLoss = truth.anyOf(diskTroubles, around(arrival, 3s)) && hasFrame(filed, frame.camera, near);
        // The sub-stream supplies the pre-roll of a visit that begins as the main stream fails.
        const bool hasStandIn = truth(Fact::MainStreamDown, frame.camera).ever(around(arrival, 0s, 16s)) &&
                                filed.contains({frame.camera, Stream::Sub, frame.captured});
        if (!filed.contains(frame) && !isBriefLoss && !hasStandIn && !isExcused(ledger, truth, frame, now)) {
            verdict.fail("no wanted frame is missing",
                         describe(frame) + " arrived at " + inSeconds(arrival) + ", and reads " +
                             ledger.at(frame.camera, truth.clockAt(frame.captured)).state);
            return;
        }
    }
}

} // namespace watchpost::audit
