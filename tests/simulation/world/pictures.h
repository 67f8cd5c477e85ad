// Tiny pictures of a yard, as JPEG or as H.264. The H.264 is written here, sample by sample, so that it costs almost
// nothing and is the same with every version of every library.
#pragma once

#include "camera/media/packet.h"

#include <QByteArray>

namespace watchpost::simulated {

struct Scene {
    /// The visitor crosses the picture in eight steps, a little lower each time, so that two looks seldom agree.
    static constexpr int visitorPlaces = 56;

    std::optional<int> visitorAt;
    bool isCovered = false;
    int noise = 0; ///< Which of the sensor's patterns of noise the picture has.

    bool operator==(const Scene&) const = default;
};

/// The mark lies in the picture's bytes, where no decoder looks.
[[nodiscard]] QByteArray jpegOf(const Scene& scene, const std::string& mark);

class H264Encoder {
public:
    static constexpr int ticksPerSecond = 90'000;
    [[nodiscard]] static std::shared_ptr<const Track> track();

    /// The first frame must be a keyframe. Any other frame holds only the blocks that have changed.
    [[nodiscard]] QByteArray encode(Scene scene, bool isKeyframe, const std::string& mark);

private:
    QByteArray luma_;
    Scene scene_;
    unsigned frameNumber_ = 0;
};

} // namespace watchpost::simulated
