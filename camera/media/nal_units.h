// The units of an H.264 or H.265 packet, as RTSP delivers them: each behind a start code.
#pragma once

#include "camera/media/packet.h"

#include <vector>

namespace watchpost {

struct NalUnit {
    enum class Kind : std::uint8_t { Picture, Parameters, Other };
    Kind kind;
    QByteArrayView bytes;
};

/// Returns the packet's units, which point into the packet. There are no units for another codec, or for the
/// length-prefixed form that files have.
[[nodiscard]] std::vector<NalUnit> nalUnitsOf(const Packet& packet);

/// Whether an H.264 packet that is marked as a keyframe only begins a gradual refresh.
[[nodiscard]] bool beginsRollingRefresh(const Packet& keyframe);

} // namespace watchpost
