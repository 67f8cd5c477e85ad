#include "camera/media/plane_scaler.h"

#include <opencv2/imgproc.hpp>

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

cv::Mat scaled(const cv::Mat& plane, cv::Size size) {
    cv::Mat result(size, CV_8U, cv::Scalar(0));
    PlaneScaler().scale(plane, result);
    return result;
}

TEST(PlaneScaler, AgreesWithOpenCvAtAnySize) {
    cv::RNG random(7);
    cv::Mat coarse(4, 6, CV_8U);
    random.fill(coarse, cv::RNG::UNIFORM, 40, 216);
    std::vector<std::pair<cv::Size, cv::Size>> cases{
        {{640, 360}, {480, 270}}, {{1920, 1080}, {480, 270}}, {{640, 360}, {640, 200}}, {{640, 360}, {300, 360}}};
    const auto anySize = [&] { return cv::Size(random.uniform(100, 900), random.uniform(100, 900)); };
    while (cases.size() < 40)
        cases.emplace_back(anySize(), anySize());

    for (const auto& [from, to] : cases) {
        cv::Mat plane;
        cv::Mat expected;
        cv::resize(coarse, plane, from);
        cv::resize(plane, expected, to);
        EXPECT_LE(cv::norm(scaled(plane, to), expected, cv::NORM_INF), 8) << from << " to " << to;
    }
}

TEST(PlaneScaler, FillsTheSmallestPlanesAndNothingAroundThem) {
    for (const cv::Size from : {cv::Size(1, 1), {2, 1}, {1, 9}, {4, 4}, {33, 17}, {4000, 3}}) {
        for (const cv::Size to : {cv::Size(1, 1), {3, 3}, {1, 40}, {41, 2}, {66, 34}}) {
            cv::Mat surround(to + cv::Size(2, 2), CV_8U, cv::Scalar(0));
            const cv::Mat inside = surround(cv::Rect({1, 1}, to));
            PlaneScaler().scale(cv::Mat(from, CV_8U, cv::Scalar(200)), inside);
            EXPECT_EQ(cv::countNonZero(inside == 200), to.area()) << from << " to " << to;
            EXPECT_EQ(cv::countNonZero(surround), to.area()) << from << " to " << to;
        }
    }
}

TEST(PlaneScaler, FineDetailTurnsGreyInsteadOfShimmering) {
    const cv::Mat squares = cv::repeat(cv::Mat_<uchar>({2, 2}, {0, 200, 200, 0}), 540, 960);
    EXPECT_LE(cv::norm(scaled(squares, {470, 264}), cv::Mat(264, 470, CV_8U, 100), cv::NORM_INF), 1);
}

} // namespace
} // namespace watchpost::test
