// The newest packets of a stream, always from a keyframe on.
#pragma once

#include "camera/media/packet.h"

#include <deque>

namespace watchpost {

class PreRoll {
public:
    /// Keeps what is needed to show `from` and all after it, but no more than `largestPart` bytes.
    void add(const Packet& packet, TimePoint from);
    [[nodiscard]] const std::deque<Packet>& packets() const { return packets_; }

private:
    std::deque<Packet> packets_;
    std::deque<TimePoint> keyframes_;
    qsizetype bytes_ = 0;
};

} // namespace watchpost
