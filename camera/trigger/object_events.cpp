#include "camera/trigger/object_events.h"

#include "camera/base/fault.h"
#include "camera/feed/snapshots.h"
#include "camera/trigger/motion_events.h"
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
/// After this, an event that has no label is taken for weather.
constexpr Duration youngFor = 10s;
/// A later look waits this long for a keyframe, which is decoded anyway, before it asks for a frame.
constexpr Duration waitForKeyframe = 3s;
/// A frame takes the place of the event's snapshot if it scores this much more.
constexpr double muchBetter = 0.1;

} // namespace

void ObjectEvents::notice() {
    if (parts_.outlet.onShow())
        tracker_.follow(parts_.outlet.boxes());
    changed_.notifyAll();
}

Async<> ObjectEvents::run() {
    while (true) {
        while (!enabled() || !parts_.motion.moving())
            co_await changed_.wait("motion");
        since_ = now();
        event_ = parts_.motion.count();
        const auto tellOfEnd = qScopeGuard([this] {
            const QStringList labels = tracker_.labels();
            tracker_ = {};
            for (const QString& label : labels)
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
        if (!labelled && parts_.outlet.burstUntil.load() > oldest)
            co_await fallBack("the video came late, after a stall, and too fast to be looked at", 0);
        const bool urgent = tracker_.pause() == 0s || (!labelled && looks < looksAtANewEvent);
        const Priority priority = urgent && !fellBack_ ? Priority::NewEvent : Priority::Recheck;
        if (event_ != parts_.motion.count() || !co_await awaitFrame(oldest, labelled || now() - *since_ > youngFor))
            break;
        Timeout identify(parts_.budgets[Limit::Identify]);
        const Result<> looked =
            co_await attempt([&]() -> Async<> { co_await identify.run(look(oldest, priority, identify)); });
        if (const auto expired = looked.errorAs<TimeoutError>(); expired && !labelled) // With a label, nothing is lost.
            co_await fallBack(QString("the model gave no answer within %1 (%2 deadline)")
                                  .arg(formatDuration(expired->budget()), QString::fromStdString(expired->scope())),
                              expired->requestId());
        else if (!looked.ok() && !labelled)
            co_await fallBack(explain(looked.error()), 0);
        co_await saveBest();
        if (const Duration span = looked.ok() ? tracker_.pause() : retryAfterFailure; span > 0s) {
            oldest = now();
            co_await pause(span);
        }
    }
}

bool ObjectEvents::goesOn() const { return parts_.motion.moving() && parts_.motion.count() == event_; }

/// The pause ends early when the event does.
Async<> ObjectEvents::pause(Duration span) {
    const TimePoint end = now() + span;
    while (now() < end && goesOn())
        co_await changed_.wait("the next look");
}

/// Returns false if the event has ended with none.
Async<bool> ObjectEvents::awaitFrame(TimePoint oldest, bool patiently) {
    const TimePoint askAt = now() + (patiently ? waitForKeyframe : 0s);
    int asking = 0;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.framesAskedFor -= asking; });
    while (!parts_.outlet.hasMovingFrame(oldest) && goesOn()) {
        if (now() >= askAt && asking == 0) {
            asking = 1;
            ++parts_.outlet.framesAskedFor;
        }
        co_await changed_.wait("a frame with motion");
    }
    co_return parts_.outlet.hasMovingFrame(oldest);
}

Async<> ObjectEvents::look(TimePoint oldest, Priority priority, Timeout& identify) {
    // The next frame is made ready meanwhile, for the second look.
    const int asking = priority == Priority::NewEvent ? 1 : 0;
    parts_.outlet.framesAskedFor += asking;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.framesAskedFor -= asking; });
    const auto turn = co_await parts_.models.takeTurn(priority);
    // A turn that comes late still gets its whole time, since a run that is cut short costs a reload.
    if (const TimePoint needed = now() + parts_.budgets[Limit::Detect].limit() + 100ms; identify.deadline() < needed)
        identify.reschedule(needed);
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

Async<> ObjectEvents::fallBack(QString reason, std::uint64_t cancellation) {
    if (fellBack_)
        co_return;
    fellBack_ = true;
    parts_.events.publish(event::DetectionFailed{camera(), reason, cancellation});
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
