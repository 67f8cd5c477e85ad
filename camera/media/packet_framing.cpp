#include "camera/media/packet_framing.h"

#include "camera/base/fault.h"

#include <QDataStream>
#include <QIODevice>
#include <QtEndian>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

enum class RecordKind : quint8 { Tracks, Video, Sound };

constexpr qsizetype lengthBytes = sizeof(quint32);

template <class... Values>
QByteArray recordOf(RecordKind kind, const Values&... values) {
    QByteArray record;
    QDataStream out(&record, QIODevice::WriteOnly);
    out.setVersion(QDataStream::Qt_6_0);
    ((out << quint32{0} << kind) << ... << values);
    qToBigEndian(static_cast<quint32>(record.size() - lengthBytes), record.data());
    return record;
}

QByteArray borrowed(const std::uint8_t* bytes, int size) {
    return QByteArray::fromRawData(reinterpret_cast<const char*>(bytes), size);
}

/// The codec goes by name, since FFmpeg's numbers differ between versions.
QByteArray describeTrack(const Track* track) {
    if (!track)
        return {};
    const AVCodecParameters& codec = *track->codec;
    return recordOf(RecordKind::Tracks, QByteArray(avcodec_get_name(codec.codec_id)), track->secondsPerTick,
                    borrowed(codec.extradata, codec.extradata_size), codec.sample_aspect_ratio.num,
                    codec.sample_aspect_ratio.den, codec.sample_rate, codec.ch_layout.nb_channels,
                    track->orientation.aspect, static_cast<quint8>(track->orientation.rotation / 90))
        .sliced(lengthBytes + 1);
}

/// Returns null if no track is described, or if this machine cannot decode the codec.
std::shared_ptr<Track> describedTrack(const QByteArray& description, AVMediaType type) {
    QDataStream in(description);
    in.setVersion(QDataStream::Qt_6_0);
    auto track = std::make_shared<Track>(AvPtr<AVCodecParameters>(avcodec_parameters_alloc()));
    AVCodecParameters& codec = *track->codec;
    QByteArray name;
    QByteArray header;
    int channels = 0;
    quint8 quarterTurns = 0;
    in >> name >> track->secondsPerTick >> header >> codec.sample_aspect_ratio.num >> codec.sample_aspect_ratio.den >>
        codec.sample_rate >> channels >> track->orientation.aspect >> quarterTurns;
    track->orientation.rotation = quarterTurns % 4 * 90;
    const AVCodecDescriptor* known = avcodec_descriptor_get_by_name(name.constData());
    if (!known || known->type != type || !avcodec_find_decoder(known->id))
        return nullptr;
    track->video = type == AVMEDIA_TYPE_VIDEO;
    codec.codec_type = type;
    codec.codec_id = known->id;
    if (channels > 0)
        av_channel_layout_default(&codec.ch_layout, channels);
    codec.extradata_size = static_cast<int>(header.size());
    codec.extradata = static_cast<std::uint8_t*>(av_mallocz(header.size() + AV_INPUT_BUFFER_PADDING_SIZE));
    std::ranges::copy(header, codec.extradata);
    return track;
}

qint64 inMicroseconds(TimePoint time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
}

TimePoint fromMicroseconds(qint64 count) {
    return TimePoint(std::chrono::microseconds(std::clamp<qint64>(count, 0, 1LL << 50)));
}

} // namespace

QByteArray PacketEncoder::encode(const Packet& packet) {
    QByteArray bytes;
    if (packet.track->video && video_ != packet.track) {
        video_ = packet.track;
        bytes = recordOf(RecordKind::Tracks, describeTrack(video_.get()), describeTrack(video_->sound.get()));
    }
    return bytes + recordOf(packet.track->video ? RecordKind::Video : RecordKind::Sound,
                            inMicroseconds(packet.captured()), qint64{packet.data->pts}, packet.keyframe(),
                            borrowed(packet.data->data, packet.data->size));
}

std::vector<Packet> PacketDecoder::decode(QByteArrayView bytes, TimePoint arrival, Duration shift) {
    pending_.append(bytes);
    std::vector<Packet> packets;
    while (pending_.size() >= lengthBytes) {
        const qsizetype length = qFromBigEndian<quint32>(pending_.constData());
        if (length > largestPart + 1024)
            throw Fault(Fault::Step::Stream, "the station sent something that is not video");
        if (pending_.size() < lengthBytes + length)
            break;
        if (const auto packet =
                readRecord(QByteArray::fromRawData(pending_.constData() + lengthBytes, length), arrival, shift))
            packets.push_back(*packet);
        pending_.remove(0, lengthBytes + length);
    }
    return packets;
}

std::optional<Packet> PacketDecoder::readRecord(const QByteArray& record, TimePoint arrival, Duration shift) {
    QDataStream in(record);
    in.setVersion(QDataStream::Qt_6_0);
    RecordKind kind{};
    QByteArray bytes;
    in >> kind;
    if (kind == RecordKind::Tracks) {
        QByteArray sound;
        in >> bytes >> sound;
        const std::shared_ptr<Track> video = describedTrack(bytes, AVMEDIA_TYPE_VIDEO);
        if (!video)
            throw Fault(Fault::Step::Codec, "this computer cannot decode the camera's video");
        video->sound = describedTrack(sound, AVMEDIA_TYPE_AUDIO);
        video_ = video;
        return std::nullopt;
    }

    qint64 captured = 0;
    qint64 stamp = 0;
    bool keyframe = false;
    in >> captured >> stamp >> keyframe >> bytes;
    const auto track = video_ && kind == RecordKind::Sound ? video_->sound : video_;
    if (!track || bytes.isEmpty() || kind > RecordKind::Sound)
        return std::nullopt;

    AvPtr<AVPacket> data(av_packet_alloc());
    if (!data || av_new_packet(data.get(), static_cast<int>(bytes.size())) < 0)
        throw std::bad_alloc();
    std::ranges::copy(bytes, data->data);
    data->pts = stamp;
    data->flags = keyframe ? AV_PKT_FLAG_KEY : 0;
    return Packet{track, std::move(data), arrival,
                  std::max<Duration>(arrival - fromMicroseconds(captured) - shift, 0s)};
}

} // namespace watchpost
