#include "camera/feed/packet_fanout.h"

#include "camera/base/fault.h"

namespace watchpost {

void PacketFanout::take(const Packet& packet) {
    if (packet.keyframe() || group_.size() >= mostKept || bytes_ > largestPart)
        forget();
    if (packet.keyframe() || !group_.empty())
        bytes_ += group_.emplace_back(packet).size();
    std::erase_if(viewers_, [&](const auto& viewer) {
        if (viewer.trySend(packet))
            return false;
        viewer.close(std::make_exception_ptr(Fault(Fault::Step::Stream, "the viewer has fallen too far behind")));
        return true;
    });
}

void PacketFanout::add(const ThreadChannel<Packet>::Sender& viewer) {
    std::erase_if(viewers_, [](const auto& earlier) { return earlier.closed(); });
    for (const Packet& packet : group_)
        viewer.trySend(packet);
    viewers_.push_back(viewer);
}

void PacketFanout::forget() {
    group_.clear();
    bytes_ = 0;
}

} // namespace watchpost
