// What a file must be told about its video, read from a keyframe's headers with no decoding.
#pragma once

#include "camera/media/packet.h"

#include <QByteArray>
#include <QSize>

namespace watchpost {

struct VideoFormat {
    /// The size is empty if the headers do not tell.
    static VideoFormat of(const Packet& keyframe);

    [[nodiscard]] bool continues(const VideoFormat& other) const {
        return codec == other.codec && size == other.size && pixelFormat == other.pixelFormat;
    }

    int codec = 0;
    QSize size;
    int pixelFormat = -1;
    QByteArray parameterSets;
};

} // namespace watchpost
