// Turns a camera's video into video in which the privacy mask is filled. Calls block and throw a `Fault`; use each
// object on one thread.
#pragma once

#include "camera/media/h264_encoder.h"
#include "camera/media/planes.h"
#include "camera/video/decoder.h"
#include "camera/video/frame_notes.h"
#include "camera/video/jpeg_check.h"

namespace watchpost {

class MaskPainter {
public:
    /// A frame, with the packet that it came in.
    struct Decoded {
        FramePtr frame;
        Packet source;
        bool isDamaged = false;
    };

    explicit MaskPainter(Shapes privacy) : privacy_(std::move(privacy)) {}

    /// Returns the frames that this packet completes, in the order in which they are shown.
    std::vector<Decoded> decode(const Packet& packet);
    /// Returns the masked frame as a packet with the times of its source, or nothing if the mask would not fit it.
    /// Any frame may be left out.
    std::vector<Packet> paint(const Decoded& decoded);

private:
    void followFormat(const Decoded& decoded);

    Shapes privacy_;
    Decoder decoder_;
    FrameNotes<Packet> sources_;
    std::optional<H264Encoder> encoder_;
    Stencil stencil_;
    Stencil stencilOfDamaged_;
    JpegCheck jpegCheck_;
    int unfitInARow_ = 0;
    bool hasHadKeyframe_ = false;
    bool hasErrorInGroup_ = false;
    std::tuple<QSize, int, std::shared_ptr<const Track>> format_; ///< The size, pixel format and track of the source.
    std::shared_ptr<Track> track_;
    Milliseconds encodedTo_{};
    std::optional<TimePoint> lastKeyframe_;
    TimePoint lastArrival_;
};

} // namespace watchpost
