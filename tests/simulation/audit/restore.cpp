#include "tests/simulation/audit/restore.h"

namespace watchpost::audit {
namespace {

/// A backup is brought up to date every 45 s, and a request that has hung takes a minute to give up on.
constexpr Time timeToBackUp = 55s;
constexpr Time timeToRecover = 75s;
/// The station looks at its settings on the server in every fourth pass.
constexpr Time timeToNoticeLoss = 5min;
constexpr std::array losses{Fact::LostFiles, Fact::Swallowing};

void checkSettings(const RestoredStation& restored, const Truth& truth, Period since, Verdict& verdict) {
    for (int camera = 0; camera < cameraCount; ++camera) {
        if (truth(Fact::Added, camera).always(since) && !restored.cameras.contains(camera))
            verdict.fail("a restore has every camera", std::string(cameraNames.at(camera)) + " is missing");
    }
}

void checkProtection(const RestoredStation& restored, const Truth& truth, const Archive& archive, Period since,
                     Verdict& verdict) {
    for (const Archive::Protection& one : archive.protections) {
        if (!archive.stands(one, since.from) || !archive.stands(one, since.to) || !truth.hasOneReading(one.footage.to))
            continue;
        verdict.reach("a restore is checked for a protected range");
        const auto isIt = [&](const RestoredStation::Range& range) {
            return range.camera == one.camera && range.to == truth.clockAt(one.footage.to);
        };
        if (std::ranges::none_of(restored.protectedRanges, isIt))
            verdict.fail("a restore has every protected range",
                         "the one from " + inSeconds(one.during.from) + " is missing");
    }
}

/// Returns the times whose uploads only a lost index knew of, since they had not been backed up yet.
std::vector<Period> timesNoIndexKnows(const Truth& truth, int server, Time now) {
    std::vector<Period> times;
    for (const Fact fact : indexLosses) {
        for (const Period& loss : truth(fact).periods()) {
            if (loss.from < now)
                times.push_back({backedUpTo(truth, server, loss.from).value_or(0ms) - 5s, loss.from});
        }
    }
    return times;
}

bool mayBeUnlisted(const Truth& truth, int server, const std::string& path, Period since) {
    // A live part is sent only once, so a stop may come before its row is on the disk.
    const Period soonAfter{since.from, since.from + 6s};
    const bool wasNeverIndexed =
        !truth(Fact::Watching).always(truth.anyOf(diskTroubles, soonAfter) ? since : soonAfter) ||
        truth(Fact::Edited).ever(around(since.from, 2s)) || truth(Fact::Unconfirming, server).at(since.from) != 0;
    // An hour's piece that the server has lost is found only by the daily rehearsal.
    return (isLivePart(path) && wasNeverIndexed) || truth.anyOf(losses, since, server) ||
           truth(Fact::Tearing, server).at(since.from) != 0;
}

bool isUnknowable(const Truth& truth, const Archive& archive, int server, const Archive::Copy& copy) {
    const Frame& first = *copy.frames.begin();
    // An upload that was never confirmed, or never noted, cannot be tried again once its file has had to make room.
    const Period full = truth(Fact::DiskCrowded).steadyAround(copy.stored);
    const bool stopsWhileFull =
        truth(Fact::DiskCrowded).at(copy.stored) != 0 &&
        truth.anyOf(std::array{Fact::ShutDown, Fact::Killed, Fact::PowerCut}, {copy.stored, full.to + 6s});
    const bool isUnnoted = truth(Fact::Unconfirming, server).at(copy.stored) != 0 || stopsWhileFull ||
                           truth(Fact::PowerCut).ever(around(copy.stored, 0s, 5s));
    const auto holdsIt = [&](const auto& gone) { return gone.second.contains(first); };
    return isUnnoted && std::ranges::any_of(archive.gone, holdsIt);
}

} // namespace

std::optional<Time> backedUpTo(const Truth& truth, int server, Time now) {
    const std::vector<Period> runs = truth(Fact::Watching).periods();
    // After a refusal, the station waits for up to as long again.
    const Time recovery = timeToRecover + (2 * truth(Fact::Forbidding, server).total(upTo(now))) +
                          (2 * truth(Fact::Denying, server).total(upTo(now)));
    for (std::size_t index = runs.size(); index-- > 0;) {
        const Period& run = runs[index];
        for (Time end = std::min(run.to, now); end - timeToBackUp >= run.from; end -= 5s) {
            const Period pass{end - timeToBackUp, end};
            const Period before{pass.from - recovery, end};
            const Time toNotice = timeToNoticeLoss + (2 * truth(Fact::Swallowing, server).total(upTo(now)));
            if (truth.anyOf(losses, {pass.from - toNotice, now}, server) &&
                truth.anyOf(losses, {run.from, now}, server))
                return std::nullopt;
            if (truth(Fact::UplinkAdded, server).always(pass) && !truth.anyOf(serverTroubles, before, server) &&
                !truth.anyOf(diskTroubles, before) && !truth(Fact::StoodStill).ever(pass) &&
                !truth(Fact::Edited).ever(pass))
                return pass.from;
        }
    }
    return std::nullopt;
}

void checkRestoredLedger(const RestoredStation& restored, const Truth& truth, Time asOf, Time now, Verdict& verdict) {
    if (!restored.error.empty() || truth(Fact::ClockOffset).ever(upTo(now)))
        return;
    for (const Period& run : truth(Fact::Watching).periods()) {
        const Time time = std::min(run.to - 15s, asOf - 2s);
        const Period near = around(time, 10s, 15s);
        if (time < run.from + 10s || now - time > 50 * 24h || truth.anyOf(indexLosses, {run.from, now}) ||
            truth.anyOf(diskTroubles, {run.from, run.to}) || truth(Fact::Edited).ever(near) ||
            truth(Fact::StoodStill).ever(near))
            continue;
        const LedgerLine& line = restored.ledger.at(0, truth.clockAt(time));
        verdict.reach("a restore is checked for its ledger");
        if (line.state == "not_running" && line.reason.find("connecting") == std::string::npos)
            verdict.fail("a restore has the ledger", "the second at " + inSeconds(time) + " reads " + line.reason);
    }
}

void checkRestore(const RestoredStation& restored, const Truth& truth, const Archive& archive, int server, Time asOf,
                  Time now, Verdict& verdict) {
    const std::string when = std::string(" from ") + serverNames.at(server) + " at " + inSeconds(now);
    if (!restored.error.empty()) {
        verdict.fail("a restore succeeds", "the restore" + when + " failed: " + restored.error);
        return;
    }
    if (truth.anyOf(losses, upTo(now), server))
        verdict.reach("a restore is checked after its server has lost files");
    checkSettings(restored, truth, {asOf - 3s, now}, verdict);
    checkProtection(restored, truth, archive, {asOf, now}, verdict);
    if (!truth.anyOf(losses, upTo(now), server) && !truth(Fact::Tearing, server).ever(upTo(now)))
        checkRestoredLedger(restored, truth, asOf, now, verdict);
    const std::vector<Period> forgotten = timesNoIndexKnows(truth, server, now);
    for (const auto& [path, copy] : archive.servers.at(server)) {
        const auto holdsUpload = [&](Period period) { return copy.stored >= period.from && copy.stored <= period.to; };
        if (copy.frames.size() < 3 || copy.stored > asOf - 5s || std::ranges::any_of(forgotten, holdsUpload) ||
            mayBeUnlisted(truth, server, path, {copy.stored, now}) || isUnknowable(truth, archive, server, copy))
            continue;
        const Frame& middle = *std::next(copy.frames.begin(), std::ssize(copy.frames) / 2);
        const auto lineOf = [&](const Frame& frame) {
            return restored.ledger.at(frame.camera, truth.clockAt(frame.captured + 50ms));
        };
        const auto isGiven = [&](const Frame& frame) {
            return lineOf(frame).state == "recorded" || !truth.hasOneReading(frame.captured);
        };
        verdict.reach("a restore is checked for its clips");
        // The first pauses of a camera that slows when idle count as holes, which leaves the ledger only instants.
        const bool isListedWithHoles = truth(Fact::SlowsWhenIdle, middle.camera).at(middle.captured) != 0 &&
                                       restored.copies.contains(path.substr(path.rfind('/') + 1));
        if (std::ranges::none_of(copy.frames, isGiven) && !isListedWithHoles)
            verdict.fail("a restore has every clip that the server holds", describe(middle)
                                                                               .append(" reads ")
                                                                               .append(lineOf(middle).state)
                                                                               .append(" after the restore")
                                                                               .append(when)
                                                                               .append(", which lacks ")
                                                                               .append(path));
    }
}

} // namespace watchpost::audit
