#include "tests/simulation/run/owner.h"

#include "camera/offsite/restore.h"
#include "camera/settings/config_file.h"
#include "camera/storage/ledger_reader.h"
#include "camera/storage/protection.h"
#include "camera/storage/stored_values.h"
#include "core/finally.h"
#include "tests/simulation/run/config_text.h"

#include <QDir>
#include <QScopedValueRollback>

#include <fstream>

namespace watchpost::simulated {
namespace {

using audit::inSeconds;

constexpr Time timeToSave = 1s;

int cameraWithId(const QString& id) { return Cameras::at(id.toLower()).value(); }

} // namespace

template <class T>
Result<T> Owner::await(Async<T> work) {
    const Task<Result<T>> task = spawn("the owner", attempt(std::move(work)));
    computer_.pass(2h, [&task] { return task.done(); });
    return task.done() && task.result().ok() ? task.result().value()
                                             : Result<T>::failure(std::make_exception_ptr(Stopped()));
}

bool Owner::isDiskWell(Time within) const {
    return !world_.truth.anyOf(audit::diskTroubles, {world_.time() - within, world_.time()});
}

void Owner::writeConfig() {
    std::ofstream(computer_.configPath().toStdString()) << configText(world_.truth, world_.time()).constData();
    world_.disk.forgetWritesTo(computer_.configPath());
    world_.set(Fact::ConfigBroken, 0, 0);
    unsavedSince_.reset();
}

void Owner::checkSavedSettings() {
    const Time stopped = world_.truth(Fact::Watching).steadyAround(world_.time()).from;
    const bool hadTime =
        stopped > *unsavedSince_ + timeToSave || !world_.truth.anyOf(audit::crashes, audit::around(stopped, 2s));
    const Settings wanted = parseConfig(configText(world_.truth, world_.time()), computer_.configPath());
    if (hadTime && isDiskWell(world_.time() - *unsavedSince_ + 30s) && !world_.holds(Fact::ConfigBroken) &&
        formatConfig(loadConfig(computer_.configPath())) != formatConfig(wanted))
        world_.verdict.fail("a setting from a dialog is saved",
                            "the change at " + inSeconds(*unsavedSince_) + " is lost");
}

void Owner::startStation() {
    if (computer_.station())
        return;
    if (unsavedSince_)
        checkSavedSettings();
    writeConfig();
    const Time stopped = world_.truth(Fact::Watching).steadyAround(world_.time()).from;
    computer_.start();
    // An owner whose station may have lost its mode sets that again.
    if (modeSetAt_ && (!isDiskWell(world_.time() - *modeSetAt_ + 30s) ||
                       world_.truth.anyOf(std::array{Fact::ModeLost, Fact::Replaced}, {stopped, world_.time()}))) {
        setHome(world_.holds(Fact::AtHome));
        for (int camera = 0; camera < audit::cameraCount; ++camera)
            goQuiet(camera, 0s);
    }
}

void Owner::edit(Fact setting, int subject, std::int64_t value) {
    LocalStation* station = computer_.station();
    if ((station && !isDiskWell()) || world_.truth(setting, subject).at(world_.time()) == value)
        return;
    if (!station && unsavedSince_)
        checkSavedSettings();
    world_.set(setting, subject, value);
    world_.note(Fact::Edited);
    if (!station || !usesDialogs || world_.truth(Fact::ConfigBroken).ever({world_.time() - 2s, world_.time()})) {
        writeConfig();
        return;
    }
    const Settings wanted = parseConfig(configText(world_.truth, world_.time()), computer_.configPath());
    if (formatConfig(wanted) != formatConfig(station->settings()))
        deeds_.push_back({world_.time(), wallTimeNow(), "configure"});
    if (const QString mistake = station->change([&](Settings& settings) { settings = wanted; }); !mistake.isEmpty())
        world_.verdict.fail("a dialog takes valid settings", mistake.toStdString());
    unsavedSince_ = world_.time();
    computer_.pass(0s);
}

void Owner::enterNewAddress(int server) {
    const std::int64_t address = world_.truth(Fact::Address, server).at(world_.time());
    edit(Fact::UplinkAddress, server, address);
    if (world_.truth(Fact::UplinkAddress, server).at(world_.time()) == address)
        world_.set(Fact::Moved, server, 0);
}

void Owner::breakConfig() {
    if (!computer_.station() || world_.truth(Fact::Edited).ever({world_.time() - 3s, world_.time()}) ||
        !isDiskWell(30s))
        return;
    std::ofstream(computer_.configPath().toStdString(), std::ios::app) << "[[camera\n";
    world_.disk.forgetWritesTo(computer_.configPath());
    world_.set(Fact::ConfigBroken, 0, 1);
}

void Owner::mendConfig() {
    if (world_.holds(Fact::ConfigBroken))
        writeConfig();
}

void Owner::agreeToDeletion() {
    if (LocalStation* station = computer_.station()) {
        world_.set(Fact::Agreed, 0, 1);
        static_cast<void>(await(station->deleteNow()));
        world_.set(Fact::Agreed, 0, 0);
        world_.note(Fact::Agreed);
    }
}

void Owner::setHome(bool isHome) {
    if (LocalStation* station = computer_.station()) {
        world_.set(Fact::AtHome, 0, isHome ? 1 : 0);
        modeSetAt_ = world_.time();
        const QObject listener;
        station->events.on<event::ModeChanged>(&listener, [this](const auto& change) {
            if (change.by == "the owner")
                deeds_.push_back({world_.time(), wallTimeNow(), "control"});
        });
        static_cast<void>(await(station->setMode(isHome ? Mode::Home : Mode::Away, "the owner")));
    }
}

void Owner::goQuiet(int camera, Time span) {
    computer_.pass(1ms); // A quiet time that has just ended must not pass for one that goes on.
    LocalStation* station = computer_.station();
    const CameraSettings* known = station ? station->settings().cameraWithId(audit::cameraNames.at(camera)) : nullptr;
    if (!known)
        return;
    world_.set(Fact::Quiet, camera, 0);
    world_.truth(Fact::Quiet, camera).hold(world_.time(), span);
    modeSetAt_ = world_.time();
    static_cast<void>(await(station->setQuiet(toSeconds(span), known->name, "the owner")));
}

void Owner::protect(int camera, Time length) {
    LocalStation* station = computer_.station();
    const Period footage{std::max(world_.time() - length, 0ms), world_.time()};
    if (!station || !world_.truth(Fact::ClockOffset).isSteady(footage))
        return;
    const ProtectedRange range{station->settings().nameOf(audit::cameraNames.at(camera)),
                               {world_.truth.clockAt(footage.from), world_.truth.clockAt(footage.to)}};
    if (await(station->setProtected(range, true)).ok()) {
        world_.archive.protections.push_back({camera, footage, {world_.time(), audit::endOfTime}});
        protectedRanges_.push_back(range);
    }
}

void Owner::releaseProtection() {
    LocalStation* station = computer_.station();
    std::vector<audit::Archive::Protection>& all = world_.archive.protections;
    const auto held = std::ranges::find(all, audit::endOfTime, [](const auto& one) { return one.during.to; });
    if (!station || held == all.end())
        return;
    held->during.to = world_.time();
    ProtectedRange range = protectedRanges_.at(held - all.begin());
    range.camera = station->settings().nameOf(audit::cameraNames.at(held->camera));
    static_cast<void>(await(station->setProtected(range, false)));
}

void Owner::exportLast(int camera, Time length) {
    LocalStation* station = computer_.station();
    const Period wanted{std::max(world_.time() - length, 0ms), world_.time()};
    if (!station || !world_.truth(Fact::ClockOffset).isSteady({wanted.from - 1min, wanted.to}) ||
        !world_.holds(Fact::Added, camera))
        return;
    const audit::Frames before = world_.archive.disk.frames();
    const Result<Exported> exported =
        await(station->exportRange({station->settings().nameOf(audit::cameraNames.at(camera)),
                                    {world_.truth.clockAt(wanted.from), world_.truth.clockAt(wanted.to)},
                                    world_.home() + "/export.mkv",
                                    true},
                                   makeProgress()));
    const audit::Frames got =
        exported.ok() ? audit::framesIn(audit::contentOf(exported.value().path.toStdString())) : audit::Frames();
    std::filesystem::remove((world_.home() + "/export.mkv").toStdString());
    const Period since{wanted.from - 1min, world_.time()};
    if (!isDiskWell(since.length()) || !world_.truth(Fact::Watching).always({wanted.to - 10s, since.to}) ||
        world_.truth(Fact::FileTaken).ever(audit::upTo(since.to)))
        return;
    const audit::Frames after = world_.archive.disk.frames();
    for (const audit::Frame& frame : before) {
        const bool isOwed = frame.camera == camera && frame.captured > wanted.from + 2s &&
                            frame.captured < wanted.to - 3s && after.contains(frame) &&
                            world_.truth.hasOneReading(frame.captured);
        if (isOwed &&
            !audit::hasFrame(got, camera, audit::around(frame.captured, 1s + world_.truth.longestPause(camera))))
            world_.verdict.fail("an export has all that the disk holds",
                                audit::describe(frame) + " is missing at " + inSeconds(since.to) +
                                    (exported.ok() ? "" : ": " + explain(exported.error()).toStdString()));
        if (isOwed)
            world_.verdict.reach("an export is checked");
    }
}

void Owner::removeDamagedFiles() {
    for (const char* name : {"/protected.json", "/retention.json"}) {
        const std::string path = (world_.dataFolder() + name).toStdString();
        if (audit::contentOf(path).starts_with(damage))
            std::filesystem::remove(path);
    }
    world_.set(Fact::StateDamaged, 0, 0);
}

audit::Ledger Owner::readLedger(const QString& dataFolder) const {
    const audit::Timeline& offsets = world_.truth(Fact::ClockOffset);
    const Period all = audit::upTo(world_.time());
    const WallTime from = audit::Truth::beginning + offsets.least(all) - toMilliseconds(1h);
    const WallTime to = audit::Truth::beginning + offsets.most(all) + (all.to + 1h).count();
    audit::Ledger ledger;
    LedgerReader reader(dataFolder);
    for (int camera = 0; camera < audit::cameraCount; ++camera) {
        for (const CoverageSpan& span : reader.coverage(audit::cameraNames.at(camera), from, to))
            ledger.cameras.at(camera).push_back(
                {span.from, span.to, nameOf(span.state), span.reason.toStdString(), span.where.toStdString()});
    }
    return ledger;
}

audit::RestoredStation Owner::restoreInto(const QString& dataFolder, int server) try {
    const QScopedValueRollback reading(world_.servers.isBeingRead, true);
    const RestoreRequest request{.url = Servers::urlOf(server, world_.truth(Fact::Address, server).at(world_.time())) +
                                        stationName,
                                 .passphrase = world_.holds(Fact::Passphrase) ? passphrase : ""};
    Store store(dataFolder);
    audit::RestoredStation restored;
    for (const QString& id : restoreStation(store, request, makeProgress(), {}).settings.cameraIds())
        restored.cameras.insert(cameraWithId(id));
    for (const ProtectedRange& one : protection::read(dataFolder))
        restored.protectedRanges.push_back({cameraWithId(one.camera), one.range.from, one.range.to});
    for (const QVariantList& row : store.index.query("SELECT path FROM copies WHERE state != " SQL_MISSING))
        restored.copies.insert(row[0].toString().section('/', -1).toStdString());
    restored.ledger = readLedger(dataFolder);
    return restored;
} catch (const Fault& fault) {
    return {.error = fault.what()};
}

audit::RestoredStation Owner::restoreOnSpare(int server) {
    QDir(world_.spareFolder()).removeRecursively();
    return restoreInto(world_.spareFolder(), server);
}

void Owner::checkAuditTrail(Time end) const {
    std::vector<audit::TrailLine> trail;
    for (const AuditEntry& entry : LedgerReader(world_.dataFolder()).auditPage({}, std::nullopt))
        trail.push_back({entry.time, entry.action.toStdString()});
    audit::checkTrail(trail, deeds_, world_.truth, end, world_.verdict);
}

void Owner::tryRestore(int server) {
    if (const std::optional<Time> asOf = audit::backedUpTo(world_.truth, server, world_.time()))
        audit::checkRestore(restoreOnSpare(server), world_.truth, world_.archive, server, *asOf, world_.time(),
                            world_.verdict);
}

void Owner::replaceComputer(int server) {
    const std::optional<Time> asOf = audit::backedUpTo(world_.truth, server, world_.time());
    computer_.crash(Fact::Killed);
    if (!asOf || !world_.holds(Fact::UplinkAdded, server))
        return;
    for (const auto& [path, frames] : std::map(world_.archive.disk.clips()))
        world_.archive.noteTaken(path, audit::Archive::Cause::LeftBehind);
    QDir(world_.home()).removeRecursively();
    unsavedSince_.reset();
    world_.set(Fact::StateDamaged, 0, 0);
    audit::checkRestore(restoreInto(world_.dataFolder(), server), world_.truth, world_.archive, server, *asOf,
                        world_.time(), world_.verdict);
    world_.note(Fact::Replaced);
    world_.verdict.reach("a station is restored on another computer");
    for (audit::Archive::Protection& one : world_.archive.protections) {
        if (one.during.from > *asOf)
            one.during.to = std::min(one.during.to, world_.time());
    }
}

} // namespace watchpost::simulated
