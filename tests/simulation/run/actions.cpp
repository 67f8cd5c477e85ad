// Every kind of step that a history can have. A new feature adds its rows here.
#include "tests/simulation/run/history.h"
#include "tests/simulation/run/trial.h"

namespace watchpost::simulated {
namespace {

using Act = std::function<void(Trial&, const Step&)>;

constexpr qint64 ms(Time time) { return time.count(); }

/// The fact holds for the step's time.
Act lasts(Fact fact) {
    return [fact](Trial& trial, const Step& step) {
        trial.world.truth(fact, step.subject).hold(trial.world.time(), step.time());
    };
}

/// With no value, the step's own number is the value.
Act builds(Fact fact, std::optional<qint64> value = {}) {
    return [=](Trial& trial, const Step& step) {
        if (!trial.world.truth(Fact::Watching).ever(audit::upTo(trial.world.time())))
            trial.world.truth(fact, step.subject).set(-audit::endOfTime, value.value_or(step.number));
    };
}

Act sets(Fact fact, std::optional<qint64> value = {}) {
    return [=](Trial& trial, const Step& step) { trial.owner.edit(fact, step.subject, value.value_or(step.number)); };
}

Act renames(Fact fact) {
    return [=](Trial& trial, const Step& step) {
        trial.owner.edit(fact, step.subject, trial.world.truth(fact, step.subject).at(trial.world.time()) + 1);
    };
}

Act opensNextMinute(Fact fact) {
    return [=](Trial& trial, const Step& step) {
        const qint64 minute = ((Time(trial.world.truth.clockAt(trial.world.time())) + 1min) % 24h) / 1min;
        trial.owner.edit(fact, step.subject, minute + 1);
    };
}

Act crashes(Fact how, std::optional<bool> countsOnlyNames = {}) {
    return [=](Trial& trial, const Step& step) {
        const auto trap =
            countsOnlyNames ? std::optional(Disk::Trap{static_cast<int>(step.number), *countsOnlyNames}) : std::nullopt;
        trial.computer.crash(how, trap);
    };
}

Act damages(const char* name, Fact loss) {
    return [=](Trial& trial, const Step&) { trial.damageFile(name, loss); };
}

Act removes(const char* name, Fact loss) {
    return [=](Trial& trial, const Step&) { trial.removeFile(name, loss); };
}

Act crowdsDisk(qint64 freeBytes) {
    return [=](Trial& trial, const Step& step) {
        trial.world.disk.leaveFree(freeBytes);
        lasts(Fact::DiskCrowded)(trial, step);
    };
}

void emptyServer(Trial& trial, const Step& step) {
    trial.world.servers.loseFiles(step.subject, audit::endOfTime);
    trial.world.truth(Fact::CameEmpty, step.subject).hold(trial.world.time(), 1ms);
}

void moveServer(Trial& trial, const Step& step) {
    World& world = trial.world;
    world.set(Fact::Address, step.subject, world.truth(Fact::Address, step.subject).at(world.time()) + 1);
    world.set(Fact::Moved, step.subject, 1);
}

using enum Action::Kind;

// clang-format off
std::vector<Action> cameraActions() {
    return {
        {Build, "{camera} sends a frame every {time}.", builds(Fact::FramePause), 150, 700, 3},
        {Build, "{camera} sends a keyframe every {number} frames.", builds(Fact::FramesInGroup), 2, 6, 3},
        {Build, "{camera} sends only keyframes while nobody is there.", builds(Fact::SlowsWhenIdle, 1), 0, 0, 0.6},
        {Build, "{camera} sends JPEG pictures.", builds(Fact::SendsJpeg, 1), 0, 0, 0.6},
        {Build, "{camera} begins each connection at its last keyframe.", builds(Fact::OpensWithBurst, 1)},
        {Build, "{camera} serves only one client.", builds(Fact::ServesOneClient, 1), 0, 0, 0.5},
        {Build, "{camera} sends its backlog {time} after a stall.", builds(Fact::ResendDelay), 300, 9000},
        {Running, "Somebody walks past {camera} for {time}.", lasts(Fact::Visitor), 2000, 60'000, 2},
        {Running, "{camera} is covered for {time}.", lasts(Fact::Covered), 5000, ms(3min)},
        {Running, "{camera} stalls for {time}.", lasts(Fact::Stalled), 500, 50'000, 2},
        {Running, "{camera} is unplugged for {time}.", lasts(Fact::Unplugged), 1000, ms(3min)},
        {Running, "{camera} restarts for {time}.", lasts(Fact::Rebooting), 1000, ms(2min)},
        {Running, "The main stream of {camera} is down for {time}.", lasts(Fact::MainStreamDown), 5000, ms(3min)},
        {Running, "The events of {camera} say nothing for {time}.", lasts(Fact::EventsDeaf), 30'000, ms(5min)},
        {Running, "The events of {camera} are down for {time}.", lasts(Fact::EventsDown), 3000, ms(2min), 0.5},
    };
}

std::vector<Action> serverActions() {
    return {
        {Build, "{uplink} cannot list its files.", builds(Fact::CannotList, 1)},
        {Running, "{server} is out of reach for {time}.", lasts(Fact::Unreachable), 3000, ms(5min)},
        {Running, "{server} hangs for {time}.", lasts(Fact::Hanging), 3000, ms(4min)},
        {Running, "{server} trickles for {time}.", lasts(Fact::Trickling), 5000, ms(2min)},
        {Running, "{server} answers with errors for {time}.", lasts(Fact::Failing), 3000, ms(4min)},
        {Running, "The answers of {server} are lost for {time}.", lasts(Fact::Unconfirming), 3000, ms(1min), 0.5},
        {Running, "{uplink} refuses the login for {time}.", lasts(Fact::Forbidding), 3000, ms(10min)},
        {Running, "{uplink} swallows what it is sent for {time}.", lasts(Fact::Swallowing), 3000, ms(1min), 0.5},
        {Running, "{uplink} denies having any file for {time}.", lasts(Fact::Denying), 3000, ms(3min)},
        {Running, "{uplink} tears each write for {time}.", lasts(Fact::Tearing), 3000, ms(1min)},
        {Running, "{uplink} refuses to delete for {time}.", lasts(Fact::RefusingDeletes), 10'000, ms(3min), 0.5},
        {Running, "{uplink} expires all that is older than {time}.", [](Trial& trial, const Step& step) { trial.world.servers.loseFiles(step.subject, trial.world.time() - step.time()); }, 20'000, ms(3min), 0.4},
        {Running, "{uplink} comes back empty.", emptyServer, 0, 0, 0.5},
        {Running, "{uplink} moves to a new address.", moveServer, 0, 0, 0.5},
        {Running, "The owner enters the address of {uplink}.", [](Trial& trial, const Step& step) { trial.owner.enterNewAddress(step.subject); }},
    };
}

std::vector<Action> computerActions() {
    return {
        {Fixed, "{time} pass.", [](Trial& trial, const Step& step) { trial.pass(step.time()); }},
        {Fixed, "The station starts.", [](Trial& trial, const Step&) { trial.owner.startStation(); }},
        {Running, "Another program takes most of the disk for {time}.", crowdsDisk(audit::bytesKeptFree * 9 / 10), 10'000, ms(3min), 0.5},
        {Running, "Another program takes nearly all of the disk for {time}.", crowdsDisk(audit::bytesKeptFree * 4 / 10), 10'000, ms(3min), 0.5},
        {Running, "Another program fills the disk for {time}.", crowdsDisk(20'000), 3000, ms(2min), 0.5},
        {Running, "The disk is slow for {time}.", lasts(Fact::DiskSlow), 3000, ms(2min), 0.7},
        {Running, "The disk hangs for {time}.", lasts(Fact::DiskHung), 2000, ms(2min), 0.7},
        {Running, "The disk fails for {time}.", lasts(Fact::DiskBroken), 1000, ms(2min), 0.7},
        {Running, "Call {number} to the disk fails.", [](Trial& trial, const Step& step) { trial.failCall(static_cast<int>(step.number)); }, 1, 400},
        {Running, "Somebody deletes a clip of {camera}.", [](Trial& trial, const Step& step) { trial.takeClip(step.subject, 1); }, 0, 0, 0.4},
        {Running, "Somebody deletes the newest clip of {camera}.", [](Trial& trial, const Step& step) { trial.takeClip(step.subject, 0); }, 0, 0, 0.3},
        {Running, "The computer stands still for {time}.", [](Trial& trial, const Step& step) { trial.computer.standStill(step.time()); }, 600, 20'000, 0.7},
        {Running, "The computer goes to sleep for {time}.", [](Trial& trial, const Step& step) { trial.computer.sleep(step.time(), true); }, 10'000, ms(100 * 24h), 0.5},
        {Running, "The computer sleeps without warning for {time}.", [](Trial& trial, const Step& step) { trial.computer.sleep(step.time(), false); }, 1500, ms(48h), 0.4},
        {Running, "The clock is set ahead by {time}.", [](Trial& trial, const Step& step) { trial.world.stepClock(step.time()); }, 2000, ms(400 * 24h), 0.4},
        {Running, "The clock is set back by {time}.", [](Trial& trial, const Step& step) { trial.world.stepClock(-step.time()); }, 2000, ms(400 * 24h), 0.4},
        {Stop, "The station shuts down.", [](Trial& trial, const Step&) { trial.computer.shutDown(); }},
        {Stop, "The station shuts down at wait {number}.", [](Trial& trial, const Step& step) { trial.computer.shutDown(static_cast<int>(step.number)); }, 1, 300},
        {Stop, "The station is killed.", crashes(Fact::Killed), 0, 0, 0.5},
        {Stop, "The station is killed at call {number} to the disk.", crashes(Fact::Killed, false), 1, 500, 0.7},
        {Stop, "The station is killed at change {number} of a file's name.", crashes(Fact::Killed, true), 1, 4, 0.7},
        {PowerCut, "The power fails.", crashes(Fact::PowerCut)},
        {PowerCut, "The power fails at call {number} to the disk.", crashes(Fact::PowerCut, false), 1, 500},
        {PowerCut, "The power fails at change {number} of a file's name.", crashes(Fact::PowerCut, true), 1, 6, 0.7},
        {Stop, "The computer is stolen, and the owner restores from {uplink}.", [](Trial& trial, const Step& step) { trial.owner.replaceComputer(step.subject); }},
        {WhileOff, "The index is damaged.", damages("index.sqlite", Fact::IndexLost)},
        {WhileOff, "The index is removed.", removes("index.sqlite", Fact::IndexLost), 0, 0, 0.5},
        {WhileOff, "The list of protected ranges is damaged.", damages("protected.json", Fact::ProtectionFileLost)},
        {WhileOff, "The list of protected ranges is removed.", removes("protected.json", Fact::ProtectionFileLost)},
        {WhileOff, "The agreed terms are damaged.", damages("retention.json", Fact::RulesLost), 0, 0, 0.5},
        {WhileOff, "The stored mode is damaged.", damages("mode.json", Fact::ModeLost), 0, 0, 0.5},
        {WhileOff, "The clock comes back ahead by {time}.", [](Trial& trial, const Step& step) { trial.world.stepClock(step.time()); }, 2000, ms(400 * 24h), 0.5},
        {WhileOff, "The clock comes back behind by {time}.", [](Trial& trial, const Step& step) { trial.world.stepClock(-step.time()); }, 2000, ms(400 * 24h), 0.5},
    };
}

std::vector<Action> settingActions() {
    return {
        {Running, "The owner adds the camera {camera}.", sets(Fact::Added, 1)},
        {Running, "The owner removes the camera {camera}.", sets(Fact::Added, 0), 0, 0, 0.4},
        {Running, "The owner renames the camera {camera}.", renames(Fact::CameraNumber), 0, 0, 0.7},
        {Running, "The owner pauses {camera}.", sets(Fact::Paused, 1), 0, 0, 0.5},
        {Running, "The owner resumes {camera}.", sets(Fact::Paused, 0)},
        {Setting, "The owner lets {camera} record always.", sets(Fact::RecordsAlways, 1), 0, 0, 2.5},
        {Running, "The owner lets {camera} record on motion.", sets(Fact::RecordsAlways, 0), 0, 0, 0.5},
        {Running, "The owner switches recording off for {camera}.", sets(Fact::RecordsNothing, 1), 0, 0, 0.4},
        {Running, "The owner switches recording on for {camera}.", sets(Fact::RecordsNothing, 0)},
        {Setting, "The owner enters the sub-stream of {camera}.", sets(Fact::UsesSubStream, 1), 0, 0, 1.5},
        {Setting, "The owner leaves {camera} to its own events.", sets(Fact::UsesOwnEvents, 1), 0, 0, 1.2},
        {Setting, "The owner lets {camera} record only for two minutes a day, from the next.", opensNextMinute(Fact::CameraHours), 0, 0, 0.3},
        {Setting, "The owner asks {camera} for a snapshot every {time}.", sets(Fact::SnapshotPause), 10'000, ms(2min), 0.4},
        {Running, "The owner adds the uplink {uplink}.", sets(Fact::UplinkAdded, 1)},
        {Running, "The owner removes the uplink {uplink}.", sets(Fact::UplinkAdded, 0), 0, 0, 0.3},
        {Running, "The owner renames the uplink {uplink}.", renames(Fact::UplinkNumber), 0, 0, 0.5},
        {Setting, "The owner makes {uplink} live.", sets(Fact::UplinkLive, 1), 0, 0, 1.2},
        {Setting, "The owner keeps files on {uplink} for {time}.", sets(Fact::UplinkTerm), 30'000, ms(20min)},
        {Setting, "The owner sets the pre-roll to {time}.", sets(Fact::PreRoll), 1000, 15'000},
        {Setting, "The owner sets the post-roll to {time}.", sets(Fact::PostRoll), 1000, 15'000},
        {Setting, "The owner sets the length of clips to {time}.", sets(Fact::ClipLength), 5000, ms(1min), 4},
        {Setting, "The owner keeps footage for {time}.", sets(Fact::Term), 20'000, ms(10min), 2},
        {Setting, "The owner keeps quiet footage for {time}.", sets(Fact::QuietTerm), 15'000, ms(2min), 1.5},
        {Setting, "The owner limits the archive to {number} kB.", sets(Fact::MostKilobytes), 10, 2000, 0.7},
        {Setting, "The owner sets a passphrase.", sets(Fact::Passphrase, 1), 0, 0, 0.2},
        {Setting, "The owner wants to hear of trouble after {time}.", sets(Fact::AlertAfter), 1000, 30'000, 3},
        {Setting, "The owner wants to hear of motion only when away.", sets(Fact::AlertOnlyAway, 1), 0, 0, 1.5},
        {Setting, "The owner wants to hear of motion only for two minutes a day, from the next.", opensNextMinute(Fact::AlertHours), 0, 0, 0.4},
        {Setting, "The owner wants to hear only of people.", sets(Fact::AlertWantsPeople, 1), 0, 0, 0.15},
        {Setting, "The owner wants to hear only of a place that is gone.", sets(Fact::AlertWantsPlace, 1), 0, 0, 0.15},
        {Running, "The owner wants to hear of any place again.", sets(Fact::AlertWantsPlace, 0), 0, 0, 0.5},
        {Setting, "The owner does not want to hear of {camera}.", sets(Fact::IgnoredByAlert, 1), 0, 0, 0.3},
    };
}

std::vector<Action> ownerActions() {
    return {
        {Setting, "The owner uses the dialogs from now on.", [](Trial& trial, const Step&) { trial.owner.usesDialogs = true; }, 0, 0, 2},
        {Running, "The owner saves the configuration with a mistake.", [](Trial& trial, const Step&) { trial.owner.breakConfig(); }, 0, 0, 0.5},
        {Running, "The owner mends the configuration.", [](Trial& trial, const Step&) { trial.owner.mendConfig(); }},
        {Running, "The owner removes the damaged files.", [](Trial& trial, const Step&) { trial.owner.removeDamagedFiles(); }},
        {Running, "The owner agrees to the held deletion.", [](Trial& trial, const Step&) { trial.owner.agreeToDeletion(); }},
        {Running, "The owner comes home.", [](Trial& trial, const Step&) { trial.owner.setHome(true); }},
        {Running, "The owner leaves.", [](Trial& trial, const Step&) { trial.owner.setHome(false); }},
        {Running, "The owner quietens {camera} for {time}.", [](Trial& trial, const Step& step) { trial.owner.goQuiet(step.subject, step.time()); }, 10'000, ms(3min)},
        {Running, "The owner protects the last {time} of {camera}.", [](Trial& trial, const Step& step) { trial.owner.protect(step.subject, step.time()); }, 10'000, ms(5min), 2},
        {Running, "The owner releases a protected range.", [](Trial& trial, const Step&) { trial.owner.releaseProtection(); }, 0, 0, 0.4},
        {Running, "The owner exports the last {time} of {camera}.", [](Trial& trial, const Step& step) { trial.owner.exportLast(step.subject, step.time()); }, 10'000, ms(5min)},
        {Running, "The owner tries a restore from {uplink}.", [](Trial& trial, const Step& step) { trial.owner.tryRestore(step.subject); }, 0, 0, 1.5},
    };
}
// clang-format on

} // namespace

const std::vector<Action>& allActions() {
    static const std::vector<Action> all = [] {
        std::vector<Action> actions;
        for (const auto& part : {cameraActions(), serverActions(), computerActions(), settingActions(), ownerActions()})
            actions.insert(actions.end(), part.begin(), part.end());
        return actions;
    }();
    return all;
}

} // namespace watchpost::simulated
