#include "camera/detect/contrast.h"

#include <opencv2/imgproc.hpp>

namespace watchpost {

QImage withUsualContrast(const QImage& picture) {
    constexpr double usualRange = 200;
    constexpr double leastGain = 1.5;
    constexpr double mostGain = 8;
    // A lamp or the camera's clock is bright, and says nothing of the rest.
    constexpr int outlyingPercent = 2;
    constexpr int step = 4;
    std::vector<int> levels;
    for (int y = 0; y < picture.height(); y += step) {
        for (int x = 0; x < picture.width(); x += step)
            levels.push_back(qGray(picture.pixel(x, y)));
    }
    const auto levelAt = [&levels](int percent) {
        const auto place = levels.begin() + ((std::ssize(levels) - 1) * percent / 100);
        std::ranges::nth_element(levels, place);
        return *place;
    };
    const int darkest = levelAt(outlyingPercent);
    const double gain = std::min(usualRange / std::max(levelAt(100 - outlyingPercent) - darkest, 1), mostGain);
    if (gain < leastGain)
        return picture;
    QImage stretched = picture.copy();
    cv::Mat pixels(stretched.height(), stretched.width(), CV_8UC4, stretched.bits(), stretched.bytesPerLine());
    constexpr double black = 20;
    pixels.convertTo(pixels, CV_8U, gain, black - (gain * darkest));
    return stretched;
}

} // namespace watchpost
