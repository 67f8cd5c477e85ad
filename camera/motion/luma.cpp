#include "camera/motion/luma.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/pixdesc.h>
}

namespace watchpost {
namespace {

bool hasLumaPlane(const AVFrame& frame) {
    const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    return (format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0 && format->comp[0].depth == 8 &&
           format->comp[0].step == 1 && frame.linesize[0] > 0;
}

} // namespace

const cv::Mat& LumaReducer::reduce(const AVFrame& frame) {
    if (hasLumaPlane(frame)) {
        whole_ = cv::Mat(frame.height, frame.width, CV_8U, frame.data[0], frame.linesize[0]);
    } else {
        QImage colour = renderer_.render(frame, shownSizeOf(frame).boundedTo({widest, widest}));
        whole_.release();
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
