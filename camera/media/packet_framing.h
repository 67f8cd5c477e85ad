// Turns packets into bytes, for a window on another machine. Unlike a container, this format holds no frame back, and
// tells when each frame was captured. Each record is its length and then a QDataStream: a pair of tracks, or a packet
// of the latest pair.
#pragma once

#include "camera/media/packet.h"

namespace watchpost {

class PacketEncoder {
public:
    [[nodiscard]] QByteArray encode(const Packet& packet);

private:
    std::shared_ptr<const Track> video_;
};

class PacketDecoder {
public:
    /// Returns the packets that these bytes complete, with the network's delay added to their own. `shift` converts the
    /// sender's clock to ours. Throws a `Fault`.
    std::vector<Packet> decode(QByteArrayView bytes, TimePoint arrival, Duration shift);

private:
    std::optional<Packet> readRecord(const QByteArray& record, TimePoint arrival, Duration shift);

    QByteArray pending_;
    std::shared_ptr<const Track> video_;
};

} // namespace watchpost
