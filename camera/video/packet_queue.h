// Carries video from a reader's thread to its decoder's. When the decoder falls behind, the queue skips ahead to the
// newest keyframe, so delay never builds up and the reader never waits.
#pragma once

#include "camera/media/packet.h"
#include "core/thread_condition.h"

#include <deque>
#include <mutex>
#include <optional>

namespace watchpost {

class PacketQueue {
public:
    static constexpr Duration longestLag = 500ms;
    /// After a skip, a rolling refresh needs seconds to give a picture, so frequent skips would leave no picture at
    /// all.
    static constexpr Duration longestLagOfRollingRefresh = 5s;
    static constexpr std::size_t mostPackets = 2000;
    static constexpr qsizetype mostBytes = largestPart;

    /// Returns how many packets were dropped. In a burst only a full queue skips, since any frame may hold motion.
    std::size_t push(const Packet& packet, bool burst = false);
    /// Blocks for the next packet. Returns nothing once a stop has been requested.
    std::optional<Packet> pop(const std::stop_token& stop);
    /// Blocks for no longer than `span`, and returns whether there is a packet.
    bool waitForPacket(Duration span, const std::stop_token& stop);
    [[nodiscard]] bool empty() const;
    /// Whether a packet has been waiting for longer than `longestLag`.
    [[nodiscard]] bool lagging(TimePoint now) const;

private:
    mutable std::mutex mutex_;
    ThreadCondition filled_;
    std::deque<Packet> packets_;
    qsizetype bytes_ = 0;
    bool awaitingKeyframe_ = false;
};

} // namespace watchpost
