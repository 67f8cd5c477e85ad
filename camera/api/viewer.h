// One client's share of a camera's packets. Use it from the runtime's thread.
#pragma once

#include "camera/api/call.h"

namespace watchpost {

class Viewer {
public:
    Viewer(const Call& call, StreamKind stream)
        : camera_(call.camera()), stream_(stream), patience_(call.station.budgets[Limit::Viewer]),
          longestLag_(call.station.budgets[Limit::Send]), claim_(camera_->addViewer(stream, packets_.sender())) {}

    /// Returns at least one packet, and a bounded part of all the packets that are waiting.
    Async<std::vector<Packet>> next() {
        constexpr qsizetype enoughBytes = 256 * 1024;
        std::optional<Packet> packet = packets_.tryReceive();
        if (!packet)
            packet = co_await timeout(patience_.name(), patience_.limit() + camera_->staleAfter(stream_),
                                      packets_.receive());
        // A viewer that reads, but too slowly, would hold ever more video, and see it ever later.
        if (packet && now() - dueOf(*packet) > longestLag_.limit())
            throw Fault(Fault::Step::Stream, "the viewer has fallen too far behind");
        std::vector<Packet> batch;
        for (qsizetype bytes = 0; packet; packet = bytes < enoughBytes ? packets_.tryReceive() : std::nullopt)
            bytes += batch.emplace_back(*packet).size();
        co_return batch;
    }
    /// Whether the packet is from before this viewer joined.
    [[nodiscard]] bool wasHeld(const Packet& packet) const { return packet.arrival < joined_; }
    /// Since when this viewer could have had the packet.
    [[nodiscard]] TimePoint dueOf(const Packet& packet) const { return std::max(packet.arrival, joined_); }

private:
    /// The queue holds twice the longest group of pictures that a new viewer is given at once.
    static constexpr std::size_t mostWaiting = 2 * 2000;

    std::shared_ptr<ServedCamera> camera_;
    StreamKind stream_;
    const Budget& patience_;
    const Budget& longestLag_;
    TimePoint joined_ = now();
    ThreadChannel<Packet> packets_{"video", mostWaiting};
    std::shared_ptr<void> claim_;
};

} // namespace watchpost
