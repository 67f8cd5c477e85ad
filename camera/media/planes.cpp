#include "camera/media/planes.h"

#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/frame.h>
}

namespace watchpost {
namespace {

cv::Rect inLumaPlane(const cv::Rect& run) { return {run.tl() * 2, run.size() * 2}; }

} // namespace

cv::Mat planeOf(const AVFrame& frame, int index) {
    const cv::Size size =
        index == 0 ? cv::Size(frame.width, frame.height) : cv::Size(frame.width + 1, frame.height + 1) / 2;
    return {size, CV_8U, frame.data[index], static_cast<std::size_t>(frame.linesize[index])};
}

cv::Mat rasterOf(const Shapes& shapes, cv::Size size) {
    cv::Mat raster(size, CV_8U, cv::Scalar(0));
    for (const QPolygonF& shape : shapes) { // Shapes that are filled together would cancel where they overlap.
        std::vector<cv::Point> corners;
        corners.reserve(shape.size());
        for (const QPointF corner : shape)
            corners.emplace_back(qRound(corner.x() * size.width), qRound(corner.y() * size.height));
        cv::fillPoly(raster, corners, 255);
    }
    return raster;
}

Stencil::Stencil(const cv::Mat& hidden) {
    for (int y = 0; y < hidden.rows; ++y) {
        const uchar* row = hidden.ptr(y);
        const uchar* end = row + hidden.cols;
        for (const uchar* first = std::find(row, end, 255); first != end;) {
            const uchar* last = std::find(first, end, 0);
            runs_.emplace_back(first - row, y, last - first, 1);
            first = std::find(last, end, 255);
        }
    }
}

void Stencil::takeColourOut(AVFrame& frame) const {
    constexpr int neutral = 128;
    for (const int index : {1, 2}) {
        cv::Mat plane = planeOf(frame, index);
        for (const cv::Rect& run : runs_)
            std::fill_n(plane.ptr(run.y, run.x), run.width, neutral);
    }
}

void Stencil::fill(AVFrame& frame, int level) const {
    takeColourOut(frame);
    const cv::Mat plane = planeOf(frame, 0);
    for (const cv::Rect& run : runs_)
        plane(inLumaPlane(run)) = level;
}

void Stencil::fill(AVFrame& frame, const cv::Mat& luma) const {
    takeColourOut(frame);
    const cv::Mat plane = planeOf(frame, 0);
    for (const cv::Rect& run : runs_)
        luma(inLumaPlane(run)).copyTo(plane(inLumaPlane(run)));
}

} // namespace watchpost
