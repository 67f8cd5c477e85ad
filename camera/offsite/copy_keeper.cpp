#include "camera/offsite/copy_keeper.h"

#include "camera/offsite/backup_worker.h"
#include "camera/offsite/copy_questions.h"
#include "camera/storage/ledger.h"
#include "camera/storage/outbox.h"
#include "core/sleep.h"

namespace watchpost {
namespace {

constexpr Duration lookForChoresEvery = 5s;
constexpr Duration betweenChores = 50ms;
constexpr Duration sampleEvery = 2min;
constexpr Duration pauseAfterServerTrouble = 1min;
/// The uploads and the backup tell sooner of a server that is down.
constexpr Duration choreFailureIsToldAfter = 1h;
/// The knowledge of what another station protects must be this fresh before a file is deleted.
constexpr Duration namesakesFreshFor = 3s;

/// Some servers show a new file only after a while. A live uplink cannot wait for that, since its parts must go.
Milliseconds timeToSettle(const UplinkSettings& uplink) { return uplink.live ? 1s : 2min; }

CopyFacts factsOf(Store& store, const Copy& copy, Term term) {
    // A damaged protected.json throws here, and so keeps every file.
    std::vector<ProtectedRange> ranges = protection::read(store.folder());
    std::ranges::copy(protection::remembered(store), std::back_inserter(ranges));
    return {.details = copies::detailsOf(store, copy),
            .isLivePart = copy.file.kind == FileKind::LivePart,
            .isProtected = protection::Cover(ranges).holds(copy.file),
            .isPastTerm = store.archiveTime() - copy.file.made > term};
}

void noteAnswer(Store& store, const Copy& copy, const Remedy& remedy) {
    using enum Remedy::Kind;
    if (remedy.kind == Confirm)
        copies::notePresent(store, copy);
    else if (remedy.kind == Forget)
        copies::forget(store, copy);
    else if (remedy.kind == Unconfirm && copy.state == Copy::State::Unchecked)
        copies::setState(store, copy, Copy::State::Unconfirmed);
    if (remedy.kind != AskAgain && remedy.kind != SendAgain)
        return;
    copies::noteAbsent(store, copy, remedy.askAgainIn, remedy.isExpected);
    if (copy.state != Copy::State::Missing)
        copies::doubtNeighbours(store, copy);
    if (remedy.kind == SendAgain)
        outbox::sendAgain(store, copy.uplink, copy.file.path);
}

/// A server whose disk is not mounted has no file to delete, and has them all again later. A copy is therefore
/// forgotten only on evidence, and is otherwise asked about again.
void noteRemoval(Store& store, const Copy& copy, bool wasThere, RemoteFolder& server) {
    if (wasThere || showsOtherFiles(copy, store, server))
        copies::forget(store, copy);
    else
        copies::noteAbsent(store, copy, 1min, true);
}

void removePart(Store& store, const Copy& part, RemoteFolder& server) try {
    const QStringList versions = copies::detailsOf(store, part).versions;
    noteRemoval(store, part, server.remove(part.remotePath(), versions, RemoteFolder::IfLocked::Hide), server);
} catch (const Refusal& refusal) {
    if (!refusal.permanent) // A cautious server lets nothing be deleted.
        throw;
    copies::forget(store, part);
}

} // namespace

void CopyKeeper::wake() {
    isAwake_ = true;
    woken_.notifyAll();
}

void CopyKeeper::noteProtectionChanged() {
    nextProtected_ = {};
    wake();
}

Async<> CopyKeeper::run() {
    // The term may be longer now, or the server more willing.
    const auto reconsider = [id = setup_.uplink.id()](Store& store) { copies::reconsiderExpired(store, id); };
    while (!(co_await attempt(setup_.archive.useAtLength(reconsider))).ok())
        co_await sleep(pauseAfterServerTrouble, "the disk");
    nextSample_ = now() + sampleEvery;
    while (true) {
        isAwake_ = false;
        const bool hadWork = co_await doChores();
        co_await sleep(hadWork ? betweenChores : 1s, "its next check");
        if (!hadWork && !isAwake_)
            co_await woken_.waitUntil(now() + lookForChoresEvery - 1s, "its next check");
    }
}

/// A chore that fails rests, and holds up no other chore.
Async<bool> CopyKeeper::doChores() {
    bool hadWork = false;
    for (Chore& chore : chores_) {
        if (now() < chore.restsUntil)
            continue;
        const Result<bool> done = co_await attempt((this->*chore.work)());
        if (done.ok()) {
            hadWork |= done.value();
            chore.failsSince.reset();
        } else {
            chore.restsUntil = now() + pauseAfterServerTrouble;
            chore.failsSince = chore.failsSince.value_or(now());
            chore.failure = explainRequest(done.error());
        }
    }
    static_cast<void>(co_await attempt(reviewProblem())); // Only the disk fails here, and it has its own alarm.
    co_return hadWork;
}

Async<bool> CopyKeeper::lookForFormerUplink() {
    if (now() < nextFormer_)
        co_return false;
    const std::shared_ptr<Store> store = setup_.archive.store();
    for (const QString& formerId : co_await setup_.archive.use(&uplinkRows::formerIds)) {
        if (!co_await calls_.run(
                [store, formerId](RemoteFolder& server) { return hasFilesOf(formerId, *store, server); }))
            continue;
        co_await setup_.archive.useAtLength([formerId, id = setup_.uplink.id()](Store& own) {
            copies::forgetVersions(own, formerId);
            uplinkRows::takeOver(own, formerId, id);
        });
        setup_.onQueued();
        if (setup_.backup)
            setup_.backup->rehearseSoon();
    }
    // The owner may still be moving the files to the new server.
    nextFormer_ = now() + std::clamp<Duration>(now() - startedAt_, 1min, 24h);
    co_return false;
}

Async<bool> CopyKeeper::askAboutNext() {
    const bool samples = now() >= nextSample_;
    const std::optional<Copy> next =
        co_await setup_.archive.use([id = setup_.uplink.id(), settling = timeToSettle(setup_.uplink), samples,
                                     oldest = samplesOldest_](Store& store) {
            if (!samples)
                return copies::nextToAskAbout(store, id, settling);
            const std::vector<Copy> random = copies::sample(store, id, 1);
            return oldest || random.empty() ? copies::oldest(store, id) : std::optional(random.front());
        });
    if (samples) {
        nextSample_ = now() + sampleEvery;
        samplesOldest_ = !samplesOldest_;
    }
    if (next)
        co_await askAbout(*next);
    co_return next.has_value();
}

/// A copy that the server fails on again and again must not hold up the others for ever.
Async<Seen> CopyKeeper::lookPatientlyFor(Copy copy) {
    constexpr int mostFailures = 3;
    const Result<Seen> seen = co_await attempt(calls_.run(
        [copy, store = setup_.archive.store()](RemoteFolder& server) { return lookFor(copy, *store, server); }));
    constexpr std::size_t mostRemembered = 100;
    if (failuresByCopy_.size() >= mostRemembered)
        failuresByCopy_.clear();
    failuresByCopy_[copy.file.id] += 1;
    if (!seen.ok() && (!seen.errorAs<Refusal>() || failuresByCopy_[copy.file.id] < mostFailures))
        std::rethrow_exception(seen.error());
    const Seen answer = seen.ok() ? seen.value() : Seen::Untold;
    // A server that has shown files until now may only be refusing the login for a while.
    const bool hasShownFiles = showsFiles_.value_or(setup_.backup && setup_.backup->hasReadBack());
    if (answer == Seen::Untold && hasShownFiles && failuresByCopy_[copy.file.id] < mostFailures)
        throw Fault(Fault::Step::Login, "the server no longer says which files it has");
    if (answer != Seen::Untold && showsFiles_ != true)
        co_await setup_.archive.use([id = setup_.uplink.id()](Store& store) { copies::doubtUnconfirmed(store, id); });
    showsFiles_ = answer != Seen::Untold;
    failuresByCopy_.erase(copy.file.id);
    co_return answer;
}

Async<> CopyKeeper::askAbout(Copy copy) {
    const Seen seen = co_await lookPatientlyFor(copy);
    // Once an hour, a server that loses all that it gets is given another chance.
    const bool keepsFiles = now() - 1h > lostAgainAt_;
    const auto [remedy, wasSentAgain] =
        co_await setup_.archive.use([copy, seen, keepsFiles, term = termOfDays(setup_.uplink.keepDays)](Store& store) {
            CopyFacts facts = factsOf(store, copy, term);
            const bool isSecondTry = facts.details.timesAbsent > 0 && copy.state == Copy::State::Unchecked;
            facts.seen = seen;
            facts.serverKeepsFiles = keepsFiles && !isSecondTry;
            const Remedy found = compare(facts);
            noteAnswer(store, copy, found);
            return std::pair(found, isSecondTry);
        });
    if (wasSentAgain && seen == Seen::Lacking)
        lostAgainAt_ = now();
    else if (copy.state == Copy::State::Unchecked && seen == Seen::Whole)
        lostAgainAt_ = TimePoint::min();
    if (remedy.kind == Remedy::Kind::SendAgain)
        setup_.onQueued();
    if (copy.state == Copy::State::Unchecked)
        partsCheckedFor_ = -1;
    const bool isNewLoss = seen == Seen::Lacking && copy.state != Copy::State::Missing && !remedy.isExpected;
    if (isNewLoss && setup_.backup && now() - 1h > askedForRehearsalAt_) {
        askedForRehearsalAt_ = now();
        setup_.backup->rehearseSoon();
    }
}

/// A live part is deleted only once the server has confirmed the whole clip, and the backup knows of that clip.
Async<bool> CopyKeeper::removeNeedlessParts() {
    const qint64 sentBy = setup_.backup ? setup_.backup->coversUpTo() : ArchiveClock::endOfTime;
    if (partsCheckedFor_ == sentBy)
        co_return false;
    const std::vector<Copy> parts = co_await setup_.archive.use(
        [id = setup_.uplink.id(), sentBy](Store& store) { return copies::needlessParts(store, id, sentBy); });
    // A clip that went unconfirmed while the login was refused must be asked about before its parts go.
    if (!parts.empty() && showsFiles_ != true && co_await lookPatientlyFor(parts.front()) != Seen::Untold)
        co_return true;
    for (const Copy& part : parts)
        co_await calls_.run(
            [store = setup_.archive.store(), part](RemoteFolder& server) { removePart(*store, part, server); });
    if (parts.empty())
        partsCheckedFor_ = sentBy;
    co_return !parts.empty();
}

Async<bool> CopyKeeper::isKeptByAnother(Copy copy) {
    KnownNamesakes& known = namesakes_[copy.folder];
    if (now() - namesakesFreshFor >= known.lookedAt) {
        known.stations =
            co_await calls_.run([stations = known.stations, store = setup_.archive.store(), folder = copy.folder,
                                 keys = setup_.keys, id = setup_.uplink.id()](RemoteFolder& server) mutable {
                PieceReader reader(server, folder, keys);
                stations.look(reader, *store, id);
                return stations;
            });
        known.lookedAt = now();
    }
    co_return known.stations.keep(copy.file);
}

Async<bool> CopyKeeper::removeIfUnwanted(Copy copy) {
    const bool isKept = co_await isKeptByAnother(copy);
    auto work = [store = setup_.archive.store(), copy, isKept](RemoteFolder& server) {
        CopyFacts facts = factsOf(*store, copy, unlimited);
        facts.isExpired = true;
        facts.isKeptByAnother = isKept;
        const Remedy::Kind remedy = compare(facts).kind;
        if (remedy == Remedy::Kind::Keep)
            copies::setState(*store, copy, Copy::State::Checked);
        if (remedy != Remedy::Kind::Delete)
            return false;
        bool wasThere = false;
        try {
            wasThere = server.remove(copy.remotePath(), facts.details.versions);
        } catch (const Refusal& refusal) {
            if (!refusal.permanent || server.ask(copy.remotePath()).presence != Presence::Absent)
                throw;
        }
        noteRemoval(*store, copy, wasThere, server);
        ledger::sync(*store); // After a power cut, the ledger would offer a copy that is gone.
        return true;
    };
    const Result<bool> removed = co_await attempt(calls_.run(std::move(work)));
    if (const auto refusal = removed.errorAs<Refusal>(); refusal && refusal->permanent) {
        refusal_ = refusal_.isEmpty() ? refusal->what() : refusal_;
        nextUndeletable_ = now() + 1h;
        co_await setup_.archive.use([copy](Store& store) { copies::setState(store, copy, Copy::State::Undeletable); });
        co_return false;
    }
    if (removed.value() && setup_.backup)
        setup_.backup->noteNewCopies();
    co_return removed.value();
}

Async<bool> CopyKeeper::removeExpired() {
    constexpr int mostLookedAt = 500;
    constexpr int mostRemoved = 10;
    if (now() >= nextExpired_)
        expiredAfterId_ = 0;
    const std::vector<Copy> expired =
        co_await setup_.archive.use([id = setup_.uplink.id(), after = expiredAfterId_](Store& store) {
            return copies::inState(store, id, Copy::State::Expired, after, mostLookedAt);
        });
    if (expired.empty())
        co_return false;
    for (int tried = 0; const Copy& copy : expired) {
        if (co_await isKeptByAnother(copy)) {
            // The more expired copies another station keeps, the more rarely they are looked at again.
            nextExpired_ = std::max(nextExpired_, now() + 10s) + 10ms;
            expiredAfterId_ = copy.file.id;
            continue;
        }
        co_await removeIfUnwanted(copy);
        ++tried;
        if (tried == mostRemoved)
            break;
    }
    co_return true;
}

/// Tries again a deletion that was refused, since a lock may have run out, or the login may have been given the right.
Async<bool> CopyKeeper::retryUndeletable() {
    if (now() < nextUndeletable_)
        co_return false;
    nextUndeletable_ = now() + 1h;
    const std::vector<Copy> refused = co_await setup_.archive.use(
        [id = setup_.uplink.id()](Store& store) { return copies::inState(store, id, Copy::State::Undeletable, 0, 1); });
    if (refused.empty())
        co_return false;
    // The copy counts as expired again, so that the next copy gets its turn if this copy is now kept.
    co_await setup_.archive.use(
        [copy = refused.front()](Store& store) { copies::setState(store, copy, Copy::State::Expired); });
    nextUndeletable_ = {};
    co_await removeIfUnwanted(refused.front());
    co_return true;
}

/// Queues the files that were never sent: protected footage at once, and the rest only while no new file waits.
Async<bool> CopyKeeper::queueUnsent() {
    const QString id = setup_.uplink.id();
    qint64 queued = 0;
    if (now() >= nextProtected_) {
        nextProtected_ = now() + 1h;
        queued = co_await setup_.archive.useAtLength(
            [id](Store& store) { return uplinkRows::queueUnsentProtected(store, id); });
        if (queued > 0)
            nextProtected_ = std::min<TimePoint>(nextProtected_, now() + 1min);
    }
    if (setup_.isOutboxEmpty() && now() >= nextUnsent_) {
        unsent_ =
            co_await setup_.archive.use([id, term = termOfDays(setup_.uplink.keepDays), search = unsent_](
                                            Store& store) { return uplinkRows::queueUnsent(store, id, term, search); });
        queued += unsent_.queued;
        nextUnsent_ = unsent_.queued > 0 ? now() : now() + lookForChoresEvery;
    }
    if (queued > 0)
        setup_.onQueued();
    co_return queued > 0;
}

Async<> CopyKeeper::reviewProblem() {
    const copies::Shortfall shortfall =
        co_await setup_.archive.use([id = setup_.uplink.id()](Store& store) { return copies::shortfallOf(store, id); });
    QString problem = troubleOf(shortfall, refusal_);
    for (const Chore& chore : chores_) {
        if (problem.isEmpty() && chore.failsSince && now() - *chore.failsSince >= choreFailureIsToldAfter)
            problem = "its files cannot be compared or deleted: " + chore.failure;
    }
    const bool hasStranger =
        std::ranges::any_of(namesakes_, [](const auto& entry) { return entry.second.stations.hasStranger(); });
    if (problem.isEmpty() && now() < nextExpired_ + 1min && hasStranger)
        problem = "another station of this name, with another passphrase, uses this server, so keep_days deletes "
                  "nothing there";
    if (problem_ != problem) {
        problem_ = problem;
        setup_.onProblemChanged();
    }
}

} // namespace watchpost
