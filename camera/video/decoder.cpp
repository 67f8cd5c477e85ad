#include "camera/video/decoder.h"

#include "camera/base/fault.h"
#include "camera/media/upright.h"

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {

void Decoder::open(const std::shared_ptr<const Track>& track) {
    const AVCodec* codec = avcodec_find_decoder(track->codec->codec_id);
    context_.reset(avcodec_alloc_context3(codec));
    int code = avcodec_parameters_to_context(context_.get(), track->codec.get());
    context_->max_pixels = mostPixels;
    context_->thread_count = threads_;
    if (code >= 0)
        code = avcodec_open2(context_.get(), codec, nullptr);
    if (code < 0)
        throw Fault(Fault::Step::Codec, "the video cannot be decoded: " + lastAvComplaint());
    track_ = track;
}

std::vector<FramePtr> Decoder::decode(const Packet& packet, Quality quality) {
    if (packet.track != track_)
        open(packet.track);
    if (packet.keyframe() || quality == Quality::Rough)
        quality_ = quality;
    context_->skip_loop_filter = quality_ == Quality::Rough ? AVDISCARD_ALL : AVDISCARD_DEFAULT;
    if (avcodec_send_packet(context_.get(), packet.data.get()) < 0 &&
        qint64{context_->coded_width} * context_->coded_height > mostPixels)
        throw Fault(Fault::Step::Codec,
                    QString("the picture is too large: the limit is %1 megapixels").arg(mostPixels / 1000000));
    return receive();
}

std::vector<FramePtr> Decoder::drain() {
    if (!context_)
        return {};
    avcodec_send_packet(context_.get(), nullptr);
    auto frames = receive();
    avcodec_flush_buffers(context_.get());
    return frames;
}

bool Decoder::reorders() const { return context_ && context_->has_b_frames > 0; }

std::vector<FramePtr> Decoder::receive() {
    std::vector<FramePtr> frames;
    while (true) {
        AvPtr<AVFrame> frame(av_frame_alloc());
        if (avcodec_receive_frame(context_.get(), frame.get()) < 0)
            return frames;
        if (frame->sample_aspect_ratio.num <= 0)
            frame->sample_aspect_ratio = track_->codec->sample_aspect_ratio;
        frames.emplace_back(upright(std::move(frame), track_->orientation, converter_));
    }
}

} // namespace watchpost
