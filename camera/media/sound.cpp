#include "camera/media/sound.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libswresample/swresample.h>
}

namespace watchpost {

void SoundQueue::push(const QByteArray& samples) {
    const std::scoped_lock lock(mutex_);
    samples_ = (samples_ + samples).right(mostBytes_);
}

QByteArray SoundQueue::take(qsizetype mostBytes) {
    const std::scoped_lock lock(mutex_);
    const QByteArray first = samples_.left(mostBytes - (mostBytes % 2));
    samples_.remove(0, first.size());
    return first;
}

void SoundDecoder::FreeResampler::operator()(SwrContext* resampler) const { swr_free(&resampler); }

void SoundDecoder::open(const std::shared_ptr<const Track>& track) {
    track_ = track;
    const AVCodec* codec = avcodec_find_decoder(track->codec->codec_id);
    context_.reset(avcodec_alloc_context3(codec));
    resampler_.reset(swr_alloc());
    if (!codec || avcodec_parameters_to_context(context_.get(), track->codec.get()) < 0 ||
        avcodec_open2(context_.get(), codec, nullptr) < 0)
        context_.reset();
}

QByteArray SoundDecoder::decode(const Packet& packet) {
    if (packet.track != track_)
        open(packet.track);
    QByteArray samples;
    if (!context_ || avcodec_send_packet(context_.get(), packet.data.get()) < 0)
        return samples;
    for (const AvPtr<AVFrame> frame(av_frame_alloc()); avcodec_receive_frame(context_.get(), frame.get()) >= 0;) {
        if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
        const AvPtr<AVFrame> plain(av_frame_alloc());
        av_channel_layout_default(&plain->ch_layout, 1);
        plain->format = AV_SAMPLE_FMT_S16;
        plain->sample_rate = rate_;
        if (swr_convert_frame(resampler_.get(), plain.get(), frame.get()) >= 0)
            samples.append(reinterpret_cast<const char*>(plain->data[0]), qsizetype{2} * plain->nb_samples);
        else // The sound's format has changed, and the next frame sets the resampler up anew.
            swr_close(resampler_.get());
    }
    return samples;
}

} // namespace watchpost
