#include "core/timeout.h"

#include "core/runtime.h"

namespace watchpost {

void Budget::set(Duration limit) {
    if (std::exchange(limit_, limit) == limit)
        return;
    for (Timeout& scope : scopes_) {
        scope.limit_ = limit;
        if (scope.active())
            scope.reschedule(later(scope.enteredAt_, limit));
    }
}

Timeout::Timeout(Budget& budget) : name_(budget.name()), limit_(budget.limit()) { budget.scopes_.pushBack(*this); }

void Timeout::fire() {
    if (hasProgressed_ && limit_ && hasProgressed_())
        reschedule(later(now(), *limit_));
    else
        expireNow(Cause::Deadline);
}

Timeout::~Timeout() {
    if (task_ && task_->scope_ == this) // The runtime is freeing a suspended task.
        pop();
}

std::optional<Duration> Timeout::budget() const {
    return deadline_ ? std::optional(*deadline_ - enteredAt_) : std::nullopt;
}

std::optional<Duration> Timeout::timeLeft() const {
    return deadline_ ? std::optional(*deadline_ - now()) : std::nullopt;
}

void Timeout::enter() {
    if (state_ != State::New)
        throw Misuse("A Timeout runs one body. Make a new one for each, or share a Budget.");
    task_ = &currentTask();
    Runtime& runtime = task_->runtime();
    state_ = State::Active;
    id_ = runtime.nextId();
    enteredAt_ = runtime.now();
    requestsAtEntry_ = task_->deliveredRequests();
    outer_ = std::exchange(task_->scope_, this);
    if (limit_)
        deadline_ = later(enteredAt_, *limit_);
    if (deadline_)
        runtime.arm(*this, *deadline_);
    runtime.notify(&Observer::scopeEntered, *this);
}

void Timeout::reschedule(std::optional<TimePoint> deadline) {
    if (state_ == State::New) {
        limit_.reset();
    } else if (active()) {
        task_->runtime().arm(*this, deadline.value_or(TimePoint::max()));
    } else {
        throw Misuse("The scope \"" + name_ + "\" has expired or ended. Check active() before reschedule().");
    }
    deadline_ = deadline;
}

void Timeout::expireNow(Cause cause) {
    if (!active())
        return;
    disarm();
    state_ = State::Expiring;
    request_ = task_->cancel({cause, name_}, budget());
}

void Timeout::pop() {
    disarm();
    state_ = State::Left;
    task_->scope_ = outer_;
    task_ = nullptr;
}

void Timeout::leave(const std::exception_ptr& error) {
    TaskNode& task = *task_;
    succeeded_ = !error && !request_;
    Outcome outcome = Outcome::Pending;
    if (request_) {
        if (!isCancellation(error))
            outcome = error ? Outcome::Failed : Outcome::Swallowed;
        else
            outcome = task.cancellations().size() - 1 > requestsAtEntry_ ? Outcome::PassedUp : Outcome::TimedOut;
        task.settle(request_, outcome);
    }
    task.runtime().notify(&Observer::scopeLeft, *this);
    pop();
    if (outcome == Outcome::TimedOut)
        throw TimeoutError(name_, std::min(request_->requestedAt - enteredAt_, budget().value_or(Duration::max())),
                           request_->reason.cause, request_->id);
    if (outcome == Outcome::PassedUp)
        throw Cancelled(task.cancellations().back());
}

} // namespace watchpost
