#include "camera/media/demuxer.h"

#include "camera/base/fault.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <span>

namespace watchpost {

Demuxer::Demuxer(AVFormatContext& input) : input_(input) {
    for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
        const AVMediaType type = stream->codecpar->codec_type;
        if (type == AVMEDIA_TYPE_VIDEO && !video_ && (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
            videoIndex_ = stream->index;
            video_ = Track::of(*stream);
        } else if (type == AVMEDIA_TYPE_AUDIO && !audio_) {
            audioIndex_ = stream->index;
            audio_ = Track::of(*stream);
        }
    }
    if (!video_)
        throw Fault(Fault::Step::Codec, "the stream has no video");
    video_->sound = audio_;
    if (!avcodec_find_decoder(video_->codec->codec_id))
        throw Fault(Fault::Step::Codec, "the video's codec is not supported; set the camera to H.264, H.265 or MJPEG");
}

std::optional<Packet> Demuxer::next() {
    // A damaged packet is no reason to hang up, but a reader that only fails must not spin.
    constexpr int mostDamagedInARow = 100;
    for (int damaged = 0; damaged < mostDamagedInARow;) {
        AvPtr<AVPacket> data(av_packet_alloc());
        lastCode_ = av_read_frame(&input_, data.get());
        if (lastCode_ == AVERROR_INVALIDDATA || lastCode_ == AVERROR(EAGAIN)) {
            ++damaged;
        } else if (lastCode_ < 0) {
            break;
        } else if (data->size > 0 && (data->stream_index == videoIndex_ || data->stream_index == audioIndex_)) {
            auto track = data->stream_index == videoIndex_ ? video_ : audio_;
            return Packet{std::move(track), std::move(data), now()};
        }
    }
    return std::nullopt;
}

} // namespace watchpost
