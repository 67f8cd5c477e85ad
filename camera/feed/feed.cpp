#include "camera/feed/feed.h"

#include "camera/base/fault.h"
#include "camera/source/source.h"
#include "camera/video/stream.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/race.h"
#include "core/sleep.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

/// A connection that ends sooner is flapping, and the back-off keeps growing.
constexpr Duration steadyAfter = 2s;

constexpr Duration timeForBacklog = 150ms;
constexpr Duration timeToFreeASlot = 250ms;

bool isStall(const Result<>& ending) {
    const auto expired = ending.errorAs<TimeoutError>();
    return expired && expired->cause() == Cause::Deadline;
}

bool isRefusal(const Result<>& ending) { return ending.errorAs<Fault>() && !ending.errorAs<Unreachable>(); }

} // namespace

using State = FeedStatus::State;

Feed::Feed(std::shared_ptr<Outlet> outlet, std::shared_ptr<LoginRetries> logins)
    : outlet_(std::move(outlet)), logins_(std::move(logins)) {}

Feed::~Feed() = default;

Async<> Feed::run(CameraSettings camera, QString url) {
    camera_ = std::move(camera);
    url_ = std::move(url);
    hasBeenLive_ = false;
    backoff_.reset();
    status_.nextTry = status_.lastFrame = now();
    co_await finally(reconnectForever(), stop());
}

Async<> Feed::reconnectForever() {
    while (true) {
        if (current_)
            co_await recoverFromStall();
        if (!live()) {
            co_await dial();
            current_ = std::move(candidate_);
            goLive();
        }
        const Result<> ending = co_await attempt(watch());
        lose(ending, current_.get()); // Report the loss before closing, which may take the whole cleanup budget.
        if (!isStall(ending) || Address::ofCamera(url_).host.isEmpty())
            co_await close(current_);
    }
}

Async<> Feed::watch() {
    while (true) {
        co_await budgets_.grab(*current_);
        status_.lastFrame = now();
        status_.newestCaptured = outlet_->latest.captured;
        emit frameArrived();
    }
}

Async<> Feed::dial(Task<> stalled) {
    // Beside a stalled connection the first try comes early, so that a refusal costs no time.
    for (TimePoint due = status_.nextTry - (stalled.done() ? 0s : firstDelay);; due = status_.nextTry) {
        co_await awaitNextTry(due);
        if (live()) // The old connection has just won, and the race is about to cancel this branch.
            co_return;
        enter(State::Connecting);
        const bool second = !stalled.done();
        const TimePoint dialledAt = now();
        const Result<> ending = co_await attempt([this]() -> Async<> {
            candidate_ = std::make_unique<Stream>(sourceOf(camera_, url_), outlet_,
                                                  current_ ? Stream::Duty::Standby : Stream::Duty::Active,
                                                  budgets_.learntRhythm());
            co_await budgets_.startUp(*candidate_);
        });
        slots_.noteCall({.dialled = dialledAt,
                         .answered = budgets_.answeredAt(),
                         .isBesideOld = second,
                         .isRefused = isRefusal(ending)});
        if (ending.ok())
            logins_->noteAccepted(now());
        if (ending.ok() || live())
            co_return;
        if (second && isRefusal(ending)) {
            co_await freeTheSlot(stalled, isRejectedLogin(ending));
        } else {
            lose(ending, candidate_.get());
            co_await closeCandidate();
        }
    }
}

/// The camera has refused a second connection, so it may serve only one client at a time.
Async<> Feed::freeTheSlot(Task<> stalled, bool rejectedLogin) {
    enter(State::Lost);
    co_await closeCandidate();
    // A network that has just come back brings the refusal and the old connection's backlog together.
    co_await sleep(timeForBacklog, "the old connection");
    if (!live() && current_ && !current_->catchingUp())
        stalled.cancel({Cause::Failure, secondConnection});
    const Duration wait = rejectedLogin ? logins_->waitAfterRejection() : timeToFreeASlot;
    status_.nextTry = std::max<TimePoint>(status_.nextTry, now() + wait);
}

/// A rejected stream need wait no longer once the camera's other stream has been let in.
Async<> Feed::awaitNextTry(TimePoint due) {
    const bool followsOther = hasBeenLive_ && status_.trouble == OutageKind::Login;
    do
        co_await sleepUntil(followsOther ? std::min<TimePoint>(due, now() + 500ms) : due, "the next try");
    while (now() < due && logins_->acceptedAt() <= status_.lostAt);
}

/// Each branch goes live by itself, so that the picture does not wait for the loser's cleanup.
Async<> Feed::recoverFromStall() {
    Timeout scope(stallRace);
    const auto branches = [this] {
        const Task<> old = spawn("old connection", resume());
        return race(stallRace, std::vector{old, spawn("new connection", redial(old))});
    };
    // The user may cancel the race from the panel.
    static_cast<void>(co_await attempt([&]() -> Async<> { co_await scope.run(branches); }));
    if (!live())
        co_await close(current_);
    if (current_ && candidate_) {
        const Task<> earlier = draining_;
        earlier.cancel({Cause::User, stallRace});
        draining_ = spawn("old connection", drain(std::move(current_), earlier));
    }
    if (!current_)
        current_ = std::move(candidate_);
}

/// The network is back, but TCP may wait as long again before it resends what the old connection holds.
Async<> Feed::drain(std::unique_ptr<Stream> old, Task<> earlier) {
    co_await finally(
        [&]() -> Async<> {
            if (!earlier.done())
                co_await gatherResults(std::vector{earlier});
            static_cast<void>(co_await attempt(waitFor(budgets_[Limit::Resume], old->drained())));
        },
        close(old));
}

Async<> Feed::resume() {
    bool won = false;
    co_await finally(
        [&]() -> Async<> {
            co_await budgets_.resume(*current_, slots_.servesOneClient());
            co_await claimWin();
            won = true;
            if (status_.trouble != OutageKind::BadVideo)
                emit resumed(now() - status_.lastFrame);
            goLive();
        },
        [&]() -> Async<> {
            if (won || live())
                co_return;
            // Record from the new connection at once: the old connection is closing, and the new connection may fail
            // before it wins.
            if (candidate_)
                candidate_->takeOverFrom(current_.get());
            co_await close(current_);
            slots_.noteOldClosed(now());
        });
}

Async<> Feed::redial(Task<> stalled) {
    bool won = false;
    co_await finally(
        [&]() -> Async<> {
            if (slots_.servesOneClient()) // The camera would leave a second caller unanswered.
                co_await gatherResults(std::vector{stalled});
            co_await dial(stalled);
            // The old connection's backlog is nowhere else to be had, and may come a moment after the new connection's
            // video.
            if (!live() && !stalled.done())
                co_await sleep(timeForBacklog, "the old connection");
            while (!live() && !stalled.done() && current_ && current_->catchingUp())
                co_await sleep(50ms, "the old connection to catch up");
            co_await claimWin();
            won = true;
            candidate_->takeOverFrom(current_.get());
            goLive();
        },
        [&]() -> Async<> {
            if (!won)
                co_await closeCandidate();
        });
}

/// Both branches may get this far in one tick. The second branch waits to be cancelled.
Async<> Feed::claimWin() const {
    if (live())
        co_await sleepForever("the other connection to close");
}

void Feed::goLive() {
    hasBeenLive_ = true;
    slots_.noteLive();
    status_.liveSince = status_.lastFrame = now();
    status_.newestCaptured = outlet_->latest.captured;
    status_.reason.clear();
    enter(State::Live);
    emit frameArrived();
}

Async<> Feed::close(std::unique_ptr<Stream>& stream) {
    if (const std::unique_ptr<Stream> closing = std::move(stream)) {
        const TimePoint start = now();
        co_await closing->close(budgets_[Limit::Cleanup]);
        emit closed(closing->lostBy, now() - start);
    }
}

Async<> Feed::closeCandidate() {
    if (candidate_ && current_ && !live())
        candidate_->leavePacketsTo(*current_);
    co_await close(candidate_);
}

Async<> Feed::stop() {
    const auto tellOfEnd = qScopeGuard([this] {
        current_.reset();
        candidate_.reset();
        status_.reason.clear();
        enter(State::Stopped);
    });
    draining_.cancel({Cause::User, "no longer needed"});
    co_await close(current_);
    co_await close(candidate_);
    if (!draining_.done())
        co_await gatherResults(std::vector{draining_});
}

void Feed::lose(const Result<>& ending, Stream* stream) {
    if (live() && now() - status_.liveSince > steadyAfter)
        backoff_.reset();
    const bool rejected = isRejectedLogin(ending);
    const auto expired = ending.errorAs<TimeoutError>();
    status_.cancellation = expired ? expired->requestId() : 0;
    if (stream)
        stream->lostBy = status_.cancellation;
    status_.lostAt = now();
    status_.nextTry = now() + (rejected ? logins_->waitAfterRejection() : backoff_.next());
    status_.reason = FeedBudgets::reasonFor(ending, stream);
    if (rejected && status_.nextTry < now() + LoginRetries::longWait / 2)
        status_.reason = "the camera may be busy, since this login has worked: " + status_.reason.section(':', 0, 0);
    status_.trouble = FeedBudgets::troubleOf(ending, stream);
    enter(State::Lost);
}

void Feed::enter(State state) {
    status_.state = state;
    emit statusChanged();
}

} // namespace watchpost
