#include "camera/video/mask_painter.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

constexpr int levelOfMask = 40;
constexpr int mostUnfitInARow = 8;
constexpr Duration betweenKeyframes = 1950ms;

} // namespace

std::vector<MaskPainter::Decoded> MaskPainter::decode(const Packet& packet) {
    hasHadKeyframe_ |= packet.keyframe();
    if (!hasHadKeyframe_) // The decoder of H.265 would build grey frames on a picture that it has made up.
        return {};
    // Frames that were built on pictures from before a skip could carry hidden pixels out from under the mask.
    if (packet.followsSkip)
        decoder_.drain();
    std::vector<Decoded> decoded;
    for (const FramePtr& frame : decoder_.decode(sources_.attach(packet, packet))) {
        const Packet source = sources_.takeNoteOf(*frame).value_or(packet);
        hasErrorInGroup_ = frame->decode_error_flags != 0 || (hasErrorInGroup_ && !source.keyframe());
        decoded.push_back({frame, source, source.damaged || hasErrorInGroup_});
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
    cv::dilate(hidden, hidden, {}, {-1, -1}, 16); // A decoder patches lost blocks with those nearby.
    stencilOfDamaged_ = Stencil(hidden);
}

std::vector<Packet> MaskPainter::paint(const Decoded& decoded) {
    const Packet& source = decoded.source;
    const bool isUnfit =
        source.track->codec->codec_id == AV_CODEC_ID_MJPEG && !jpegCheck_.passes({source.data->data, source.size()});
    unfitInARow_ = isUnfit ? unfitInARow_ + 1 : 0;
    if (unfitInARow_ > mostUnfitInARow)
        throw Fault(Fault::Step::Codec, "the camera's pictures are damaged, so the privacy mask would not fit them");
    if (isUnfit)
        return {};
    followFormat(decoded);
    AVFrame& copy = *encoder_->copyOf(*decoded.frame);
    (decoded.isDamaged ? stencilOfDamaged_ : stencil_).fill(copy, levelOfMask);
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
