#include "camera/recording/pre_roll.h"

namespace watchpost {

void PreRoll::add(const Packet& packet, TimePoint from) {
    if (packet.keyframe())
        keyframes_.push_back(packet.captured());
    if (keyframes_.empty())
        return;
    bytes_ += packets_.emplace_back(packet).size();
    while (!keyframes_.empty() && ((keyframes_.size() > 1 && keyframes_[1] <= from) || bytes_ > largestPart)) {
        keyframes_.pop_front();
        do {
            bytes_ -= packets_.front().size();
            packets_.pop_front();
        } while (!packets_.empty() && !packets_.front().keyframe());
    }
}

} // namespace watchpost
