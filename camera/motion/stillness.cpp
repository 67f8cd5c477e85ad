#include "camera/motion/stillness.h"

#include "camera/source/nal_units.h"

namespace watchpost {
namespace {

/// An empty frame is a slice header, and a fraction of a bit for each block.
constexpr qsizetype emptyHeaderBytes = 24;
constexpr qsizetype pixelsPerEmptyByte = 20'000;
/// Headers vary by a byte or two. Moving one block takes more, if not in one frame then over a few.
constexpr qsizetype headerJitter = 2;
constexpr double mostExcessBytes = 6;
constexpr double memory = 0.85;

} // namespace

bool Stillness::holdsFor(const Packet& packet, QSize pictureSize) {
    // The frame after a keyframe touches it up, so its size says nothing of what follows.
    if (std::exchange(afterKeyframe_, packet.keyframe()) || packet.keyframe())
        return false;
    qsizetype bytes = 0;
    for (const NalUnit& unit : nalUnitsOf(packet)) // Filler, which pads a constant bit rate, does not count.
        bytes += unit.kind == NalUnit::Kind::Picture ? unit.bytes.size() : 0;
    if (bytes == 0)
        return false;
    emptiest_ = std::min(emptiest_, bytes);
    excess_ = (excess_ * memory) + static_cast<double>(std::clamp<qsizetype>(bytes - emptiest_ - headerJitter, 0, 20));
    const qsizetype pixels = qsizetype{pictureSize.width()} * pictureSize.height();
    return emptiest_ <= emptyHeaderBytes + (pixels / pixelsPerEmptyByte) && excess_ <= mostExcessBytes;
}

} // namespace watchpost
