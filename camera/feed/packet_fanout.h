// Hands a stream's packets to any number of viewers. It keeps the packets since the last keyframe, so that a new viewer
// has a picture at once. The caller does the locking.
#pragma once

#include "camera/media/packet.h"
#include "core/thread_channel.h"

namespace watchpost {

class PacketFanout {
public:
    /// A viewer's channel must have room for more than this many packets.
    static constexpr std::size_t mostKept = 2000;

    /// A viewer whose channel is full is dropped, with an error.
    void take(const Packet& packet);
    void add(const ThreadChannel<Packet>::Sender& viewer);
    /// Forgets the kept packets, because the packets that follow come from another connection.
    void forget();

private:
    std::vector<Packet> group_;
    qsizetype bytes_ = 0;
    std::vector<ThreadChannel<Packet>::Sender> viewers_;
};

} // namespace watchpost
