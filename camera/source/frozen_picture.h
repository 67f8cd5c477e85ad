// Notices a camera that sends the very same picture again and again. A real sensor's noise never does that.
#pragma once

#include "camera/media/packet.h"

namespace watchpost {

class FrozenPicture {
public:
    static constexpr Duration toldAfter = 10s;

    /// Only JPEG and PNG count, since a still scene's H.264 does repeat.
    void take(const Packet& packet);
    /// Up to the newest picture. Zero until it is long enough to tell of.
    [[nodiscard]] Duration unchangedFor() const {
        return newest_ - changed_ >= toldAfter ? newest_ - changed_ : Duration();
    }

private:
    std::optional<Packet> last_;
    TimePoint changed_;
    TimePoint newest_;
};

} // namespace watchpost
