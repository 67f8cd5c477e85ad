// Tells from a packet alone that it changes nothing, so that it need not be decoded.
//
// Only one kind of packet can tell: a frame that the encoder has left empty, as cameras with noise reduction and a
// variable bit rate do for a still scene. An encoder that spends a fixed rate on sensor noise hides a small figure
// completely in its sizes, and there every frame is decoded.
#pragma once

#include "camera/media/packet.h"

#include <QSize>

namespace watchpost {

class Stillness {
public:
    /// Call this for every video packet, in order. `slow` is as for MotionDetector::analyse.
    bool holdsFor(const Packet& packet, QSize pictureSize, bool slow);

private:
    bool isEmpty(qsizetype bytes, QSize pictureSize);
    bool repeatsLastKeyframe(qsizetype bytes, TimePoint arrival, bool slow);

    qsizetype emptiest_ = std::numeric_limits<qsizetype>::max();
    double excess_ = 0;
    int emptyInARow_ = 0;
    bool afterKeyframe_ = false;
    bool keyframeRepeated_ = false;
    qsizetype keyframeBytes_ = 0; ///< The size of the last keyframe that was decoded.
    TimePoint keyframeArrival_;   ///< When that keyframe came.
    qsizetype lastKeyframeBytes_ = 0;
    int sameInARow_ = 0;
};

} // namespace watchpost
