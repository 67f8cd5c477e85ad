// Scales a plane of bytes with libyuv's vector code. Use each object on one thread.
#pragma once

#include <opencv2/core/mat.hpp>

#include <array>

namespace watchpost {

class PlaneScaler {
public:
    /// Scales `from` to the size that `to` already has, and writes into the pixels that `to` shares with the caller.
    /// Both planes have one byte for each pixel.
    void scale(cv::Mat from, cv::Mat to);

private:
    // These buffers are kept from call to call.
    std::array<cv::Mat, 12> halves_; ///< Each is half as wide and high as the one before.
    cv::Mat newHeight_;
    cv::Mat transposed_;
    cv::Mat newWidth_;
};

} // namespace watchpost
