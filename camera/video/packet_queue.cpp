#include "camera/video/packet_queue.h"

namespace watchpost {

std::size_t PacketQueue::push(const Packet& packet, bool burst) {
    std::size_t dropped = 0;
    {
        const std::scoped_lock lock(mutex_);
        const bool full = packets_.size() >= mostPackets || bytes_ >= mostBytes;
        const Duration tolerated = packet.rollingRefresh ? longestLagOfRollingRefresh : longestLag;
        const bool behind = !packets_.empty() && packet.arrival - packets_.front().arrival > tolerated;
        if (full || (behind && packet.keyframe() && !burst)) {
            dropped = std::exchange(packets_, {}).size();
            bytes_ = 0;
            awaitingKeyframe_ = true;
        }
        if (awaitingKeyframe_ && !packet.keyframe())
            return dropped + 1;
        packets_.emplace_back(packet).followsSkip = std::exchange(awaitingKeyframe_, false);
        bytes_ += packet.size();
    }
    filled_.notifyAll();
    return dropped;
}

std::optional<Packet> PacketQueue::pop(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!filled_.wait(lock, stop, [this] { return !packets_.empty(); }) || stop.stop_requested())
        return std::nullopt;
    Packet packet = std::move(packets_.front());
    packets_.pop_front();
    bytes_ -= packet.size();
    return packet;
}

bool PacketQueue::waitForPacket(Duration span, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return filled_.waitUntil(lock, stop, now() + span, [this] { return !packets_.empty(); });
}

bool PacketQueue::lagging(TimePoint now) const {
    const std::scoped_lock lock(mutex_);
    return !packets_.empty() && now - packets_.front().arrival > longestLag;
}

bool PacketQueue::empty() const {
    const std::scoped_lock lock(mutex_);
    return packets_.empty();
}

} // namespace watchpost
