// A frame's brightness, small enough to analyse in microseconds. Use each object on one thread.
#pragma once

#include "camera/video/renderer.h"

#include <opencv2/core/mat.hpp>

#include <array>

namespace watchpost {

class LumaReducer {
public:
    static constexpr int widest = 256;

    /// Good until the next call. Empty if the frame's format cannot be converted.
    const cv::Mat& reduce(const AVFrame& frame);

private:
    std::array<cv::Mat, 10> halves_;
    Renderer renderer_;
};

} // namespace watchpost
