#include "camera/trigger/object_events.h"

#include "camera/base/fault.h"
#include "camera/feed/snapshots.h"
#include "camera/media/renderer.h"
#include "camera/trigger/motion_events.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

using Priority = ModelPool::Priority;

/// The frames that raised an event came a moment before the event.
constexpr Duration leadOfEvent = 1s;
constexpr Duration freshEnough = 300ms;
constexpr int looksAtANewEvent = 3;
constexpr Duration retryAfterFailure = 15s;
/// After this time, an event that has no label is taken for weather.
constexpr Duration youngFor = 10s;
/// A later look waits this long for a keyframe, which is decoded anyway, before it asks for a frame.
constexpr Duration waitForKeyframe = 3s;
/// A frame takes the place of the event's snapshot if it scores this much more.
constexpr double muchBetter = 0.1;
/// Visitors who come within this time share a snapshot, so that a crowd does not fill the disk.
constexpr Duration betweenPortraits = 1s;

} // namespace

void ObjectEvents::notice() { changed_.notifyAll(); }

Async<> ObjectEvents::run() {
    co_await taskGroup("objects", [this](TaskGroup& group) {
        group.spawn("places", visits_.run());
        return followEachEvent();
    });
}

Async<> ObjectEvents::followEachEvent() {
    while (true) {
        while (!enabled() || !parts_.motion.moving())
            co_await changed_.wait("motion");
        const auto tellOfEnd = qScopeGuard([this] {
            tell(tracker_.clear());
            since_.reset();
            unidentified_.end();
            best_ = {};
        });
        event_ = 0;
        co_await follow();
    }
}

/// Each motion event has its own picture and its own fallback, although a track may go on through several.
void ObjectEvents::noticeNewEvent() {
    if (event_ == parts_.motion.count())
        return;
    event_ = parts_.motion.count();
    since_ = now();
    looksAtEvent_ = 0;
    unidentified_.end();
    bestScore_ = savedScore_ = nearestMiss_ = 0;
}

Async<> ObjectEvents::follow() {
    TimePoint oldest = now() - leadOfEvent;
    while (enabled()) {
        if (event_ != 0 && event_ != parts_.motion.count() && !isFollowing())
            break;
        noticeNewEvent();
        if (!tracker_.hasLabels() && parts_.outlet.latest.burstUntil.load() > oldest)
            co_await fallBack("the video came late, after a stall, and too fast to be looked at", 0);
        if (!co_await awaitFrame(oldest))
            break;
        const TimePoint lookedAt = now();
        const bool looked = co_await lookOrFallBack(oldest);
        co_await saveBest();
        if (!looked)
            tell({.endedTracks = tracker_.dropTracks()});
        if (!looked || !tracker_.isInDoubt()) {
            oldest = now();
            co_await pause(lookedAt, !looked);
            oldest = std::max(oldest, now() - freshEnough);
        }
    }
}

bool ObjectEvents::goesOn() const {
    constexpr Duration longestSilence = 10s;
    const bool isSending = now() - parts_.outlet.latest.packet.load() < longestSilence;
    return (parts_.motion.moving() && parts_.motion.count() == event_) || (isFollowing() && isSending);
}

/// The pause ends early when the event does, or when something new moves.
Async<> ObjectEvents::pause(TimePoint lookedAt, bool afterFailure) {
    const auto isOver = [&] {
        const bool isNewEvent = parts_.motion.count() != event_;
        return isNewEvent || visits_.wantsLook() ||
               now() >= lookedAt + (afterFailure ? retryAfterFailure : tracker_.pause(parts_.outlet.boxes(), now()));
    };
    while (goesOn() && !isOver())
        co_await changed_.wait("the next look");
}

/// Someone who stands still is checked on a frame in which nothing moves.
bool ObjectEvents::hasFrame(TimePoint oldest) const {
    const TimePoint newest = parts_.outlet.screen.frameCaptured();
    return parts_.outlet.hasMovingFrame(oldest) || (isFollowing() && newest >= oldest && newest > lookedAtFrame_);
}

/// Returns false if the event has ended before a frame came.
Async<bool> ObjectEvents::awaitFrame(TimePoint oldest) {
    const bool isWeather = !isFollowing() && !tracker_.isInDoubt() && now() - *since_ > youngFor;
    const TimePoint askAt = now() + (isWeather || !parts_.motion.moving() ? waitForKeyframe : 0s);
    int asking = 0;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.demand.framesAskedFor -= asking; });
    while (!hasFrame(oldest) && goesOn()) {
        if (now() >= askAt && asking == 0) {
            asking = 1;
            ++parts_.outlet.demand.framesAskedFor;
        }
        co_await changed_.wait("a frame to look at");
    }
    co_return hasFrame(oldest);
}

Priority ObjectEvents::priority() const {
    if (tracker_.hasLabels())
        return Priority::Following;
    return !unidentified_ && (tracker_.isInDoubt() || looksAtEvent_ < looksAtANewEvent) ? Priority::NewEvent
                                                                                        : Priority::Recheck;
}

Async<bool> ObjectEvents::lookOrFallBack(TimePoint oldest) {
    Timeout identify(parts_.budgets[Limit::Identify]);
    const Result<> looked = co_await attempt([&]() -> Async<> { co_await identify.run(look(oldest, identify)); });
    if (looked.ok() || tracker_.hasLabels()) // With a label, the event is recorded anyway.
        co_return looked.ok();
    if (const auto expired = looked.errorAs<TimeoutError>())
        co_await fallBack(QString("the model gave no answer within %1 (%2 deadline)")
                              .arg(formatDuration(expired->budget()), QString::fromStdString(expired->scope())),
                          expired->requestId());
    else
        co_await fallBack(explain(looked.error()), 0);
    co_return false;
}

Async<> ObjectEvents::look(TimePoint oldest, Timeout& identify) {
    // The next frame is made ready meanwhile, so that the next look has a fresh one.
    const int asking = priority() == Priority::Recheck || !parts_.motion.moving() ? 0 : 1;
    parts_.outlet.demand.framesAskedFor += asking;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.demand.framesAskedFor -= asking; });
    const auto turn = co_await parts_.models.takeTurn(priority());
    // A turn that comes late still gets its whole time, since a run that is cut short costs a reload.
    if (const TimePoint needed = now() + parts_.budgets[Limit::Detect].limit() + 100ms; identify.deadline() < needed)
        identify.reschedule(needed);
    const Screen& screen = parts_.outlet.screen;
    const MovingFrame moving =
        parts_.outlet.takeMovingFrame(oldest).value_or(MovingFrame{screen.frame(), screen.frameCaptured()});
    if (!moving.frame)
        co_return;
    lookedAtFrame_ = std::max(lookedAtFrame_, moving.captured);
    const QRectF crop = tracker_.cropFor(moving.boxes, shownSizeOf(*moving.frame), moving.captured);
    std::vector<Sighting> sightings = co_await turn->detect(moving.frame, crop);
    looksAtEvent_ = std::min(looksAtEvent_ + 1, looksAtANewEvent);
    const Tracker::Changes changes = tracker_.take({moving.captured, crop, moving.boxes, std::move(sightings)},
                                                   parts_.camera.objects, parts_.camera.motion);
    if (!changes.startedLabels.empty()) // An alert about this label needs a picture that shows the object.
        bestScore_ = savedScore_ = 0;
    for (const Detection& one : tracker_.objects(moving.captured)) {
        if (one.score > bestScore_ && !moving.boxes.empty()) {
            bestScore_ = one.score;
            best_ = moving;
            objectsInBest_ = tracker_.objects(moving.captured);
        }
    }
    tell(changes);
    if (!changes.startedLabels.empty())
        parts_.onMatters();
    if (visits_.takeWishForPicture() && now() - passagePicturedAt_ >= Visit::passagesSharePictureFor)
        picturesPassage_ = true;
    lastLook_ = moving;
}

void ObjectEvents::tell(const Tracker::Changes& changes) {
    for (const Detection& one : changes.startedLabels)
        inView_[one.label] = parts_.events.activities.begin(
            {.camera = camera(), .source = Activity::Source::Object, .label = one.label, .score = one.score});
    visits_.take(changes);
    for (const QString& label : changes.endedLabels)
        inView_.erase(label);
    if (changes.nearMiss.nearness > nearestMiss_ && !tracker_.hasLabels()) {
        nearestMiss_ = changes.nearMiss.nearness;
        parts_.events.publish(event::NearlyFound{camera(), changes.nearMiss.text});
    }
}

Async<> ObjectEvents::fallBack(QString reason, std::uint64_t cancellation) {
    if (unidentified_)
        co_return;
    unidentified_ = parts_.events.activities.begin(
        {.camera = camera(), .source = Activity::Source::Unidentified, .text = reason, .cancellation = cancellation});
    parts_.onMatters();
    co_await parts_.snapshots.takeOfMotion(now() - leadOfEvent);
}

Async<> ObjectEvents::saveBest() {
    const MovingFrame seen = std::exchange(lastLook_, {});
    const bool isOfPassage = std::exchange(picturesPassage_, false);
    const bool isPortrait = visits_.wantsPortrait() && now() - portrayedAt_ >= betweenPortraits;
    if (seen.frame && (isOfPassage || isPortrait)) {
        passagePicturedAt_ = isOfPassage ? now() : passagePicturedAt_;
        portrayedAt_ = now();
        savedScore_ = seen.frame == best_.frame ? bestScore_ : savedScore_;
        const QString path =
            co_await parts_.snapshots.keepOfMotion(seen.frame, seen.captured, tracker_.objects(seen.captured));
        if (!path.isEmpty())
            visits_.notePortrait(path);
    }
    if (!tracker_.hasLabels() || bestScore_ < savedScore_ + muchBetter)
        co_return;
    savedScore_ = bestScore_;
    co_await parts_.snapshots.keepOfMotion(best_.frame, best_.captured, objectsInBest_);
}

} // namespace watchpost
