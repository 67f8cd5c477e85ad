#include "camera/motion/luma.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
}

namespace watchpost {

cv::Mat lumaPlaneOf(const AVFrame& frame) {
    const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    const bool hasPlane = (format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0 &&
                          format->comp[0].depth == 8 && format->comp[0].step == 1 && frame.linesize[0] > 0;
    return hasPlane ? cv::Mat(frame.height, frame.width, CV_8U, frame.data[0], frame.linesize[0]) : cv::Mat();
}

const cv::Mat& LumaReducer::reduce(const AVFrame& frame) {
    whole_ = lumaPlaneOf(frame);
    if (whole_.empty()) {
        QImage colour = renderer_.render(frame, shownSizeOf(frame).boundedTo({widest, widest}));
        if (!colour.isNull())
            cv::cvtColor(cv::Mat(colour.height(), colour.width(), CV_8UC4, colour.bits(), colour.bytesPerLine()),
                         whole_, cv::COLOR_BGRA2GRAY);
    }
    cv::Size size = whole_.size();
    while (size.width > widest && size.height > 1)
        size /= 2;
    if (size == whole_.size())
        return whole_;
    reduced_.create(size, CV_8U);
    scaler_.scale(whole_, reduced_);
    return reduced_;
}

} // namespace watchpost
