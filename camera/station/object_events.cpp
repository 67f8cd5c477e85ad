#include "camera/station/object_events.h"

#include "camera/base/fault.h"
#include "camera/station/motion_events.h"
#include "camera/station/snapshots.h"
#include "core/finally.h"
#include "core/sleep.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

using Priority = ModelPool::Priority;

/// The frames that raised an event came a moment before it.
constexpr Duration leadOfEvent = 1s;
constexpr int looksAtANewEvent = 3;
constexpr Duration retryAfterFailure = 15s;
/// A recheck waits this long for a keyframe, which is decoded anyway, before it asks for a frame.
constexpr Duration waitForKeyframe = 3s;
/// A frame takes the place of the event's snapshot if it scores this much more.
constexpr double muchBetter = 0.1;

} // namespace

void ObjectEvents::notice() {
    if (parts_.outlet.screen.watched())
        tracker_.follow(parts_.outlet.boxes());
    changed_.notifyAll();
}

Async<> ObjectEvents::run() {
    while (true) {
        while (!enabled() || !parts_.motion.moving())
            co_await changed_.wait("motion");
        since_ = now();
        const auto tellOfEnd = qScopeGuard([this] {
            for (const QString& label : std::exchange(tracker_, {}).labels())
                parts_.events.publish(event::ObjectEnded{camera(), label});
            since_.reset();
            fellBack_ = false;
            best_ = {};
            bestScore_ = savedScore_ = 0;
        });
        co_await followEvent();
    }
}

Async<> ObjectEvents::followEvent() {
    TimePoint oldest = now() - leadOfEvent;
    for (int looks = 0; enabled(); looks = std::min(looks + 1, looksAtANewEvent)) {
        const bool labelled = !tracker_.labels().isEmpty();
        const bool urgent = tracker_.pause() == 0s || (!labelled && looks < looksAtANewEvent);
        const Priority priority = urgent && !fellBack_ ? Priority::NewEvent : Priority::Recheck;
        if (!co_await awaitFrame(oldest, priority))
            break;
        const Result<> looked = co_await attempt(waitFor(parts_.budgets[Limit::Identify], look(oldest, priority)));
        // An event that has its label loses nothing by a failure.
        if (!looked.ok() && !labelled)
            co_await fallBack(looked);
        co_await saveBest();
        if (const Duration span = looked.ok() ? tracker_.pause() : retryAfterFailure; span > 0s) {
            co_await pause(span);
            oldest = now();
        }
    }
}

/// It ends with the event.
Async<> ObjectEvents::pause(Duration span) {
    const TimePoint end = now() + span;
    while (now() < end && parts_.motion.moving())
        co_await changed_.wait("the next look");
}

/// Returns false if the event has ended with none.
Async<bool> ObjectEvents::awaitFrame(TimePoint oldest, Priority priority) {
    const TimePoint askAt = now() + (priority == Priority::NewEvent ? 0s : waitForKeyframe);
    int asking = 0;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.framesAskedFor -= asking; });
    while (!parts_.outlet.hasMovingFrame(oldest) && parts_.motion.moving()) {
        if (now() >= askAt && std::exchange(asking, 1) == 0)
            ++parts_.outlet.framesAskedFor;
        co_await changed_.wait("a frame with motion");
    }
    co_return parts_.outlet.hasMovingFrame(oldest);
}

Async<> ObjectEvents::look(TimePoint oldest, Priority priority) {
    // The next frame is made ready meanwhile, for the second look.
    const int asking = priority == Priority::NewEvent ? 1 : 0;
    parts_.outlet.framesAskedFor += asking;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.framesAskedFor -= asking; });
    const auto turn = co_await parts_.models.takeTurn(priority);
    const MovingFrame moving = parts_.outlet.takeMovingFrame(oldest).value();
    const std::vector<Detection> objects =
        movingObjects(co_await turn->detect(moving.frame), moving.boxes, parts_.camera.objects, parts_.camera.motion);
    for (const Detection& one : objects) {
        if (one.score > bestScore_) {
            bestScore_ = one.score;
            best_ = moving;
        }
    }
    const ObjectTracker::Changes changes = tracker_.take(objects);
    for (const QString& label : changes.ended)
        parts_.events.publish(event::ObjectEnded{camera(), label});
    for (const Detection& one : changes.started)
        parts_.events.publish(event::ObjectStarted{camera(), one.label, one.score});
    if (!changes.started.empty()) {
        parts_.onMatters();
        if (savedScore_ > 0) // An alert about this label needs a picture that has it.
            best_ = moving;
        savedScore_ = 0;
    }
}

Async<> ObjectEvents::fallBack(Result<> failure) {
    if (std::exchange(fellBack_, true))
        co_return;
    const auto expired = failure.errorAs<TimeoutError>();
    const QString reason = expired ? QString("the model gave no answer within %1 (%2 deadline)")
                                         .arg(spoken(expired->budget()), QString::fromStdString(expired->scope()))
                                   : explain(failure.error());
    parts_.events.publish(event::DetectionFailed{camera(), reason, expired ? expired->requestId() : 0});
    parts_.onMatters();
    co_await parts_.snapshots.takeOfMotion(now() - leadOfEvent);
}

Async<> ObjectEvents::saveBest() {
    if (tracker_.labels().isEmpty() || bestScore_ < savedScore_ + muchBetter)
        co_return;
    savedScore_ = bestScore_;
    co_await parts_.snapshots.keepOfMotion(best_.frame, best_.captured);
}

} // namespace watchpost
