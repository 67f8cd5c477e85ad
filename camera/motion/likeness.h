// How alike two pictures are, whatever their brightness and contrast.
#pragma once

#include <opencv2/core.hpp>

namespace watchpost {

/// The pictures must be of floats and of one size. The result is 1 for the same picture, and near 0 for unrelated ones.
[[nodiscard]] inline double correlationOf(const cv::Mat& one, const cv::Mat& other) {
    const cv::Mat x = one - cv::mean(one)[0];
    const cv::Mat y = other - cv::mean(other)[0];
    return x.dot(y) / std::max(std::sqrt(x.dot(x) * y.dot(y)), 1e-6);
}

} // namespace watchpost
