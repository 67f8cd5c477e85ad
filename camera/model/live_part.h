// A second or two of an event, for uplinks that take events while they happen.
#pragma once

#include "camera/base/wall_clock.h"

#include <QByteArray>
#include <array>
#include <functional>

namespace watchpost {

struct LivePart {
    /// The best quality comes first.
    enum class Quality : std::uint8_t { Main, Sub, Picture };

    Quality quality = Quality::Main;
    /// For each `Quality`, whether the camera has parts in that quality at this time.
    std::array<bool, 3> available{};
    TimeRange range;
    TimePoint arrived; ///< The arrival of the part's first frame that no earlier part has.
    qint64 bytes = 0;  ///< The size of the part's packets.
    /// Makes a file that plays by itself. It blocks, may run on any thread, and throws a `Fault`.
    std::function<QByteArray()> make;
};

} // namespace watchpost
