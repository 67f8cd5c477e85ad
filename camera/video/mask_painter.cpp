#include "camera/video/mask_painter.h"

#include "camera/media/renderer.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

constexpr int levelOfMask = 40;
constexpr Duration betweenKeyframes = 1950ms;
constexpr std::size_t deepestReordering = 32;

} // namespace

/// The decoder is given each packet's number as its stamp, since a camera's own stamps may be missing or repeated.
std::vector<MaskPainter::Decoded> MaskPainter::decode(const Packet& packet) {
    AvPtr<AVPacket> data(av_packet_clone(packet.data.get()));
    data->pts = data->dts = ++lastNumber_;
    awaited_.push_back(packet);
    if (awaited_.size() > deepestReordering)
        awaited_.pop_front();

    std::vector<Decoded> decoded;
    for (const FramePtr& frame : decoder_.decode({packet.track, std::move(data)})) {
        const qint64 back = frame->pts == AV_NOPTS_VALUE
                                ? 0
                                : std::clamp<qint64>(lastNumber_ - frame->pts, 0, std::ssize(awaited_) - 1);
        decoded.push_back({frame, awaited_.rbegin()[back]});
    }
    return decoded;
}

void MaskPainter::followFormat(const Decoded& decoded) {
    const std::tuple format{sizeOf(*decoded.frame), decoded.frame->format, decoded.source.track};
    if (format == format_)
        return;
    format_ = format;
    encoder_.emplace(*decoded.frame);
    lastKeyframe_.reset();
    const Track& source = *decoded.source.track;
    track_ = encoder_->track()->copy();
    track_->sound = source.sound;
    if (source.secondsPerTick > 0)
        track_->secondsPerTick = source.secondsPerTick;
    // The mask is made a little larger, since the camera's own encoder has smeared its edge.
    cv::Mat hidden = rasterOf(privacy_, {track_->codec->width / 2, track_->codec->height / 2});
    cv::dilate(hidden, hidden, {}, {-1, -1}, 2);
    stencil_ = Stencil(hidden);
}

std::vector<Packet> MaskPainter::paint(const Decoded& decoded) {
    followFormat(decoded);
    const Packet& source = decoded.source;
    AVFrame& copy = *encoder_->copyOf(*decoded.frame);
    stencil_.fill(copy, levelOfMask);
    if (!lastKeyframe_ || std::chrono::abs(source.captured() - *lastKeyframe_) >= betweenKeyframes) {
        copy.pict_type = AV_PICTURE_TYPE_I;
        lastKeyframe_ = source.captured();
    }
    encodedTo_ = std::max(encodedTo_ + 1ms, Milliseconds(toMilliseconds(source.captured().time_since_epoch())));
    lastArrival_ = std::max(lastArrival_, source.arrival); // A frame that was reordered comes out after a later packet.

    std::vector<Packet> packets = encoder_->encodeOwn(copy, encodedTo_);
    for (Packet& packet : packets) {
        AvPtr<AVPacket> data(av_packet_clone(packet.data.get()));
        data->duration = 0;
        if (source.track->secondsPerTick > 0) {
            data->pts = data->dts = source.data->pts;
            data->duration = source.data->duration;
        }
        packet = {.track = track_,
                  .data = std::move(data),
                  .arrival = lastArrival_,
                  .delay = lastArrival_ - source.captured(),
                  .damaged = source.damaged};
    }
    return packets;
}

} // namespace watchpost
