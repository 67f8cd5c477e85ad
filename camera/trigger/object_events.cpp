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

constexpr int looksAtANewEvent = 3;
constexpr Duration retryAfterFailure = 15s;
/// A camera that has been silent for this long gives nothing to look at.
constexpr Duration longestSilence = 10s;
/// A look at a still picture waits this long for a keyframe, which is decoded anyway, before it asks for a frame.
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
    const auto forgetParked = qScopeGuard([this] { tell(tracker_.clear()); });
    while (true) {
        while (!enabled() || !(parts_.motion.moving() || wantsStillFrames())) {
            if (!enabled())
                tell(tracker_.clear());
            co_await changed_.wait("motion");
        }
        const auto tellOfEnd = qScopeGuard([this] {
            tell(tracker_.endEvent());
            isLooking_ = false;
            unidentified_.end();
            doubt_.end();
            best_ = {};
        });
        isLooking_ = true;
        co_await follow();
    }
}

/// Each motion event has its own picture and its own fallback, although a track may go on through several.
void ObjectEvents::noticeNewEvent() {
    if (event_ == parts_.motion.count())
        return;
    event_ = parts_.motion.count();
    looksAtEvent_ = 0;
    retryAt_ = {};
    tracker_.noteNewEvent();
    unidentified_.end();
    bestScore_ = savedScore_ = nearestMiss_ = 0;
}

Async<> ObjectEvents::follow() {
    oldestFrame_ = std::max(oldestFrame_, now() - leadOfEvent);
    static_cast<void>(parts_.outlet.takeBlobs()); // They are of motion that became no event.
    noticeNewEvent();
    while (goesOn() || nextFrame()) {
        noticeNewEvent();
        if (parts_.motion.moving() && !tracker_.hasLabels() &&
            parts_.outlet.latest.burstUntil.load() > now() - leadOfEvent)
            co_await fallBack("the video came late, after a stall, and too fast to be looked at", 0);
        if (co_await awaitFrame()) {
            co_await lookOrFallBack();
            co_await saveBest();
        }
    }
}

bool ObjectEvents::wantsStillFrames() const {
    const bool isSending = now() - parts_.outlet.latest.packet.load() < longestSilence;
    return isSending && (tracker_.wantsStillFrames(now()) || visits_.wantsLook());
}

bool ObjectEvents::goesOn() const {
    const bool hasMotion = parts_.motion.moving() && parts_.motion.count() == event_;
    return enabled() && (hasMotion || wantsStillFrames());
}

std::optional<MovingFrame> ObjectEvents::nextFrame() const {
    if (!enabled() || now() < retryAt_)
        return std::nullopt;
    const TimePoint due = visits_.wantsLook() ? now() - leadOfEvent : tracker_.nextLook(parts_.outlet.boxes(), now());
    return parts_.outlet.findFrame(std::max(due, oldestFrame_), tracker_.choiceOfFrame(), wantsStillFrames());
}

/// Returns false if the event has ended, or another has begun, before a frame was due.
Async<bool> ObjectEvents::awaitFrame() {
    bool isAsking = false;
    const auto stopAsking = qScopeGuard([&] { parts_.outlet.demand.framesAskedFor -= isAsking ? 1 : 0; });
    const TimePoint began = now();
    co_await reviewDoubt();
    while (!nextFrame() && goesOn() && parts_.motion.count() == event_) {
        const TimePoint due =
            visits_.wantsLook() ? began : std::max(began, tracker_.nextLook(parts_.outlet.boxes(), now()));
        const bool isNeeded =
            parts_.motion.moving() ? tracker_.hasTracks() || tracker_.isInDoubt() : now() >= due + waitForKeyframe;
        if (!isAsking && isNeeded && now() >= retryAt_) {
            isAsking = true;
            ++parts_.outlet.demand.framesAskedFor;
        }
        co_await changed_.wait("the next look");
        co_await reviewDoubt();
    }
    co_return nextFrame().has_value();
}

/// Something that moves like a visitor is recorded although the model cannot name it.
Async<> ObjectEvents::reviewDoubt() {
    tracker_.noteBlobs(parts_.outlet.takeBlobs(), now());
    const std::optional<TimePoint> since = tracker_.unnamed().since(now());
    if (!since)
        doubt_.end();
    if (!since || doubt_ || unidentified_ || tracker_.hasLabels())
        co_return;
    doubt_ = parts_.events.activities.begin({.camera = camera(), .source = Activity::Source::Doubt, .from = *since});
    parts_.onMatters();
    if (const auto seen = parts_.outlet.findFrame(*since, MovingFrames::Choice::Oldest, false))
        co_await parts_.snapshots.keepOfMotion(seen->frame, seen->captured);
}

Priority ObjectEvents::priority() const {
    if (tracker_.hasLabels())
        return Priority::Following;
    const bool isUnsettled = tracker_.isInDoubt() || tracker_.unnamed().isUndecided(now());
    return !unidentified_ && (isUnsettled || looksAtEvent_ < looksAtANewEvent) ? Priority::NewEvent : Priority::Recheck;
}

Async<> ObjectEvents::lookOrFallBack() {
    const bool isOfMotion = parts_.motion.moving() || looksAtEvent_ == 0;
    Timeout identify(parts_.budgets[Limit::Identify]);
    const Result<> looked = co_await attempt([&]() -> Async<> { co_await identify.run(look(identify)); });
    if (looked.ok())
        co_return;
    retryAt_ = now() + retryAfterFailure;
    tell({.endedTracks = tracker_.dropTracks()});
    if (tracker_.hasLabels() || !isOfMotion) // With a label, the event is recorded anyway.
        co_return;
    if (const auto expired = looked.errorAs<TimeoutError>())
        co_await fallBack(QString("the model gave no answer within %1 (%2 deadline)")
                              .arg(formatDuration(expired->budget()), QString::fromStdString(expired->scope())),
                          expired->requestId());
    else
        co_await fallBack(explain(looked.error()), 0);
}

Async<> ObjectEvents::look(Timeout& identify) {
    MovingFrame moving = nextFrame().value_or(MovingFrame());
    const Priority need = priority();
    looksAtEvent_ = std::min(looksAtEvent_ + 1, looksAtANewEvent);
    const auto turn = co_await parts_.models.takeTurn(need);
    // A turn that comes late still gets its whole time, since a run that is cut short costs a reload.
    if (const TimePoint needed = now() + parts_.budgets[Limit::Detect].limit() + 100ms; identify.deadline() < needed)
        identify.reschedule(needed);
    moving = nextFrame().value_or(moving); // A newer frame may have come while this look waited for its turn.
    if (!moving.frame)
        co_return;
    oldestFrame_ = moving.captured + 1ms;
    const QRectF crop = tracker_.cropFor(moving, shownSizeOf(*moving.frame));
    const Tracker::Look seen{moving, crop, co_await turn->detect(moving, crop)};
    const Tracker::Changes changes = tracker_.take(seen, parts_.camera);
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
