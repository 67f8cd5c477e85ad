// Learns where something moves much of the time, such as a tree or a flag. It knows no clock.
#pragma once

#include "core/clock.h"

#include <QRectF>
#include <opencv2/core/mat.hpp>

namespace watchpost {

class MotionHabit {
public:
    /// Takes one frame's boxes of motion, in fractions of the picture.
    void learn(const std::vector<QRectF>& motion, TimePoint time);
    /// Whether the place was often in motion until a few seconds ago. A visitor's own motion is too new to count.
    [[nodiscard]] bool isRestless(const QRectF& box) const;

private:
    /// Each map has, for each cell of a grid, the share of the time in which it has moved.
    cv::Mat current_;
    cv::Mat recent_;
    cv::Mat earlier_;
    TimePoint began_;
    TimePoint learntAt_;
    TimePoint copiedAt_;
};

} // namespace watchpost
