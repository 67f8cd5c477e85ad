#include "camera/recording/clip_writer.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"

extern "C" {
#include <libavformat/avformat.h>
}

#include "camera/media/upright.h"

namespace watchpost {
namespace {

constexpr AVRational tick{1, 90000};
constexpr qint64 shortestFrame = 90;

constexpr std::size_t reorderWindow = 5;
constexpr Duration longestHold = 400ms;

bool fitsMp4(const Track& video) {
    const AVCodecID codec = video.codec->codec_id;
    return (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC) &&
           (!video.sound || video.sound->codec->codec_id == AV_CODEC_ID_AAC);
}

/// The byte type is a template parameter because FFmpeg 7 has made the bytes constant.
template <class Byte>
int appendTo(void* stream, Byte* bytes, int count) {
    static_cast<QByteArray*>(stream)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

AVCodecParameters& addStream(AVFormatContext& output, const Track& track) {
    AVStream* stream = avformat_new_stream(&output, nullptr);
    if (!stream || avcodec_parameters_copy(stream->codecpar, track.codec.get()) < 0)
        throw std::bad_alloc();
    stream->codecpar->codec_tag =
        track.codec->codec_id == AV_CODEC_ID_HEVC && std::string_view(output.oformat->name) == "mp4"
            ? MKTAG('h', 'v', 'c', '1')
            : 0;
    stream->sample_aspect_ratio = track.codec->sample_aspect_ratio;
    stream->time_base = tick;
    return *stream->codecpar;
}

} // namespace

void ClipWriter::CloseOutput::operator()(AVFormatContext* output) const {
    if ((output->flags & AVFMT_FLAG_CUSTOM_IO) != 0) {
        av_free(output->pb->buffer);
        avio_context_free(&output->pb);
    }
    avio_closep(&output->pb);
    avformat_free_context(output);
}

QString ClipWriter::extensionFor(const Track& video) { return fitsMp4(video) ? "mp4" : "mkv"; }

ClipWriter::ClipWriter(QString path, const Packet& keyframe, const VideoFormat& format)
    : path_(std::move(path)), start_(keyframe.captured()) {
    makeFolderOf(path_);
    begin(*keyframe.track, format);
    file_ = std::make_shared<OpenClip>(path_);
}

ClipWriter::ClipWriter(QByteArray& stream, const Packet& keyframe, const VideoFormat& format)
    : path_("the live video"), stream_(&stream), start_(keyframe.captured()) {
    begin(*keyframe.track, format);
}

/// Audio that the file will not take is left out.
void ClipWriter::begin(const Track& video, const VideoFormat& format) {
    if (!video.sound || (stream_ && !fitsMp4(video)) || open(video, video.sound.get(), format) < 0)
        check(open(video, nullptr, format));
}

int ClipWriter::open(const Track& video, const Track* audio, const VideoFormat& format) {
    AVFormatContext* output = nullptr;
    check(avformat_alloc_output_context2(&output, nullptr, stream_ || fitsMp4(video) ? "mp4" : "matroska", nullptr));
    output_.reset(output);
    AVCodecParameters& codec = addStream(*output, video);
    codec.width = format.size.width();
    codec.height = format.size.height();
    writeOrientation(*output->streams[0], video.orientation);
    av_freep(static_cast<void*>(&codec.extradata));
    codec.extradata_size = static_cast<int>(format.parameterSets.size());
    codec.extradata = static_cast<std::uint8_t*>(av_mallocz(codec.extradata_size + AV_INPUT_BUFFER_PADDING_SIZE));
    std::ranges::copy(format.parameterSets, codec.extradata);
    if (audio) {
        if (audio->codec->codec_id == AV_CODEC_ID_AAC && audio->codec->extradata_size == 0)
            return AVERROR_INVALIDDATA;
        addStream(*output, *audio);
    }

    if (constexpr int bufferBytes = 32 * 1024; stream_) {
        output->pb = avio_alloc_context(static_cast<uchar*>(av_malloc(bufferBytes)), bufferBytes, 1, stream_, nullptr,
                                        appendTo, nullptr);
        output->flags |= AVFMT_FLAG_CUSTOM_IO;
    } else {
        check(avio_open(&output->pb, ("file:" + path_).toUtf8().constData(), AVIO_FLAG_WRITE));
    }
    AVDictionary* options = nullptr;
    // Without frag_discont, the first sound would be moved to the clip's start, and all the rest with it.
    av_dict_set(&options, "movflags", "empty_moov+default_base_moof+frag_custom+frag_discont", 0);
    if (stream_) // The trailer's list of fragments would grow for ever.
        av_dict_set(&options, "movflags", "+skip_trailer", AV_DICT_APPEND);
    // Left alone, FFmpeg would take the first sound, which is written before the first held frame, for time zero.
    av_dict_set(&options, "use_editlist", "0", 0);
    output->avoid_negative_ts = AVFMT_AVOID_NEG_TS_MAKE_NON_NEGATIVE;
    const int code = avformat_write_header(output, &options);
    av_dict_free(&options);
    return code;
}

void ClipWriter::check(int code) const {
    if (code >= 0 && output_ && output_->pb)
        code = output_->pb->error;
    const bool ofVideo = code == AVERROR_INVALIDDATA || code == AVERROR_PATCHWELCOME || code == AVERROR(EINVAL);
    if (code < 0)
        throw Fault(ofVideo ? Fault::Step::Codec : Fault::Step::Disk,
                    "cannot write " + path_ + ": " + avErrorText(code));
}

qint64 ClipWriter::ticksOf(const Packet& packet, Timeline& timeline) const {
    return std::llround(timeline.place(packet.stamp(), toSeconds(packet.captured() - start_)) * tick.den) + lead_;
}

int ClipWriter::send(const Packet& packet, int stream, qint64 pts, qint64 dts, qint64 duration) {
    const AvPtr<AVPacket> copy(av_packet_clone(packet.data.get()));
    av_packet_free_side_data(copy.get());
    copy->stream_index = stream;
    copy->pts = pts;
    copy->dts = dts;
    copy->duration = duration;
    av_packet_rescale_ts(copy.get(), tick, output_->streams[stream]->time_base);
    // The packets are not interleaved, since that would hold the video back whenever the audio is late.
    return av_write_frame(output_.get(), copy.get());
}

void ClipWriter::write(const Packet& packet) {
    if (packet.track->video) {
        held_.push_back({packet, ticksOf(packet, videoTimeline_)});
        newest_ = std::max(newest_, held_.back().ticks);
        if (held_.size() > reorderWindow)
            writeOldestVideo();
    } else if (const qint64 ticks = ticksOf(packet, audioTimeline_);
               output_->nb_streams > 1 && ticks > lastAudioTicks_) {
        lastAudioTicks_ = ticks;
        send(packet, 1, ticks, ticks, 0); // If the disk is at fault, the next write of video reports it.
    }
}

void ClipWriter::noteNewConnection() {
    videoTimeline_.forgetStamp();
    audioTimeline_.forgetStamp();
}

/// In an open group of pictures, the frames that follow the keyframe are shown before it. The clip begins with them.
void ClipWriter::makeRoomForLeadingFrames() {
    lead_ = std::max<qint64>(-std::ranges::min(held_, {}, &Held::ticks).ticks, 0);
    for (Held& held : held_)
        held.ticks += lead_;
    newest_ += lead_;
}

/// RTSP carries only the times of showing. A frame is decoded no later than any frame that follows it is shown.
void ClipWriter::writeOldestVideo() {
    if (framesWritten_ == 0)
        makeRoomForLeadingFrames();
    const Held oldest = held_.front();
    held_.pop_front();
    const qint64 dts = nextDts_;
    latestShown_ = std::max(latestShown_, oldest.ticks);
    // The last frame is shown for as long as the others were.
    qint64 following = std::max(latestShown_ + (latestShown_ / std::max<qint64>(framesWritten_, 1)), lastsUntil_);
    if (const auto firstShown = std::ranges::min_element(held_, {}, &Held::ticks); firstShown != held_.end())
        following = firstShown->ticks - ((firstShown - held_.begin()) * shortestFrame);
    const qint64 duration = std::max(following - dts, shortestFrame);
    nextDts_ += duration;
    ++framesWritten_;
    const int code = send(oldest.packet, 0, std::max(oldest.ticks, dts), dts, duration);
    check(code == AVERROR_INVALIDDATA || code == AVERROR(EINVAL) ? 0 : code); // One bad packet does not end a clip.
}

void ClipWriter::flush(TimePoint now) {
    while (held_.size() > 1 && now > held_[1].packet.arrival + longestHold)
        writeOldestVideo();

    check(av_write_frame(output_.get(), nullptr));
    avio_flush(output_->pb);
    check(0);
    if (file_)
        file_->check();
}

void ClipWriter::finish(Duration length) {
    lastsUntil_ = std::llround(toSeconds(length) * tick.den);
    while (!held_.empty())
        writeOldestVideo();
    check(av_write_trailer(output_.get()));
    if (file_) {
        file_->sync();
        file_->check();
    }
}

Duration ClipWriter::newestFrame() const { return Milliseconds(newest_ * 1000 / tick.den); }

Duration ClipWriter::length() const { return Milliseconds(nextDts_ * 1000 / tick.den); }

} // namespace watchpost
