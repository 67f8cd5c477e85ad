#include "camera/motion/patches.h"

#include <cstring>

namespace watchpost {
namespace {

cv::Rect around(cv::Point centre, int reach) {
    return {centre.x - reach, centre.y - reach, (2 * reach) + 1, (2 * reach) + 1};
}

} // namespace

const std::vector<cv::Rect>& PatchFinder::find(const cv::Mat& mask) {
    mask.copyTo(untaken_);
    patches_.clear();
    for (int y = 0; y < untaken_.rows; ++y) {
        const uchar* row = untaken_.ptr(y);
        while (const auto* marked = static_cast<const uchar*>(std::memchr(row, 1, untaken_.cols)))
            patches_.push_back(takePatchAt({static_cast<int>(marked - row), y}));
    }
    return patches_;
}

cv::Rect PatchFinder::takePatchAt(cv::Point start) {
    const cv::Rect whole({}, untaken_.size());
    cv::Rect bounds;
    untaken_.at<uchar>(start) = 0;
    frontier_.push_back(start);
    while (!frontier_.empty()) {
        const cv::Point pixel = frontier_.back();
        frontier_.pop_back();
        bounds |= around(pixel, 1);
        const cv::Rect near = around(pixel, widestGap + 1) & whole;
        for (int y = near.y; y < near.br().y; ++y) {
            uchar* row = untaken_.ptr(y);
            for (int x = near.x; x < near.br().x; ++x) {
                if (row[x] != 0) {
                    row[x] = 0;
                    frontier_.emplace_back(x, y);
                }
            }
        }
    }
    return bounds & whole;
}

} // namespace watchpost
