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
        halves_[0] = cv::Mat(frame.height, frame.width, CV_8U, frame.data[0], frame.linesize[0]);
    } else {
        QImage colour = renderer_.render(frame, shownSizeOf(frame).boundedTo({widest, widest}));
        halves_[0].release();
        if (!colour.isNull())
            cv::cvtColor(cv::Mat(colour.height(), colour.width(), CV_8UC4, colour.bits(), colour.bytesPerLine()),
                         halves_[0], cv::COLOR_BGRA2GRAY);
    }
    // Halving is the one averaging that OpenCV does in vector code.
    std::size_t level = 0;
    for (; halves_.at(level).cols > widest && halves_.at(level).rows > 1 && level + 1 < halves_.size(); ++level) {
        const cv::Size half = halves_.at(level).size() / 2;
        cv::resize(halves_.at(level)(cv::Rect({}, half * 2)), halves_.at(level + 1), half, 0, 0, cv::INTER_AREA);
    }
    return halves_.at(level);
}

} // namespace watchpost
