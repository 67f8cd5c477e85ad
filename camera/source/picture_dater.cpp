#include "camera/source/picture_dater.h"

namespace watchpost {

void PictureDater::take(Packet picture, Bounds bounds) {
    const TimePoint arrival = picture.arrival;
    if (hasBurstEnded(arrival))
        endBurst();
    picture.delay = std::min(meter_.measure({}, arrival), arrival - bounds.asked);
    const bool endsSilence = picture.delay > lastDelay_ + Packet::lateAfter;
    // A camera that was silent before this computer stood still may have resumed at any time since. Only the end of
    // its burst then has a known time.
    if (held_.empty())
        holdsWholeBurst_ = arrival - lookedAt_ > 4 * lookEvery && lookedAt_ - lastArrival_ > Packet::lateAfter;
    const bool waits = held_.empty() ? endsSilence : holdsWholeBurst_;
    lastArrival_ = lookedAt_ = arrival;
    lastDelay_ = picture.delay;
    lastTransfer_ = arrival - bounds.firstByte;
    heldBytes_ += picture.size();
    held_.push_back(std::move(picture));
    if (!waits || heldBytes_ > largestPart)
        passOnHeld();
}

void PictureDater::noteNoneWaiting(TimePoint now) {
    lookedAt_ = now;
    if (hasBurstEnded(now))
        endBurst();
}

bool PictureDater::hasBurstEnded(TimePoint now) const {
    return !held_.empty() && now - lastArrival_ >= std::min<Duration>(meter_.longestGapInBurst(), lookEvery);
}

void PictureDater::endBurst() {
    if (held_.empty())
        return;
    const Duration excess = std::max<Duration>(lastDelay_ - lastTransfer_, 0s);
    for (Packet& picture : held_)
        picture.delay = std::max<Duration>(picture.delay - excess, 0s);
    meter_.noteCaughtUp();
    lastDelay_ = {};
    passOnHeld();
}

void PictureDater::passOnHeld() {
    heldBytes_ = 0;
    for (const Packet& picture : std::exchange(held_, {}))
        passOn_(picture);
}

} // namespace watchpost
