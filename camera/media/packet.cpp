#include "camera/media/packet.h"

#include "camera/media/upright.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {

std::shared_ptr<Track> Track::of(const AVStream& stream) {
    auto track = std::make_shared<Track>();
    track->codec.reset(avcodec_parameters_alloc());
    if (!track->codec || avcodec_parameters_copy(track->codec.get(), stream.codecpar) < 0)
        throw std::bad_alloc();
    if (stream.sample_aspect_ratio.num > 0)
        track->codec->sample_aspect_ratio = stream.sample_aspect_ratio;
    track->secondsPerTick = av_q2d(stream.time_base);
    track->video = stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
    track->orientation = orientationOf(stream);
    return track;
}

std::shared_ptr<const Track> Track::of(Picture kind) {
    auto track = std::make_shared<Track>();
    track->codec.reset(avcodec_parameters_alloc());
    if (!track->codec)
        throw std::bad_alloc();
    track->codec->codec_type = AVMEDIA_TYPE_VIDEO;
    track->codec->codec_id = kind == Picture::Jpeg ? AV_CODEC_ID_MJPEG : AV_CODEC_ID_PNG;
    return track;
}

std::shared_ptr<Track> Track::copy() const {
    auto track = std::make_shared<Track>(AvPtr<AVCodecParameters>(avcodec_parameters_alloc()), secondsPerTick, video,
                                         sound, orientation);
    if (!track->codec || avcodec_parameters_copy(track->codec.get(), codec.get()) < 0)
        throw std::bad_alloc();
    return track;
}

Packet Packet::ofPicture(std::shared_ptr<const Track> track, QByteArrayView bytes) {
    AvPtr<AVPacket> data(av_packet_alloc());
    if (!data || av_new_packet(data.get(), static_cast<int>(bytes.size())) < 0)
        throw std::bad_alloc();
    std::copy(bytes.begin(), bytes.end(), data->data);
    data->flags = AV_PKT_FLAG_KEY;
    return {std::move(track), std::move(data), now()};
}

bool Packet::keyframe() const { return track->video && (data->flags & AV_PKT_FLAG_KEY) != 0; }

qsizetype Packet::size() const { return data->size; }

std::optional<double> Packet::stamp() const {
    if (data->pts == AV_NOPTS_VALUE)
        return std::nullopt;
    return static_cast<double>(data->pts) * track->secondsPerTick;
}

} // namespace watchpost
