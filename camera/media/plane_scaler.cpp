#include "camera/media/plane_scaler.h"

#include <libyuv/rotate.h>
#include <libyuv/scale.h>

namespace watchpost {
namespace {

int strideOf(const cv::Mat& plane) { return static_cast<int>(plane.step[0]); }

void resample(const cv::Mat& from, cv::Mat& to, cv::Size size) {
    to.create(size, CV_8U);
    libyuv::ScalePlane(from.data, strideOf(from), from.cols, from.rows, to.data, strideOf(to), to.cols, to.rows,
                       libyuv::kFilterBilinear);
}

void transpose(const cv::Mat& from, cv::Mat& to) {
    to.create(from.cols, from.rows, CV_8U);
    libyuv::TransposePlane(from.data, strideOf(from), to.data, strideOf(to), from.cols, from.rows);
}

} // namespace

void PlaneScaler::scale(cv::Mat from, cv::Mat to) {
    // Interpolating skips pixels once it shrinks by half, which shimmers. Halving averages them all.
    for (cv::Mat& half : halves_) {
        if (from.cols < 2 * to.cols || from.rows < 2 * to.rows)
            break;
        resample(from(cv::Rect({}, from.size() / 2 * 2)), half, from.size() / 2);
        from = half;
    }
    const bool hasOwnRoutine = from.cols == to.cols || from.size() * 3 == to.size() * 4;
    if (hasOwnRoutine) {
        resample(from, to, to.size());
        return;
    }
    // Mixing whole rows is so much faster than mixing neighbours in a row that turning the plane twice pays.
    resample(from, newHeight_, {from.cols, to.rows});
    transpose(newHeight_, transposed_);
    resample(transposed_, newWidth_, {to.rows, to.cols});
    transpose(newWidth_, to);
}

} // namespace watchpost
