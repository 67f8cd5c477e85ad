#include "camera/motion/stillness.h"

#include "camera/media/nal_units.h"

namespace watchpost {
namespace {

/// An empty frame is a slice header, and a fraction of a bit for each block.
constexpr qsizetype emptyHeaderBytes = 24;
constexpr qsizetype pixelsPerEmptyByte = 20'000;
/// Headers vary by a byte or two. Moving one block takes more bytes, if not in one frame then over a few.
constexpr qsizetype headerJitter = 2;
constexpr double mostExcessBytes = 6;
constexpr double memory = 0.85;
/// This is the detector's window of proof: movement before this many empty frames cannot add to any after them.
constexpr int emptyFramesThatEndProof = 8;
/// Noise varies a still scene's keyframes by a few percent.
constexpr qsizetype keyframeJitterPercent = 5;
constexpr int sameKeyframesDecoded = 2;
/// The background still has to follow the daylight.
constexpr Duration longestBlindness = 10s;

/// Counts the packet's bytes of picture, without the filler that pads a constant bit rate. Returns 0 if the codec does
/// not say.
qsizetype pictureBytesOf(const Packet& packet) {
    qsizetype bytes = 0;
    for (const NalUnit& unit : nalUnitsOf(packet))
        bytes += unit.kind == NalUnit::Kind::Picture ? unit.bytes.size() : 0;
    return bytes;
}

} // namespace

bool Stillness::holdsFor(const Packet& packet, QSize pictureSize, bool slow) {
    const qsizetype bytes = pictureBytesOf(packet);
    if (packet.keyframe())
        keyframeRepeated_ = repeatsLastKeyframe(bytes, packet.arrival, slow);
    // The frame after a keyframe touches it up, so its size says nothing of what follows.
    const bool touchesUp = afterKeyframe_;
    afterKeyframe_ = packet.keyframe();
    if (touchesUp || packet.keyframe()) {
        emptyInARow_ = 0;
        return keyframeRepeated_;
    }
    const bool empty = isEmpty(bytes, pictureSize);
    emptyInARow_ = empty ? std::min(emptyInARow_ + 1, emptyFramesThatEndProof) : 0;
    return empty;
}

bool Stillness::isEmpty(qsizetype bytes, QSize pictureSize) {
    if (bytes == 0)
        return false;
    emptiest_ = std::min(emptiest_, bytes);
    excess_ = (excess_ * memory) + static_cast<double>(std::clamp<qsizetype>(bytes - emptiest_ - headerJitter, 0, 20));
    const qsizetype pixels = qsizetype{pictureSize.width()} * pictureSize.height();
    return emptiest_ <= emptyHeaderBytes + (pixels / pixelsPerEmptyByte) && excess_ <= mostExcessBytes;
}

/// A keyframe and its touch-up may hide anything, but between empty frames they are only two frames, and an event takes
/// three. If a third frame is not empty, both are decoded.
bool Stillness::repeatsLastKeyframe(qsizetype bytes, TimePoint arrival, bool slow) {
    const bool alike = std::abs(bytes - keyframeBytes_) * 100 <= keyframeBytes_ * keyframeJitterPercent;
    // Noise never gives two keyframes the same size. Two of one size may be the same picture, which only decoding can
    // tell.
    const bool same = std::abs(bytes - lastKeyframeBytes_) <= headerJitter;
    lastKeyframeBytes_ = bytes;
    sameInARow_ = same ? std::min(sameInARow_ + 1, sameKeyframesDecoded + 1) : 0;
    const bool mayBeFrozen = same && sameInARow_ <= sameKeyframesDecoded;
    if (!slow && alike && !mayBeFrozen && emptyInARow_ == emptyFramesThatEndProof &&
        arrival - keyframeArrival_ < longestBlindness)
        return true;
    keyframeBytes_ = bytes;
    keyframeArrival_ = arrival;
    return false;
}

} // namespace watchpost
