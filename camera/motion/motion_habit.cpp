#include "camera/motion/motion_habit.h"

#include <opencv2/core.hpp>

namespace watchpost {
namespace {

constexpr int cellsAcross = 24;
constexpr Duration remembered = 20s;
constexpr Duration betweenCopies = 2s;
constexpr double restlessShare = 0.25;

cv::Rect cellsOf(const QRectF& box) {
    const QRect cells = QRectF(box.topLeft() * cellsAcross, box.size() * cellsAcross).toAlignedRect();
    return cv::Rect(cells.x(), cells.y(), cells.width(), cells.height()) & cv::Rect(0, 0, cellsAcross, cellsAcross);
}

} // namespace

void MotionHabit::learn(const std::vector<QRectF>& motion, TimePoint time) {
    cv::Mat moving(cellsAcross, cellsAcross, CV_32F, 0.0);
    for (const QRectF& box : motion)
        moving(cellsOf(box)) = 1;
    if (current_.empty()) {
        current_ = moving;
        began_ = learntAt_ = copiedAt_ = time;
        return;
    }
    // Frames that were not decoded were still.
    const Duration frame = std::min<Duration>(time - learntAt_, 1s);
    const double span = toSeconds(std::min<Duration>(time - began_, remembered));
    current_ = cv::Mat((current_ * std::max(1 - (toSeconds(time - learntAt_) / span), 0.0)) +
                       (moving * (toSeconds(frame) / span)));
    learntAt_ = time;
    if (time - copiedAt_ >= betweenCopies) {
        earlier_ = std::exchange(recent_, current_);
        copiedAt_ = time;
    }
}

bool MotionHabit::isRestless(const QRectF& box) const {
    return !earlier_.empty() && cv::mean(earlier_(cellsOf(box)))[0] > restlessShare;
}

} // namespace watchpost
