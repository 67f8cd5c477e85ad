#include "camera/media/upright.h"

#include "camera/base/fault.h"

#include <libyuv/rotate.h>

#include <array>
#include <cmath>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libswscale/swscale.h>
}

namespace watchpost {
namespace {

using DisplayMatrix = std::array<std::int32_t, 9>;

/// FFmpeg writes a rotation to Matroska only from version 6.1, so Watchpost also keeps it in a tag.
constexpr const char* rotationTag = "WATCHPOST_ROTATION";

AVRational pixelShapeFor(QSize aspect, int width, int height) {
    AVRational shape{};
    av_reduce(&shape.num, &shape.den, qint64{aspect.width()} * height, qint64{aspect.height()} * width, 65535);
    return shape;
}

AvPtr<AVFrame> planarFrameLike(const AVFrame& model, int width, int height, int format) {
    AvPtr<AVFrame> frame(av_frame_alloc());
    frame->width = width;
    frame->height = height;
    frame->format = format;
    if (av_frame_get_buffer(frame.get(), 0) < 0 || av_frame_copy_props(frame.get(), &model) < 0)
        throw std::bad_alloc();
    return frame;
}

AvPtr<AVFrame> asUsualPlanes(AvPtr<AVFrame> frame, AvPtr<SwsContext>& converter) {
    if (frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P)
        return frame;
    AvPtr<AVFrame> planes = planarFrameLike(*frame, frame->width, frame->height, AV_PIX_FMT_YUV420P);
    planes->color_range = AVCOL_RANGE_MPEG;
    converter.reset(sws_getCachedContext(converter.release(), frame->width, frame->height,
                                         static_cast<AVPixelFormat>(frame->format), frame->width, frame->height,
                                         AV_PIX_FMT_YUV420P, SWS_BILINEAR, nullptr, nullptr, nullptr));
    if (!converter)
        throw Fault(Fault::Step::Codec, "a picture of this kind cannot be rotated");
    sws_scale(converter.get(), frame->data, frame->linesize, 0, frame->height, planes->data, planes->linesize);
    return planes;
}

} // namespace

AvPtr<AVFrame> upright(AvPtr<AVFrame> frame, const Orientation& orientation, AvPtr<SwsContext>& converter) {
    if (!orientation.aspect.isEmpty())
        frame->sample_aspect_ratio = pixelShapeFor(orientation.aspect, frame->width, frame->height);
    if (orientation.rotation == 0)
        return frame;
    const AvPtr<AVFrame> in = asUsualPlanes(std::move(frame), converter);
    const bool sideways = orientation.rotation != 180;
    AvPtr<AVFrame> out =
        planarFrameLike(*in, sideways ? in->height : in->width, sideways ? in->width : in->height, in->format);
    libyuv::I420Rotate(in->data[0], in->linesize[0], in->data[1], in->linesize[1], in->data[2], in->linesize[2],
                       out->data[0], out->linesize[0], out->data[1], out->linesize[1], out->data[2], out->linesize[2],
                       in->width, in->height, static_cast<libyuv::RotationMode>(orientation.rotation));
    if (sideways && in->sample_aspect_ratio.num > 0)
        out->sample_aspect_ratio = av_inv_q(in->sample_aspect_ratio);
    return out;
}

void writeOrientation(AVStream& stream, const Orientation& orientation) {
    AVCodecParameters& codec = *stream.codecpar;
    if (!orientation.aspect.isEmpty())
        stream.sample_aspect_ratio = codec.sample_aspect_ratio =
            pixelShapeFor(orientation.aspect, codec.width, codec.height);
    if (orientation.rotation == 0)
        return;
    av_dict_set_int(&stream.metadata, rotationTag, orientation.rotation, 0);
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    std::uint8_t* matrix = av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data,
                                                   AV_PKT_DATA_DISPLAYMATRIX, sizeof(DisplayMatrix), 0)
                               ->data;
#else
    std::uint8_t* matrix = av_stream_new_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, sizeof(DisplayMatrix));
#endif
    av_display_rotation_set(reinterpret_cast<std::int32_t*>(matrix), orientation.rotation);
}

Orientation orientationOf(const AVStream& stream) {
    const AVCodecParameters& codec = *stream.codecpar;
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    const AVPacketSideData* side =
        av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* matrix = side ? side->data : nullptr;
#else
    const std::uint8_t* matrix = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    double degrees = matrix ? -av_display_rotation_get(reinterpret_cast<const std::int32_t*>(matrix)) : 0;
    if (const AVDictionaryEntry* tag = av_dict_get(stream.metadata, rotationTag, nullptr, 0))
        degrees = std::atof(tag->value);
    Orientation orientation{
        .rotation = std::abs(degrees) <= 360 ? static_cast<int>(std::lround(degrees / 90) + 4) % 4 * 90 : 0};
    if (const AVRational shape = stream.sample_aspect_ratio; shape.num > 0 && codec.height > 0)
        av_reduce(&orientation.aspect.rwidth(), &orientation.aspect.rheight(), qint64{codec.width} * shape.num,
                  qint64{codec.height} * shape.den, 65535);
    return orientation;
}

} // namespace watchpost
