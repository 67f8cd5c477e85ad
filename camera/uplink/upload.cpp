#include "camera/uplink/upload.h"

#include "core/finally.h"
#include "core/sleep.h"

namespace watchpost {

Async<> Upload::run(StoredFile file, QString localPath) {
    delivery_ = {std::move(file), std::move(localPath), std::bind_front(&Upload::noteProgress, this),
                 pacing_.livePartsUnderWay};
    co_await upload_.run(tryUntilSent());
}

Async<> Upload::tryUntilSent() {
    moveDeadlines();
    while (true) {
        const Result<> ending = co_await attempt(tryOnce());
        if (ending.ok()) {
            pacing_.backoff.reset();
            noteProblem({});
            co_return;
        }
        const auto refusal = ending.errorAs<Refusal>();
        if (refusal && refusal->permanent && (refusal->step() == Fault::Step::Disk || ending.errorAs<Superseded>()))
            ending.value(); // Such a refusal says nothing of the server.
        // Uploads that fail together back off as one.
        if (now() >= pacing_.notBefore)
            pacing_.notBefore = now() + pacing_.backoff.next();
        pacing_.notBefore = std::max(pacing_.notBefore, now() + (refusal ? refusal->retryAfter : 0s));
        pacing_.refused = refusal && refusal->permanent;
        noteProblem(ending.errorAs<TimeoutError>()
                        ? "no progress for " + formatDuration(limits_[Limit::Attempt]) + " (attempt deadline)"
                        : explain(ending.error()));
        if (refusal && refusal->permanent)
            ending.value();
        co_await sleepUntil(pacing_.notBefore, "the next attempt");
    }
}

Async<> Upload::tryOnce() {
    attemptBytes_ = 0;
    lastProgress_ = now();
    attempt_.emplace(infoOf(Limit::Attempt).scope, limits_[Limit::Attempt]);
    version_ = co_await attempt_->run(target_.send(delivery_));
}

void Upload::setLimits(const Limits& limits) {
    limits_ = limits;
    moveDeadlines();
}

void Upload::noteProblem(const QString& problem) {
    if (pacing_.problem != problem) {
        pacing_.problem = problem;
        pacing_.onProblemChanged();
    }
}

void Upload::noteProgress(qint64 bytes) {
    if (bytes < 0) { // A slow disk is no reason to give up on the server.
        lastProgress_ = now();
        moveDeadlines();
        return;
    }
    const bool advanced = bytes > attemptBytes_;
    attemptBytes_ = bytes;
    if (!advanced)
        return;
    lastProgress_ = now();
    // Sending the same bytes again buys no time, or a server that reads and never answers would hold us for ever.
    if (bytes > furthestBytes_) {
        furthestBytes_ = bytes;
        if (bytes < delivery_.file.bytes)
            lastNewGround_ = now();
    }
    moveDeadlines();
}

void Upload::moveDeadlines() {
    if (attempt_ && attempt_->active())
        attempt_->reschedule(lastProgress_ + limits_[Limit::Attempt]);
    if (upload_.active()) {
        const TimePoint bySize =
            upload_.enteredAt() + limits_[Limit::Upload] + 1000ms * delivery_.file.bytes / bytesPerSecond;
        upload_.reschedule(std::max(bySize, lastNewGround_.value_or(upload_.enteredAt()) + limits_[Limit::Upload]));
    }
}

} // namespace watchpost
