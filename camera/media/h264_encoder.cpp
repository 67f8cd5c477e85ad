#include "camera/media/h264_encoder.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"

#include <bit>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

namespace watchpost {
namespace {

constexpr int usualRate = 25;

} // namespace

void requireEncoded(int code) {
    if (code < 0)
        throw Fault(Fault::Step::Codec, "the video could not be made: " + avErrorText(code));
}

H264Encoder::H264Encoder(QSize size, int framesPerSecond, qint64 bitsPerSecond) {
    prepare(size, framesPerSecond, bitsPerSecond);
    open("preset=veryfast:tune=zerolatency:profile=main:crf=25");
}

H264Encoder::H264Encoder(const AVFrame& model) {
    constexpr qint64 mostBitsPerPixelAndSecond = 4;
    constexpr qint64 leastBitsPerSecond = 1'000'000;
    bitsPerSecond_ = std::max(mostBitsPerPixelAndSecond * model.width * model.height, leastBitsPerSecond);
    prepare({model.width, model.height}, usualRate, bitsPerSecond_);
    encoder_->sample_aspect_ratio = model.sample_aspect_ratio;
    if (model.colorspace != AVCOL_SPC_RGB) {
        encoder_->colorspace = model.colorspace;
        encoder_->color_range = isFullRange(model) ? AVCOL_RANGE_JPEG : model.color_range;
    }
    encoder_->gop_size = std::numeric_limits<std::int16_t>::max();
    open("preset=veryfast:tune=zerolatency:profile=main:crf=23:forced-idr=1:sc_threshold=0");
}

void H264Encoder::prepare(QSize size, int framesPerSecond, qint64 bitsPerSecond) {
    const AVCodec* codec = avcodec_find_encoder_by_name("libx264");
    if (!codec)
        throw Fault(Fault::Step::Codec, "this FFmpeg cannot encode H.264");
    encoder_.reset(avcodec_alloc_context3(codec));
    encoder_->width = std::max(size.width() & ~1, 2);
    encoder_->height = std::max(size.height() & ~1, 2);
    encoder_->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder_->time_base = {1, 1000};
    encoder_->framerate = {framesPerSecond, 1};
    encoder_->rc_max_rate = bitsPerSecond;
    encoder_->rc_buffer_size = static_cast<int>(bitsPerSecond);
    encoder_->max_b_frames = 0;
    encoder_->thread_count = 1;
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
}

void H264Encoder::open(const char* options) {
    requireEncoded(av_opt_set_from_string(encoder_->priv_data, options, nullptr, "=", ":"));
    requireEncoded(avcodec_open2(encoder_.get(), encoder_->codec, nullptr));

    copy_.reset(av_frame_alloc());
    copy_->width = encoder_->width;
    copy_->height = encoder_->height;
    copy_->format = encoder_->pix_fmt;
    requireEncoded(av_frame_get_buffer(copy_.get(), 0));
    const auto track = std::make_shared<Track>(AvPtr<AVCodecParameters>(avcodec_parameters_alloc()), 0.001);
    requireEncoded(avcodec_parameters_from_context(track->codec.get(), encoder_.get()));
    track_ = track;
}

/// libswscale settles on copying or converting when it is set up, so it must be told the ranges before that.
void H264Encoder::prepareScaler(const AVFrame& frame) {
    const std::tuple input{frame.width, frame.height, frame.format, isFullRange(frame)};
    if (scaler_ && input == scalerInput_)
        return;
    scalerInput_ = input;
    scaler_.reset(sws_alloc_context());
    const std::initializer_list<std::pair<const char*, int>> options{
        {"srcw", frame.width},         {"srch", frame.height},
        {"src_format", frame.format},  {"src_range", isFullRange(frame)},
        {"dstw", copy_->width},        {"dsth", copy_->height},
        {"dst_format", copy_->format}, {"dst_range", encoder_->color_range == AVCOL_RANGE_JPEG},
        {"sws_flags", SWS_BILINEAR}};
    for (const auto& [name, value] : options)
        requireEncoded(av_opt_set_int(scaler_.get(), name, value, 0));
    if (sws_init_context(scaler_.get(), nullptr, nullptr) < 0)
        scaler_.reset();
}

/// With no delay, x264 ignores the stamps, and gives each frame the bits of one at `usualRate`. So a slower camera's
/// limit is raised, in steps.
void H264Encoder::followFrameRate(Milliseconds time) {
    constexpr double weightOfNewest = 0.25;
    constexpr double mostFactor = 16;
    const auto pauseMs = static_cast<double>(std::min<Milliseconds>(time - lastTime_.value_or(time), 1s).count());
    lastTime_ = time;
    meanPauseMs_ += weightOfNewest * (pauseMs - meanPauseMs_);
    const auto factor = static_cast<unsigned>(std::clamp(meanPauseMs_ * usualRate / 1000, 1.0, mostFactor));
    encoder_->rc_max_rate = std::min<qint64>(bitsPerSecond_ * std::bit_floor(factor), std::numeric_limits<int>::max());
    encoder_->rc_buffer_size = static_cast<int>(encoder_->rc_max_rate);
}

AVFrame* H264Encoder::copyOf(const AVFrame& frame) {
    requireEncoded(av_frame_make_writable(copy_.get()));
    copy_->pict_type = AV_PICTURE_TYPE_NONE;
    prepareScaler(frame);
    requireEncoded(
        scaler_ ? sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, copy_->data, copy_->linesize)
                : AVERROR(EINVAL));
    return copy_.get();
}

std::vector<Packet> H264Encoder::encodeOwn(AVFrame& copy, Milliseconds time) {
    if (bitsPerSecond_ > 0)
        followFrameRate(time);
    copy.pts = time.count();
    requireEncoded(avcodec_send_frame(encoder_.get(), &copy));

    std::vector<Packet> packets;
    for (AvPtr<AVPacket> data(av_packet_alloc()); avcodec_receive_packet(encoder_.get(), data.get()) >= 0;
         data.reset(av_packet_alloc()))
        packets.push_back({track_, std::move(data)});
    return packets;
}

} // namespace watchpost
