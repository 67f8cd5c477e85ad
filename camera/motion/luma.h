// A frame's brightness, small enough to analyse in microseconds. Use each object on one thread.
#pragma once

#include "camera/media/renderer.h"

#include <opencv2/core/mat.hpp>

namespace watchpost {

/// The frame's own plane of brightness, which lives as long as the frame. It is empty for an unusual pixel format.
[[nodiscard]] cv::Mat lumaPlaneOf(const AVFrame& frame);

class LumaReducer {
public:
    static constexpr int widest = 256;

    /// The result is valid until the next call. It is empty if the frame's format cannot be converted.
    const cv::Mat& reduce(const AVFrame& frame);

private:
    cv::Mat whole_;
    cv::Mat reduced_;
    PlaneScaler scaler_;
    Renderer renderer_;
};

} // namespace watchpost
