#include "camera/recording/video_format.h"

#include "camera/media/nal_units.h"

#include <QBuffer>
#include <QImageReader>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

void parseHeaders(const Packet& keyframe, VideoFormat& format) {
    const std::unique_ptr<AVCodecParserContext, void (*)(AVCodecParserContext*)> parser(av_parser_init(format.codec),
                                                                                        av_parser_close);
    const AvPtr<AVCodecContext> context(avcodec_alloc_context3(nullptr));
    if (!parser || avcodec_parameters_to_context(context.get(), keyframe.track->codec.get()) < 0)
        return;
    parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    std::uint8_t* ignored = nullptr;
    int ignoredSize = 0;
    av_parser_parse2(parser.get(), context.get(), &ignored, &ignoredSize, keyframe.data->data, keyframe.data->size, 0,
                     0, 0);
    format.size = parser->width > 0 ? QSize(parser->width, parser->height) : QSize(context->width, context->height);
    format.pixelFormat = parser->format;
}

} // namespace

VideoFormat VideoFormat::of(const Packet& keyframe) {
    const AVCodecParameters& codec = *keyframe.track->codec;
    VideoFormat format{.codec = codec.codec_id};
    if (codec.codec_id == AV_CODEC_ID_MJPEG || codec.codec_id == AV_CODEC_ID_PNG) {
        QByteArray bytes = QByteArray::fromRawData(reinterpret_cast<const char*>(keyframe.data->data), keyframe.size());
        QBuffer buffer(&bytes);
        format.size = QImageReader(&buffer, codec.codec_id == AV_CODEC_ID_PNG ? "png" : "jpeg").size();
        return format;
    }

    parseHeaders(keyframe, format);
    if (format.size.isEmpty() && codec.codec_id != AV_CODEC_ID_H264 && codec.codec_id != AV_CODEC_ID_HEVC)
        format.size = {codec.width, codec.height}; // A file's codec may have no parser.
    // GStreamer restarts its decoder between keyframes if a header's sets are not exactly those of the stream.
    QList<QByteArrayView> sets;
    for (const NalUnit& unit : nalUnitsOf(keyframe)) {
        if (unit.kind == NalUnit::Kind::Parameters && !sets.contains(unit.bytes)) {
            format.parameterSets.append("\0\0\0\1", 4).append(unit.bytes);
            sets << unit.bytes;
        }
    }
    // The parameter sets in the stream are newer than the session's first sets, and are used if they are all there.
    if (sets.size() < (codec.codec_id == AV_CODEC_ID_HEVC ? 3 : 2))
        format.parameterSets = QByteArray(reinterpret_cast<const char*>(codec.extradata), codec.extradata_size);
    return format;
}

} // namespace watchpost
