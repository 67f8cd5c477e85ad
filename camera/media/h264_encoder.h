// Encodes frames as H.264 that any phone plays, with no delay and on the caller's thread. Calls block and throw a
// `Fault`; use each object on one thread.
#pragma once

#include "camera/media/packet.h"

#include <vector>

namespace watchpost {

class H264Encoder {
public:
    /// Each frame is scaled to `size`. The rate may be exceeded by one second's worth.
    H264Encoder(QSize size, int framesPerSecond, qint64 bitsPerSecond);
    /// Keeps the size, the shape and the colours of frames like this one, at a quality that serves as evidence. It
    /// makes a keyframe only of a frame that is marked as one.
    explicit H264Encoder(const AVFrame& model);

    /// The track's stamps are in milliseconds.
    [[nodiscard]] const std::shared_ptr<const Track>& track() const { return track_; }
    /// Each frame's time must be later than the last one's.
    std::vector<Packet> encode(const AVFrame& frame, Milliseconds time) { return encodeOwn(*copyOf(frame), time); }

    /// Returns the frame at the encoder's size and as 4:2:0 planes. The caller may draw on it until the next call.
    [[nodiscard]] AVFrame* copyOf(const AVFrame& frame);
    /// Encodes a result of `copyOf`.
    std::vector<Packet> encodeOwn(AVFrame& copy, Milliseconds time);

private:
    void prepare(QSize size, int framesPerSecond, qint64 bitsPerSecond);
    void open(const char* options);
    void prepareScaler(const AVFrame& frame);
    void followFrameRate(Milliseconds time);

    AvPtr<AVCodecContext> encoder_;
    AvPtr<AVFrame> copy_;
    AvPtr<SwsContext> scaler_;
    /// The width, the height and the pixel format that the scaler takes, and whether of full range.
    std::tuple<int, int, int, bool> scalerInput_;
    qint64 bitsPerSecond_ = 0; ///< The rate is zero if the encoder was told the frame rate.
    std::optional<Milliseconds> lastTime_;
    double meanPauseMs_ = 0;
    std::shared_ptr<const Track> track_;
};

/// Throws a `Fault` for a negative result of FFmpeg.
void requireEncoded(int code);

} // namespace watchpost
