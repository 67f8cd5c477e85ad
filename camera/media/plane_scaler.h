// Scales a plane of bytes with libyuv's vector code. Use each object on one thread.
#pragma once

#include <opencv2/core/mat.hpp>

#include <array>

namespace watchpost {

class PlaneScaler {
public:
    /// Scales `from` to the size that `to` already has, and writes the result into `to`.
    void scale(cv::Mat from, cv::Mat to);

private:
    std::array<cv::Mat, 12> halves_;
    cv::Mat newHeight_;
    cv::Mat turned_;
    cv::Mat newWidth_;
};

} // namespace watchpost
