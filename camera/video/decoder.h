// Decodes packets into upright frames. Use each object on one thread.
#pragma once

#include "camera/media/packet.h"

#include <vector>

namespace watchpost {

class Decoder {
public:
    /// Rough leaves out the deblocking filter. That saves a fifth of the work, and spoils frames until the next
    /// keyframe.
    enum class Quality : std::uint8_t { Exact, Rough };

    /// Each thread after the first holds a frame back, which only a recording can afford.
    explicit Decoder(int threads = 1) : threads_(threads) {}

    /// Returns the frames that this packet completes; a damaged packet gives no frames. Throws a `Fault` for a picture
    /// past the limit.
    std::vector<FramePtr> decode(const Packet& packet, Quality quality = Quality::Exact);
    /// Returns the frames that are still held back for reordering. The next packet must be a keyframe.
    std::vector<FramePtr> drain();
    [[nodiscard]] bool reorders() const;
    /// The quality of the frames that come now: rough from the first rough packet until the next keyframe.
    [[nodiscard]] Quality quality() const { return quality_; }

private:
    void open(const std::shared_ptr<const Track>& track);
    std::vector<FramePtr> receive();

    int threads_;
    std::shared_ptr<const Track> track_;
    AvPtr<AVCodecContext> context_;
    AvPtr<SwsContext> converter_;
    Quality quality_ = Quality::Exact;
};

} // namespace watchpost
