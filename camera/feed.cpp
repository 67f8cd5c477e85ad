#include "camera/feed.h"

#include "camera/fault.h"
#include "camera/video/stream.h"
#include "core/finally.h"
#include "core/sleep.h"

namespace watchpost {
namespace {

/// A connection that ends sooner is flapping, and the back-off keeps growing.
constexpr Duration steadyAfter = 5s;

} // namespace

using State = FeedStatus::State;

Async<> Feed::run(CameraSettings camera, QString url) {
    backoff_.reset();
    co_await finally(reconnectForever(camera, url), markStopped());
}

Async<> Feed::reconnectForever(const CameraSettings& camera, const QString& url) {
    while (true) {
        enter(State::Connecting);
        const Result<> ending = co_await attempt(connection(camera, url));
        if (!ending.ok())
            lose(ending, nullptr);
        co_await sleepUntil(status_.nextTry, "the next try");
    }
}

Async<> Feed::connection(const CameraSettings& camera, const QString& url) {
    Stream stream(SourceRequest::of(camera, url), outlet_);
    co_await finally(watchUntilLost(stream), stream.close(budgets_.cleanup));
}

/// The loss is told before closing, which may take as long as the cleanup budget.
Async<> Feed::watchUntilLost(Stream& stream) { lose(co_await attempt(watch(stream)), &stream); }

Async<> Feed::watch(Stream& stream) {
    co_await budgets_.startUp(stream);
    liveSince_ = now();
    status_.reason.clear();
    enter(State::Live);
    while (true) {
        onFrame();
        co_await budgets_.grab(stream);
    }
}

Async<> Feed::markStopped() {
    status_.reason.clear();
    enter(State::Stopped);
    co_return;
}

void Feed::lose(const Result<>& ending, const Stream* stream) {
    if (live() && now() - liveSince_ > steadyAfter)
        backoff_.reset();
    const auto fault = ending.errorAs<Fault>();
    const bool rejected = fault && fault->step() == Fault::Step::Login;
    status_.nextTry = now() + (rejected ? delayAfterRejectedLogin : backoff_.next());
    status_.reason = FeedBudgets::reasonFor(ending, stream);
    enter(State::Lost);
}

void Feed::enter(State state) {
    status_.state = state;
    onStatus();
}

} // namespace watchpost
