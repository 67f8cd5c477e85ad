#include "camera/motion/skimming.h"

namespace watchpost {
namespace {

/// A brief event is followed frame by frame, and keeps its true length.
constexpr Duration youngestEvent = 3s;
constexpr Duration longestKeyframeGap = 3s;
/// This least gap between decoded keyframes matters for a camera whose every frame is a keyframe.
constexpr Duration shortestGap = 800ms;
constexpr Duration pauseWithinEvent = 1s;

} // namespace

bool Skimming::skips(const Packet& packet, bool allowed) {
    const Duration sinceKeyframe = lastKeyframe_ ? packet.arrival - *lastKeyframe_ : Duration::max();
    if (packet.keyframe()) {
        keyframeGap_ = sinceKeyframe;
        lastKeyframe_ = packet.arrival;
    }
    if (!allowed || packet.late() || std::max(sinceKeyframe, keyframeGap_) > longestKeyframeGap)
        active_ = false;
    const bool skipped = active_ && (!packet.keyframe() || packet.arrival - lastDecoded_ < shortestGap);
    if (skipped)
        lastMotion_ = packet.arrival;
    else
        lastDecoded_ = packet.arrival;
    return skipped;
}

void Skimming::note(bool moved, TimePoint arrival) {
    if (moved && (!lastMotion_ || arrival - *lastMotion_ > pauseWithinEvent))
        eventStart_ = arrival;
    if (moved)
        lastMotion_ = std::max(lastMotion_.value_or(arrival), arrival);
    active_ = moved && arrival - eventStart_ >= youngestEvent;
}

} // namespace watchpost
