#include "camera/export/short_video.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"
#include "camera/net/http.h"
#include "camera/storage/ledger_reader.h"
#include "camera/video/clip_reader.h"

#include <QTemporaryFile>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

namespace watchpost {

namespace {

constexpr int shortVideoRate = 10;
constexpr QSize shortVideoBox(854, 854);

void requireEncoded(int code) {
    if (code < 0)
        throw Fault(Fault::Step::Codec, "the video could not be made: " + avErrorText(code));
}

class SmallMp4 {
public:
    SmallMp4(QSize size, qint64 bitsPerSecond) {
        const AVCodec* codec = avcodec_find_encoder_by_name("libx264");
        if (!codec || !file_.open())
            throw Fault(Fault::Step::Codec, codec ? "no temporary file can be made: " + file_.errorString()
                                                  : "this FFmpeg cannot encode H.264");
        encoder_.reset(avcodec_alloc_context3(codec));
        encoder_->width = std::max(size.width() & ~1, 2);
        encoder_->height = std::max(size.height() & ~1, 2);
        encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
        encoder_->time_base = {1, shortVideoRate};
        encoder_->framerate = {shortVideoRate, 1};
        encoder_->rc_max_rate = bitsPerSecond;
        encoder_->rc_buffer_size = static_cast<int>(bitsPerSecond);
        encoder_->max_b_frames = 0;
        encoder_->thread_count = 1;
        encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        requireEncoded(
            av_opt_set_from_string(encoder_->priv_data, "preset=veryfast:profile=main:crf=25", nullptr, "=", ":"));
        requireEncoded(avcodec_open2(encoder_.get(), codec, nullptr));

        const QByteArray url = "file:" + file_.fileName().toUtf8();
        AVFormatContext* output = nullptr;
        requireEncoded(avformat_alloc_output_context2(&output, nullptr, "mp4", url.constData()));
        output_.reset(output);
        requireEncoded(avcodec_parameters_from_context(avformat_new_stream(output, nullptr)->codecpar, encoder_.get()));
        requireEncoded(av_opt_set(output->priv_data, "movflags", "+faststart", 0));
        requireEncoded(avio_open(&output->pb, url.constData(), AVIO_FLAG_WRITE));
        requireEncoded(avformat_write_header(output, nullptr));
    }

    void add(const AVFrame& frame) {
        const AvPtr<AVFrame> scaled(av_frame_alloc());
        scaled->width = encoder_->width;
        scaled->height = encoder_->height;
        scaled->format = encoder_->pix_fmt;
        scaled->pts = frames_++;
        requireEncoded(av_frame_get_buffer(scaled.get(), 0));
        scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height,
                                           static_cast<AVPixelFormat>(frame.format), scaled->width, scaled->height,
                                           encoder_->pix_fmt, SWS_BILINEAR, nullptr, nullptr, nullptr));
        requireEncoded(scaler_ ? sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, scaled->data,
                                           scaled->linesize)
                               : AVERROR(EINVAL));
        encode(scaled.get());
    }

    QByteArray finish() {
        encode(nullptr);
        requireEncoded(av_write_trailer(output_.get()));
        output_.reset();
        return file_.readAll();
    }

private:
    struct Close {
        void operator()(AVFormatContext* output) const {
            avio_closep(&output->pb);
            avformat_free_context(output);
        }
    };

    void encode(const AVFrame* frame) {
        requireEncoded(avcodec_send_frame(encoder_.get(), frame));
        for (const AvPtr<AVPacket> packet(av_packet_alloc());
             avcodec_receive_packet(encoder_.get(), packet.get()) >= 0;) {
            packet->duration = 1;
            av_packet_rescale_ts(packet.get(), encoder_->time_base, output_->streams[0]->time_base);
            requireEncoded(av_interleaved_write_frame(output_.get(), packet.get()));
        }
    }

    QTemporaryFile file_;
    AvPtr<AVCodecContext> encoder_;
    AvPtr<SwsContext> scaler_;
    std::unique_ptr<AVFormatContext, Close> output_;
    qint64 frames_ = 0;
};

} // namespace

QByteArray makeShortVideo(const QString& dataFolder, const QString& cameraId, TimeRange range, qint64 mostBytes,
                          const std::stop_token& stop) {
    // The encoder may run one second's worth ahead of its rate, and the container needs a little.
    const qint64 bitsPerSecond = mostBytes * 8 * 900 / (range.length() + 1000);
    std::optional<SmallMp4> video;
    WallTime time = range.from;
    for (const LedgerReader::ClipPart& clip : LedgerReader(dataFolder).clipParts(cameraId, range)) {
        if (clip.copy || clip.range.to <= time)
            continue;
        ClipReader reader(clip.path);
        for (time = std::max(time, clip.range.from); time < std::min(range.to, clip.range.to);
             time += 1000 / shortVideoRate) {
            const FramePtr frame = reader.at(Milliseconds(time - clip.clipStart), stop).frame;
            if (stop.stop_requested())
                throw Stopped();
            if (!frame)
                break;
            if (const QSize shown = shownSizeOf(*frame); !video)
                video.emplace(shown.scaled(shown.boundedTo(shortVideoBox), Qt::KeepAspectRatio), bitsPerSecond);
            video->add(*frame);
        }
    }
    if (!video)
        throw NotFound("nothing was recorded at that time");
    return video->finish();
}

} // namespace watchpost
