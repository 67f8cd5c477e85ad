// Fits the first packets of a new connection to what came before. Many cameras open with all that they have made
// since their last keyframe, in one burst.
#pragma once

#include "camera/media/packet.h"

#include <vector>

namespace watchpost {

/// A frame can only arrive late, so the least delayed packet of each track dates the others.
void backdate(std::vector<Packet>& opening);

/// Takes out what an earlier connection has delivered, up to and with its last frame. Returns whether the rest
/// continues that very frame, so that one clip can hold both. If not, only whole groups of pictures are taken out.
bool removeOverlap(std::vector<Packet>& opening, const Packet& last);
/// The same for a clip that has ended with that frame. The next one has to begin with a keyframe.
void removeRepeatedGroups(std::vector<Packet>& opening, const Packet& last);

/// Whether all that a connection ever delivered came before that frame of another, or within the span after it with
/// no sign of going on from it.
[[nodiscard]] bool endsBy(const std::vector<Packet>& packets, const Packet& last, Duration span);

} // namespace watchpost
