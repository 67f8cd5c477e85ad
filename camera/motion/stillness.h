// Tells from a packet alone that it changes nothing, so that it need not be decoded.
//
// Only one kind of packet can tell: a frame that the encoder has left empty, as cameras with noise reduction and a
// variable bit rate do for a still scene. An encoder that spends a fixed rate on sensor noise hides a small figure
// completely in its sizes, and there every frame is decoded.
#pragma once

#include "camera/source/packet.h"

#include <QSize>

namespace watchpost {

class Stillness {
public:
    /// Call it for every video packet, in order. A keyframe and the frame after it are never still.
    bool holdsFor(const Packet& packet, QSize pictureSize);

private:
    qsizetype emptiest_ = std::numeric_limits<qsizetype>::max();
    double excess_ = 0;
    bool afterKeyframe_ = false;
};

} // namespace watchpost
