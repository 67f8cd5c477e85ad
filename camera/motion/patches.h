// Groups the marked pixels of a mask into patches. Use each object on one thread.
#pragma once

#include <opencv2/core/mat.hpp>

#include <vector>

namespace watchpost {

/// For the few hundred pixels that move, OpenCV's dilate and findContours cost more to set up than this class takes to
/// run.
class PatchFinder {
public:
    /// Pixels with up to this many blank pixels between them belong together.
    static constexpr int widestGap = 2;

    /// Returns each patch's bounds with a pixel of margin, clipped to the mask. Marked pixels are 1. The result is
    /// valid until the next call.
    const std::vector<cv::Rect>& find(const cv::Mat& mask);

private:
    /// Pixels of one row that belong together.
    struct Run {
        int y;
        int first;
        int last;
        std::size_t parent; ///< The index of an earlier run of the same patch, or this run's own index.
        cv::Rect bounds;    ///< The bounds of the whole patch, if this run is its own parent.
    };

    void addRun(int y, int first, int last);
    std::size_t rootOf(std::size_t run);

    std::vector<Run> runs_;
    std::vector<cv::Rect> patches_;
};

} // namespace watchpost
