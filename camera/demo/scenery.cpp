#include "camera/demo/scenery.h"

#include "camera/base/wall_clock.h"
#include "camera/media/renderer.h"

#include <QTime>

#include <opencv2/imgproc.hpp>

#include <array>

namespace watchpost {
namespace {

constexpr int width = 640;
constexpr int height = 360;
constexpr int horizon = 232;

cv::Scalar colour(QRgb rgb) { return {1.0 * qBlue(rgb), 1.0 * qGreen(rgb), 1.0 * qRed(rgb), 255}; }

struct Place {
    QRgb sky;
    QRgb glow;
    QRgb ground;
    QRgb wall;
    int houseAt;
    int treeAt;
};

constexpr std::array<Place, 4> places{{
    {0x35567d, 0xe8b98a, 0x4d6048, 0xd8c7ab, 70, 500},
    {0x4f8fc4, 0xcfe5ee, 0x5b6068, 0xb7654c, 360, 120},
    {0x5e9fb8, 0xe9f0d5, 0x4f7d45, 0x8d6f52, 430, 230},
    {0x1b2340, 0x6b5a86, 0x2c3340, 0x69738a, 200, 560},
}};

cv::Mat paintPlace(const Place& place) {
    cv::Mat picture(height, width, CV_8UC4);
    for (int y = 0; y < height; ++y) {
        const double depth = 1.0 * y / horizon;
        picture.row(y) = y < horizon ? colour(place.sky) * (1 - depth) + colour(place.glow) * depth
                                     : colour(place.ground) * (1.5 - (0.45 * depth));
    }
    for (int x = -40; x < width + 100; x += 170)
        cv::ellipse(picture, {x + (place.treeAt % 60), horizon}, {130, 26 + (x % 3 * 9)}, 0, 180, 360,
                    (colour(place.sky) + colour(place.ground)) * 0.5, cv::FILLED, cv::LINE_AA);
    const int x = place.houseAt;
    cv::rectangle(picture, cv::Rect(x, 140, 190, 112), colour(place.wall), cv::FILLED);
    cv::fillConvexPoly(picture, std::vector<cv::Point>{{x - 16, 142}, {x + 95, 78}, {x + 206, 142}}, colour(0x3b3238),
                       cv::LINE_AA);
    cv::rectangle(picture, cv::Rect(x + 78, 186, 34, 66), colour(0x46362d), cv::FILLED);
    for (const int window : {20, 134})
        cv::rectangle(picture, cv::Rect(x + window, 168, 36, 36), colour(0xf6dd9a), cv::FILLED);
    cv::rectangle(picture, cv::Rect(place.treeAt - 6, 190, 12, 66), colour(0x40322a), cv::FILLED);
    for (const cv::Point crown : {cv::Point(0, 142), {-26, 176}, {26, 176}})
        cv::circle(picture, crown + cv::Point(place.treeAt, 0), 36, colour(0x2f5239), cv::FILLED, cv::LINE_AA);
    cv::rectangle(picture, cv::Rect(0, 290, width, 34), colour(place.wall) * 0.62, cv::FILLED);
    return picture;
}

void paintWalker(cv::Mat& picture, int place, double seconds) {
    constexpr double pixelsPerSecond = 55;
    const int travelled = static_cast<int>((seconds * pixelsPerSecond) + (place * 330)) % (2 * width);
    const int x = place % 2 == 0 ? travelled - 30 : width + 30 - travelled;
    const int stride = static_cast<int>(std::sin(seconds * 6) * 13);
    for (const int side : {-1, 1})
        cv::line(picture, {x, 274}, {x + (side * stride), 308}, colour(0x1d2330), 7, cv::LINE_AA);
    cv::line(picture, {x, 244}, {x, 270}, colour(place % 2 == 0 ? 0xd9534a : 0xf0c24b), 17, cv::LINE_AA);
    cv::circle(picture, {x, 224}, 9, colour(0xe6bd9c), cv::FILLED, cv::LINE_AA);
}

} // namespace

QByteArray paintDemoPicture(int place, Duration time) {
    static const std::array backdrops{paintPlace(places[0]), paintPlace(places[1]), paintPlace(places[2]),
                                      paintPlace(places[3])};
    cv::Mat picture = backdrops.at(place % backdrops.size()).clone();
    paintWalker(picture, place, toSeconds(time));
    cv::putText(picture, "DEMO " + QDateTime::fromMSecsSinceEpoch(wallTimeNow()).toString("HH:mm:ss").toStdString(),
                {width - 160, height - 12}, cv::FONT_HERSHEY_DUPLEX, 0.55, colour(0xffffff), 1, cv::LINE_AA);
    return toJpeg(QImage(picture.data, width, height, QImage::Format_RGB32));
}

} // namespace watchpost
