#include "camera/media/sound_encoder.h"

#include "camera/base/fault.h"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
}

namespace watchpost {

namespace {

constexpr qsizetype bytesPerSample = 2;

int encodedRateFor(const Track& sound) {
    const int rate = sound.codec->sample_rate;
    for (const int usual : {8000, 16'000, 32'000, 44'100}) {
        if (rate > 0 && rate <= usual)
            return usual;
    }
    return 48'000;
}

} // namespace

SoundEncoder::SoundEncoder(const Track& sound)
    : encoder_(avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_AAC))), decoder_(encodedRateFor(sound)) {
    encoder_->sample_rate = encodedRateFor(sound);
    encoder_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    av_channel_layout_default(&encoder_->ch_layout, 1);
    encoder_->bit_rate = std::min(3 * encoder_->sample_rate, 64'000);
    encoder_->time_base = {1, encoder_->sample_rate};
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_opt_set(encoder_->priv_data, "aac_coder", "fast", 0);

    const auto track = std::make_shared<Track>(AvPtr<AVCodecParameters>(avcodec_parameters_alloc()),
                                               1.0 / encoder_->sample_rate, false);
    if (avcodec_open2(encoder_.get(), nullptr, nullptr) < 0 ||
        avcodec_parameters_from_context(track->codec.get(), encoder_.get()) < 0)
        throw Fault(Fault::Step::Codec, "the sound cannot be encoded as AAC: " + lastAvComplaint());
    track_ = track;
}

/// Samples that come early are dropped, and a short pause is filled. After a longer jump the count starts anew.
void SoundEncoder::follow(qint64 stamp, QByteArray& samples) {
    const qint64 rate = encoder_->sample_rate;
    const qint64 late = waitingFrom_ ? stamp - (*waitingFrom_ + (waiting_.size() / bytesPerSample)) : 0;
    if (!waitingFrom_ || std::abs(late) > rate) {
        waitingFrom_ = stamp;
        waiting_.clear();
    } else if (late > rate / 20) {
        waiting_.append(late * bytesPerSample, 0);
    } else if (-late > rate / 20) {
        samples.remove(0, -late * bytesPerSample);
    }
}

std::vector<Packet> SoundEncoder::encode(const Packet& packet, double shift) {
    QByteArray samples = decoder_.decode(packet);
    if (const std::optional<double> stamp = packet.stamp(); stamp && !samples.isEmpty())
        follow(std::llround((*stamp + shift) * encoder_->sample_rate), samples);
    waiting_ += samples;

    std::vector<Packet> packets;
    for (const int count = encoder_->frame_size; waiting_.size() >= count * bytesPerSample;
         waiting_.remove(0, count * bytesPerSample)) {
        const AvPtr<AVFrame> frame(av_frame_alloc());
        frame->nb_samples = count;
        frame->format = encoder_->sample_fmt;
        frame->pts = waitingFrom_.value_or(0);
        waitingFrom_ = frame->pts + count;
        av_channel_layout_default(&frame->ch_layout, 1);
        if (av_frame_get_buffer(frame.get(), 0) < 0)
            throw std::bad_alloc();
        std::transform(reinterpret_cast<const qint16*>(waiting_.constData()),
                       reinterpret_cast<const qint16*>(waiting_.constData()) + count,
                       reinterpret_cast<float*>(frame->data[0]),
                       [](qint16 sample) { return static_cast<float>(sample) / 32768; });
        avcodec_send_frame(encoder_.get(), frame.get());
        for (AvPtr<AVPacket> data(av_packet_alloc()); avcodec_receive_packet(encoder_.get(), data.get()) >= 0;
             data.reset(av_packet_alloc()))
            packets.push_back({track_, std::move(data), packet.arrival, packet.delay});
    }
    return packets;
}

/// `avformat_query_codec` does not know every codec that a muxer writes, and a muxer writes some codecs that nothing
/// reads back.
bool holdsSound(std::string_view container, const Track& sound) {
    const AVCodecParameters& codec = *sound.codec;
    if (codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0)
        return false;
    switch (codec.codec_id) {
    case AV_CODEC_ID_AAC:
        return codec.extradata_size > 0;
    case AV_CODEC_ID_PCM_ALAW:
    case AV_CODEC_ID_PCM_MULAW:
        return container != "mp4";
    case AV_CODEC_ID_ADPCM_G722:
    case AV_CODEC_ID_MP2:
    case AV_CODEC_ID_MP3:
    case AV_CODEC_ID_OPUS:
    case AV_CODEC_ID_PCM_S16BE:
    case AV_CODEC_ID_PCM_S16LE:
        return container == "matroska";
    default:
        return false;
    }
}

bool sameSound(const Track& a, const Track& b) {
    return a.codec->codec_id == b.codec->codec_id && a.codec->sample_rate == b.codec->sample_rate &&
           a.codec->ch_layout.nb_channels == b.codec->ch_layout.nb_channels;
}

} // namespace watchpost
