// Groups the marked pixels of a mask into patches. Use each object on one thread.
#pragma once

#include <opencv2/core/mat.hpp>

#include <vector>

namespace watchpost {

/// For the few hundred pixels that move, OpenCV's dilate and findContours cost more to set up than this does to run.
class PatchFinder {
public:
    /// Pixels with up to this many blank ones between them belong together.
    static constexpr int widestGap = 2;

    /// Each patch's bounds with a pixel of margin, inside the mask. Marked pixels are 1. Good until the next call.
    const std::vector<cv::Rect>& find(const cv::Mat& mask);

private:
    cv::Rect takePatchAt(cv::Point start);

    cv::Mat untaken_;
    std::vector<cv::Point> frontier_;
    std::vector<cv::Rect> patches_;
};

} // namespace watchpost
