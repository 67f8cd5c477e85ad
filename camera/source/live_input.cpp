#include "camera/source/live_input.h"

#include "camera/base/fault.h"
#include "camera/media/demuxer.h"
#include "camera/net/http.h"
#include "camera/source/delay_meter.h"
#include "camera/source/stamp_corrector.h"

#include <span>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {

namespace {

/// Dates the packets of one track.
template <class Corrector>
class TrackClock {
public:
    void date(Packet& packet) {
        if (const std::optional<double> stamp = packet.stamp()) {
            if (const double corrected = corrector.correct(*stamp, packet.arrival); corrected != *stamp) {
                AvPtr<AVPacket> data(av_packet_clone(packet.data.get()));
                data->pts = std::llround(corrected / packet.track->secondsPerTick);
                packet.data = std::move(data);
            }
        }
        packet.delay = meter_.measure(packet.stamp(), packet.arrival);
        if (packet.delay > 0s)
            corrector.noteDelay();
    }

    Corrector corrector;

private:
    DelayMeter meter_;
};

/// Marks the frames from a loss of packets until the next whole keyframe.
class DamageTracker {
public:
    void mark(Packet& frame) {
        // The parser holds a frame back, so the loss may be in this frame or in the next.
        const bool isNewLoss = rtpLosses() != losses_;
        losses_ = rtpLosses();
        damaged_ = isNewLoss || nextIsSuspect_ || (damaged_ && !frame.keyframe());
        nextIsSuspect_ = isNewLoss;
        frame.damaged = damaged_;
    }

private:
    qint64 losses_ = rtpLosses();
    bool damaged_ = false;
    bool nextIsSuspect_ = false;
};

/// MPEG-TS and FLV name their tracks only in the stream, and MPEG audio names its rate only there.
bool needsProbing(const AVFormatContext& input) {
    return (input.ctx_flags & AVFMTCTX_NOHEADER) != 0 ||
           std::ranges::any_of(std::span(input.streams, input.nb_streams), [](const AVStream* stream) {
               return stream->codecpar->codec_id == AV_CODEC_ID_MP2 || stream->codecpar->codec_id == AV_CODEC_ID_MP3;
           });
}

bool bringsNewFormat(const Packet& packet) {
    std::size_t size = 0;
    const std::uint8_t* header = av_packet_get_side_data(packet.data.get(), AV_PKT_DATA_NEW_EXTRADATA, &size);
    const AVCodecParameters& codec = *packet.track->codec;
    return header && !std::ranges::equal(std::span(header, size), std::span(codec.extradata, codec.extradata_size));
}

} // namespace

void requireShortPath(const Address& address, const char* protocol) {
    constexpr qsizetype longestPath = 1023;
    if (address.path.toUtf8().size() > longestPath)
        throw Fault(Fault::Step::Address,
                    QString("the path is too long for %1 (%2 bytes, with its query)").arg(protocol).arg(longestPath));
}

void throwIfUnreached(int code, const QString& complaint, const Address& address) {
    if (code == AVERROR(ECONNREFUSED) || code == AVERROR(EHOSTUNREACH) || code == AVERROR(ENETUNREACH) ||
        code == AVERROR(ETIMEDOUT))
        throwCannotConnect(address, AVUNERROR(code));
    if (complaint.startsWith("Failed to resolve"))
        throw Unreachable(Fault::Step::Name, complaint.contains(address.host)
                                                 ? "the name " + address.host + " was not found"
                                                 : "the camera redirects to a name that was not found");
}

void deliverLive(AVFormatContext& input, const Address& address, PacketSink& sink, const std::stop_token& stop) {
    if (needsProbing(input)) {
        sink.connected();
        avformat_find_stream_info(&input, nullptr);
    }
    Demuxer demuxer(input);
    sink.connected();

    TrackClock<StampCorrector> video;
    TrackClock<SoundCorrector> audio;
    DamageTracker damage;
    while (auto packet = demuxer.next()) {
        if (stop.stop_requested())
            return;
        if (bringsNewFormat(*packet))
            throw Fault(Fault::Step::Stream, address.host + " has changed its format");
        if (packet->track->video) {
            damage.mark(*packet);
            video.date(*packet);
            if (const std::optional<double> stamp = packet->stamp())
                audio.corrector.noteVideo(*stamp, packet->arrival);
        } else {
            audio.date(*packet);
        }
        sink.take(*packet);
    }
    if (demuxer.lastCode() == AVERROR_EOF || demuxer.lastCode() == AVERROR(ECONNRESET))
        throw Fault(Fault::Step::Stream, address.host + " closed the connection");
    throw Fault(Fault::Step::Stream, "the stream broke: " + avErrorText(demuxer.lastCode()));
}

void deliverFlv(AVIOContext& bytes, const Address& address, PacketSink& sink, const std::stop_token& stop) {
    AVFormatContext* opened = avformat_alloc_context();
    opened->pb = &bytes;
    opened->max_analyze_duration = AV_TIME_BASE;
    opened->fps_probe_size = 0;
    const int code = avformat_open_input(&opened, "", av_find_input_format("live_flv"), nullptr);
    const AvPtr<AVFormatContext> input(opened);
    if (code < 0)
        throw Fault(Fault::Step::Codec, "the FLV stream cannot be read: " + avErrorText(code));
    deliverLive(*input, address, sink, stop);
}

} // namespace watchpost
