// Draws on frames of 4:2:0 planes.
#pragma once

#include "camera/media/av.h"
#include "camera/model/shapes.h"

#include <opencv2/core/mat.hpp>

namespace watchpost {

/// The frame must be 4:2:0, and the result shares its pixels.
[[nodiscard]] cv::Mat planeOf(const AVFrame& frame, int index);

/// Returns a picture of this size in which the shapes are 255, and the rest is 0.
[[nodiscard]] cv::Mat rasterOf(const Shapes& shapes, cv::Size size);

/// The pixels of a frame that are hidden.
class Stencil {
public:
    Stencil() = default;
    /// `hidden` has the size of the frame's colour planes, so that no colour is shared with a pixel that is shown.
    explicit Stencil(const cv::Mat& hidden);

    /// Takes the colour out of the hidden pixels, and gives them this brightness.
    void fill(AVFrame& frame, int level) const;
    /// `luma` has the frame's size.
    void fill(AVFrame& frame, const cv::Mat& luma) const;

private:
    void takeColourOut(AVFrame& frame) const;

    std::vector<cv::Rect> runs_; ///< Each run is a part of one row of the colour planes.
};

} // namespace watchpost
