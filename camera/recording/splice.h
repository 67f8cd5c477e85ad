// Fits the first packets of a new connection to what came before. Many cameras open with all that they have made
// since their last keyframe, in one burst.
#pragma once

#include "camera/media/packet.h"

#include <vector>

namespace watchpost {

/// From when a connection's first packets can be dated. FFmpeg gives the very first frame no stamp, so a stall just
/// after that frame shows only in the frames that follow. There must be a packet.
[[nodiscard]] TimePoint datableFrom(const std::vector<Packet>& opening);

/// A frame can only arrive late, so the least delayed packet of each track dates the others.
void backdate(std::vector<Packet>& opening);

/// Removes the packets that an earlier connection has delivered, up to and including its frame `last`. Returns whether
/// the rest continues that very frame, so that one clip can hold both. If not, only whole groups of pictures are
/// removed.
bool removeOverlap(std::vector<Packet>& opening, const Packet& last);
/// Removes the overlap with a clip that has ended with the frame `last`. The next clip has to begin with a keyframe.
void removeRepeatedGroups(std::vector<Packet>& opening, const Packet& last);

/// Whether all the video that a connection ever delivered came before another connection's frame `last`, or within
/// `span` after that frame with no sign of continuing from it.
[[nodiscard]] bool endsBy(const std::vector<Packet>& packets, const Packet& last, Duration span);

} // namespace watchpost
