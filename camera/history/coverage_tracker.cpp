#include "camera/history/coverage_tracker.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsavedStates = 50'000;
constexpr qint64 smallestJump = 1000;
/// With a save every two seconds, a power cut loses four seconds at most.
constexpr Duration syncLedgerAfter = 3s;

} // namespace

CoverageTracker::CoverageTracker(Archive& archive, EventBus& events, const CancellationLog& log)
    : archive_(archive), events_(events), log_(log), run_{.from = wallTimeNow(), .trouble = OutageKind::UncleanStop},
      startToTellOf_(run_.from) {
    run_.to = run_.from;
    events.on<event::ConditionChanged>(this, std::bind_front(&CoverageTracker::change, this));
    events.on<event::Found>(this, [this](const event::Found& found) {
        updateFromClock();
        for (const Finding& finding : found.findings) {
            // The start follows from the length, so that no finding covers a sleep of the computer.
            const WallTime end = wallTimeOf(finding.during.to);
            for (WallTime from = end - toMilliseconds(finding.during.length()); from < end;
                 from += StoredFinding::longest)
                note(found.camera.id,
                     {finding.kind, {from, std::min(end, from + StoredFinding::longest)}, finding.reason});
        }
    });
}

void CoverageTracker::note(const QString& camera, StoredFinding finding) {
    constexpr qint64 roundingMs = 20;
    StoredFinding& latest = latestFindings_[{camera, finding.kind}];
    const bool follows =
        finding.during.from >= latest.during.from && finding.during.from <= latest.during.to + roundingMs;
    if (follows && finding.reason == latest.reason && finding.during.to - latest.during.from <= StoredFinding::longest)
        latest.during.to = std::max(latest.during.to, finding.during.to);
    else
        latest = std::move(finding);
    if (unsavedFindings_.size() < mostUnsavedStates)
        unsavedFindings_[{camera, latest.kind, latest.during.from}] = latest;
}

WallTime CoverageTracker::updateFromClock() {
    const WallTime present = wallTimeNow();
    const WallTime expected = run_.to + toMilliseconds(now() - std::exchange(runCheckedAt_, now()));
    if (std::abs(present - expected) >= smallestJump) {
        if (endedRuns_.size() < mostUnsavedStates)
            endedRuns_.push_back({.from = run_.from, .to = expected, .trouble = OutageKind::Sleep});
        run_.from = present;
        for (auto& [camera, span] : open_) {
            close(camera, span, expected);
            span.from = present;
        }
    }
    return run_.to = present;
}

void CoverageTracker::close(const QString& camera, CoverageSpan span, WallTime end) {
    span.to = std::max(end, span.from);
    if (ended_.size() < mostUnsavedStates)
        ended_.push_back({camera, std::move(span)});
}

void CoverageTracker::change(const event::ConditionChanged& change) {
    const WallTime present = updateFromClock();
    CoverageSpan next = change.condition;
    next.logEntry = log_.entryOf(change.cancellation);
    // A camera that is there from the start of the run gets no time in which it was off.
    next.from = present - run_.from < smallestJump ? run_.from : present;
    if (const auto before = open_.find(change.camera.id); before != open_.end()) {
        CoverageSpan& span = before->second;
        next.from = std::clamp(present - toMilliseconds(now() - change.since), std::min(span.from, present), present);
        close(change.camera.id, span, next.from);
    }
    open_[change.camera.id] = std::move(next);
}

void CoverageTracker::follow(const Settings& settings) {
    const WallTime present = updateFromClock();
    std::erase_if(open_, [&](const auto& entry) {
        const bool gone = !settings.cameraWithId(entry.first);
        if (gone)
            close(entry.first, entry.second, present);
        return gone;
    });
}

Async<> CoverageTracker::tellOfLastRun() {
    const WallTime start = *startToTellOf_;
    const auto last = co_await archive_.use([start](Store& store) { return ledger::runBefore(store.index, start); });
    startToTellOf_.reset();
    if (last && last->trouble == OutageKind::UncleanStop)
        events_.publish(event::StationInterrupted{Milliseconds(std::max<qint64>(start - last->to, 0))});
}

Async<> CoverageTracker::beginAsRestored() {
    const Semaphore::Permit permit = co_await saving_.acquire();
    co_await archive_.use(&ledger::forgetRunsBeforeRestore);
    run_.from = updateFromClock();
    endedRuns_.clear();
}

Async<> CoverageTracker::save() {
    const Semaphore::Permit permit = co_await saving_.acquire();
    if (startToTellOf_)
        co_await tellOfLastRun();
    const WallTime present = updateFromClock();
    const std::ptrdiff_t runsEnded = std::ssize(endedRuns_);
    const std::ptrdiff_t statesEnded = std::ssize(ended_);
    CoverageSpans runs = endedRuns_;
    runs.push_back(run_);
    std::vector<ledger::CameraState> states = ended_;
    for (const auto& [camera, span] : open_)
        states.emplace_back(ledger::CameraState{camera, span}).span.to = present;
    const bool isSyncDue = now() - syncLedgerAfter > syncedAt_ || runsEnded > 0;
    const bool sync = isSyncDue && run_.trouble != OutageKind::Shutdown;
    syncedAt_ = sync ? now() : syncedAt_;
    auto saving = std::exchange(unsavedFindings_, {});
    auto keepUnsaved = qScopeGuard([&] { unsavedFindings_.merge(saving); });
    std::vector<ledger::CameraFinding> findings;
    findings.reserve(saving.size());
    for (const auto& [key, finding] : saving)
        findings.push_back({std::get<QString>(key), finding});
    co_await archive_.use([runs, states, findings, sync](Store& store) {
        ledger::save(store, runs, states, findings);
        if (sync)
            ledger::sync(store);
    });
    keepUnsaved.dismiss();
    endedRuns_.erase(endedRuns_.begin(), endedRuns_.begin() + runsEnded);
    ended_.erase(ended_.begin(), ended_.begin() + statesEnded);
}

} // namespace watchpost
