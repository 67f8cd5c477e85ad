// Takes packets of the first video and the first audio stream out of an open FFmpeg input.
#pragma once

#include "camera/media/packet.h"

#include <optional>

namespace watchpost {

class Demuxer {
public:
    /// Throws a `Fault` if there is no video that can be decoded. The input must outlive the demuxer.
    explicit Demuxer(AVFormatContext& input);

    /// Blocks for the next packet. Returns nothing at the end or on an error, which `lastCode` tells apart.
    std::optional<Packet> next();
    [[nodiscard]] int lastCode() const { return lastCode_; }
    [[nodiscard]] std::shared_ptr<const Track> video() const { return video_; }

private:
    AVFormatContext& input_;
    int videoIndex_ = -1;
    int audioIndex_ = -1;
    std::shared_ptr<Track> video_;
    std::shared_ptr<Track> audio_;
    int lastCode_ = 0;
};

} // namespace watchpost
