#include "camera/media/renderer.h"

#include "camera/base/fault.h"
#include "camera/media/planes.h"

#include <QBuffer>

extern "C" {
#include <libavutil/frame.h>
#include <libswscale/swscale.h>
}

#include <libyuv/convert_argb.h>
#include <libyuv/planar_functions.h>

namespace watchpost {

bool isFullRange(const AVFrame& frame) {
    return frame.color_range == AVCOL_RANGE_JPEG || frame.format == AV_PIX_FMT_YUVJ420P ||
           frame.format == AV_PIX_FMT_YUVJ422P || frame.format == AV_PIX_FMT_YUVJ444P;
}

namespace {

const libyuv::YuvConstants& matrixOf(const AVFrame& frame) {
    const bool full = isFullRange(frame);
    switch (frame.colorspace) {
    case AVCOL_SPC_BT709:
        return full ? libyuv::kYuvF709Constants : libyuv::kYuvH709Constants;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return full ? libyuv::kYuvV2020Constants : libyuv::kYuv2020Constants;
    default:
        return full ? libyuv::kYuvJPEGConstants : libyuv::kYuvI601Constants;
    }
}

AvPtr<AVFrame> cropped(const AVFrame& frame, const QRectF& part) {
    AvPtr<AVFrame> copy(av_frame_clone(&frame));
    // The crop's margins are even, so that the colour planes stay in step.
    const auto even = [](double share, int size) {
        return static_cast<std::size_t>(std::max(share, 0.0) * size) & ~1U;
    };
    copy->crop_left = even(part.left(), frame.width);
    copy->crop_right = even(1 - part.right(), frame.width);
    copy->crop_top = even(part.top(), frame.height);
    copy->crop_bottom = even(1 - part.bottom(), frame.height);
    av_frame_apply_cropping(copy.get(), AV_FRAME_CROP_UNALIGNED);
    return copy;
}

/// libyuv weighs the blue plane by 2 at most, where limited-range BT.709 and BT.2020 need more. The rest of the weight
/// is applied to the plane here, on the decoder's thread, so that painting need not apply it.
FramePtr withWeightedBlue(AvPtr<AVFrame> frame) {
    const libyuv::YuvConstants& matrix = matrixOf(*frame);
    if (&matrix != &libyuv::kYuvH709Constants && &matrix != &libyuv::kYuv2020Constants)
        return frame;
    if (av_frame_make_writable(frame.get()) < 0)
        throw std::bad_alloc();
    constexpr double neutral = 128;
    const double gain = (&matrix == &libyuv::kYuvH709Constants ? 2.112 : 2.142) / 2;
    cv::Mat blue = planeOf(*frame, 1);
    blue.convertTo(blue, CV_8U, gain, neutral * (1 - gain));
    return frame;
}

AvPtr<AVFrame> blankFrame(QSize size, int format) {
    constexpr int vectorBlock = 64; // The vector code writes whole blocks, so each line is padded and aligned for it.
    AvPtr<AVFrame> frame(av_frame_alloc());
    frame->width = size.width() + (vectorBlock / 4);
    frame->height = size.height();
    frame->format = format;
    if (av_frame_get_buffer(frame.get(), vectorBlock) < 0)
        throw std::bad_alloc();
    frame->width = size.width();
    return frame;
}

} // namespace

QSize sizeOf(const AVFrame& frame) { return {frame.width, frame.height}; }

QSize shownSizeOf(const AVFrame& frame) {
    const AVRational aspect = frame.sample_aspect_ratio;
    const double stretch = aspect.num > 0 && aspect.den > 0 ? std::clamp(av_q2d(aspect), 0.25, 4.0) : 1;
    return {std::max(qRound(frame.width * stretch), 1), frame.height};
}

void Renderer::prepare(const Shape& shape) {
    if (shape == shape_)
        return;
    shape_ = shape;
    scaler_.reset(sws_getContext(shape.from.width(), shape.from.height(), static_cast<AVPixelFormat>(shape.format),
                                 shape.to.width(), shape.to.height(), AV_PIX_FMT_RGB32, SWS_BILINEAR, nullptr, nullptr,
                                 nullptr));
    constexpr int neutral = 1 << 16;
    if (const int* matrix = sws_getCoefficients(shape.colourSpace); scaler_)
        sws_setColorspaceDetails(scaler_.get(), matrix, shape.fullRange, matrix, 1, 0, neutral, neutral);
}

AvPtr<AVFrame> Renderer::toRgb(const AVFrame& frame, QSize size) {
    prepare({sizeOf(frame), size, frame.format, frame.colorspace, isFullRange(frame)});
    if (!scaler_)
        return {};
    AvPtr<AVFrame> rgb = blankFrame(size, AV_PIX_FMT_RGB32);
    sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, rgb->data, rgb->linesize);
    return rgb;
}

FramePtr Renderer::fit(const AVFrame& frame, QSize box, const QRectF& part) {
    AvPtr<AVFrame> source = cropped(frame, part);
    const QSize whole = shownSizeOf(frame);
    const QSize shape(qRound(whole.width() * part.width() / part.height()), whole.height());
    const QSize size = shape.scaled(box, Qt::KeepAspectRatio).expandedTo({1, 1});
    const bool usualPlanes =
        (frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P) && frame.linesize[0] > 0;
    if (!usualPlanes)
        return toRgb(*source, size);
    if (size == sizeOf(*source))
        return withWeightedBlue(std::move(source));

    AvPtr<AVFrame> scaled = blankFrame(QSize(size.width() & ~1, size.height() & ~1).expandedTo({2, 2}), frame.format);
    scaled->colorspace = frame.colorspace;
    scaled->color_range = frame.color_range;
    lumaScaler_.scale(planeOf(*source, 0), planeOf(*scaled, 0));
    for (const int index : {1, 2})
        colourScaler_.scale(planeOf(*source, index), planeOf(*scaled, index));
    return withWeightedBlue(std::move(scaled));
}

QImage toImage(const FramePtr& fitted) {
    QImage image(fitted ? sizeOf(*fitted) : QSize(), QImage::Format_RGB32);
    if (!image.isNull())
        colourInto(image, {}, *fitted);
    return image;
}

void colourInto(QImage& canvas, QPoint corner, const AVFrame& fitted) {
    uchar* pixels = canvas.scanLine(corner.y()) + (corner.x() * sizeof(QRgb));
    const auto stride = static_cast<int>(canvas.bytesPerLine());
    if (fitted.format == AV_PIX_FMT_RGB32) {
        libyuv::ARGBCopy(fitted.data[0], fitted.linesize[0], pixels, stride, fitted.width, fitted.height);
        return;
    }
    libyuv::I420ToARGBMatrix(fitted.data[0], fitted.linesize[0], fitted.data[1], fitted.linesize[1], fitted.data[2],
                             fitted.linesize[2], pixels, stride, &matrixOf(fitted), fitted.width, fitted.height);
}

QByteArray toJpeg(const QImage& image, int quality) {
    QBuffer buffer;
    if (!image.save(&buffer, "JPEG", quality))
        throw Fault(Fault::Step::Codec, "the picture cannot be encoded as JPEG");
    return buffer.data();
}

} // namespace watchpost
