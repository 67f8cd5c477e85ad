#include "camera/feed/feed_budgets.h"

#include "camera/base/fault.h"
#include "camera/video/stream.h"

namespace watchpost {
namespace {

constexpr Duration longestKeyframeWait = 60s;
constexpr Duration ownDelay = 500ms;
constexpr Duration resumeOfOnlyClient = 1s;

} // namespace

void FeedBudgets::configure(const CameraSettings& camera, const Limits& station) {
    own_ = camera.limits;
    limits_ = own_.over(station);
    poll_ = camera.usualPause();
    for (const LimitInfo& info : allLimits())
        budgets_[info.limit].set(followed(info.limit));
}

Duration FeedBudgets::followed(Limit limit) const {
    if (own_.set.contains(limit))
        return limits_[limit];
    if (limit == Limit::Grab)
        return rhythm_.patience(std::max<Duration>(limits_[limit], 2 * poll_), limits_[Limit::FirstFrame]);
    return limits_[limit] + (limit == Limit::Startup || limit == Limit::FirstFrame ? keyframeWait_ : 0s);
}

void FeedBudgets::update() {
    for (const Limit limit : {Limit::Startup, Limit::FirstFrame, Limit::Grab})
        budgets_[limit].set(followed(limit));
}

FrameRhythm FeedBudgets::learntRhythm() const {
    FrameRhythm learnt = rhythm_;
    learnt.breakOff();
    learnt.expect(poll_);
    return learnt;
}

Async<> FeedBudgets::startUp(Stream& stream) {
    keyframeWait_ = 0s;
    answeredAt_.reset();
    rhythm_.breakOff();
    update();
    co_await timeout(budgets_[Limit::Startup], connectAndSee(stream));
}

Async<> FeedBudgets::connectAndSee(Stream& stream) {
    co_await timeout(budgets_[Limit::Connect], stream.connected());
    answeredAt_ = now();
    co_await timeout(budgets_[Limit::FirstFrame], firstFrame(stream));
}

Async<> FeedBudgets::firstFrame(Stream& stream) {
    const TimePoint start = now();
    while (!co_await stream.nextVideo()) {
        // Video is flowing, and its next keyframe will come: the camera is healthy.
        if (stream.awaitsKeyframe())
            keyframeWait_ = std::min(now() - start, longestKeyframeWait);
        update();
    }
}

Async<> FeedBudgets::resume(Stream& stream, bool holdsOnlySlot) {
    Budget& usual = budgets_[Limit::Resume];
    Budget brief(usual.name(), std::min(usual.limit(), resumeOfOnlyClient));
    try {
        co_await timeout(holdsOnlySlot ? brief : usual, stream.freshFrame());
    } catch (const TimeoutError&) {
        if (!holdsOnlySlot || !stream.catchingUp())
            throw;
    }
    if (holdsOnlySlot && stream.catchingUp()) // A backlog that has begun to arrive may finish.
        co_await timeout(usual, stream.freshFrame());
    stream.breakRhythm();
}

Async<> FeedBudgets::grab(Stream& stream) {
    co_await nextFrame(stream);
    if (stream.decoderStalled())
        co_await timeout(budgets_[Limit::Decode], [&]() -> Async<> {
            while (stream.decoderStalled())
                co_await nextFrame(stream);
        });
}

Async<> FeedBudgets::nextFrame(Stream& stream) {
    const TimePoint start = now();
    rhythm_ = stream.rhythm();
    update();
    try {
        co_await timeout(budgets_[Limit::Grab], stream.nextFrame());
    } catch (const TimeoutError&) {
        // A deadline this late means that this computer stood still, so the camera gets its time once more.
        if (now() - start > grabLimit() + ownDelay)
            co_return;
        rhythm_.noteGivenUp();
        throw;
    }
}

QString FeedBudgets::reasonFor(const Result<>& ending, const Stream* stream) {
    const auto expired = ending.errorAs<TimeoutError>();
    if (!expired)
        return explain(ending.error());
    if (expired->cause() == Cause::User)
        return "cancelled by you";
    const auto limit = limitOfScope(expired->scope());
    const char* sentence = "no picture within %1 (%2 deadline)";
    if (limit == Limit::Connect)
        sentence = "no answer within %1 (%2 deadline)";
    else if (limit == Limit::Decode)
        sentence = "video arrives, but its decoder has done nothing for %1 (%2 deadline)";
    else if (stream && stream->sendsUnusableVideo())
        sentence = "no video that can be decoded for %1 (%2 deadline)";
    else if (limit == Limit::Grab)
        sentence = "no video for %1 (%2 deadline)";
    return QString(sentence).arg(formatDuration(expired->budget()), QString::fromStdString(expired->scope()));
}

OutageKind FeedBudgets::troubleOf(const Result<>& ending, const Stream* stream) {
    if (const auto expired = ending.errorAs<TimeoutError>(); expired && expired->cause() == Cause::Deadline) {
        const auto limit = limitOfScope(expired->scope());
        if (limit == Limit::Decode)
            return OutageKind::Computer;
        if (stream && stream->sendsUnusableVideo())
            return OutageKind::BadVideo;
        return limit == Limit::Grab ? OutageKind::Stall : OutageKind::NoAnswer;
    }
    if (ending.errorAs<Unreachable>())
        return OutageKind::NoAnswer;
    const auto fault = ending.errorAs<Fault>();
    if (!fault) // What is neither the camera's fault nor a cancelled wait is a lack of threads or memory here.
        return ending.errorAs<TimeoutError>() ? OutageKind::Other : OutageKind::Computer;
    switch (fault->step()) {
    case Fault::Step::Login:
        return OutageKind::Login;
    case Fault::Step::Codec:
        return OutageKind::BadVideo;
    case Fault::Step::Stream:
        return OutageKind::Disconnect;
    default:
        return OutageKind::Refusal;
    }
}

} // namespace watchpost
