#include "camera/detect/scene_tint.h"

#include <algorithm>
#include <cmath>

namespace watchpost {
namespace {

/// Black and blinding pixels show no tint. A privacy mask is among the black ones.
bool canShowTint(QRgb pixel) {
    const int brightest = std::max({qRed(pixel), qGreen(pixel), qBlue(pixel)});
    return brightest > 40 && std::min({qRed(pixel), qGreen(pixel), qBlue(pixel)}) < 200;
}

} // namespace

double SceneTint::Excess::errorAt(QRgb pixel) const {
    return channel(pixel) - qGreen(pixel) - offset - (slope * qGray(pixel));
}

/// The slope is that of least squares. The offset is a median, which a coloured clock does not move.
SceneTint::Excess SceneTint::Excess::fittedTo(const std::vector<QRgb>& pixels, int (*channel)(QRgb)) {
    constexpr double steepest = 0.6;
    double meanBrightness = 0;
    for (const QRgb pixel : pixels)
        meanBrightness += qGray(pixel) / static_cast<double>(pixels.size());
    double covariance = 0;
    double variance = 1;
    for (const QRgb pixel : pixels) {
        const double brighterBy = qGray(pixel) - meanBrightness;
        covariance += brighterBy * (channel(pixel) - qGreen(pixel));
        variance += brighterBy * brighterBy;
    }
    Excess line{channel, std::clamp(covariance / variance, -steepest, steepest)};
    std::vector<double> errors;
    std::ranges::transform(pixels, std::back_inserter(errors), [&](QRgb pixel) { return line.errorAt(pixel); });
    const auto median = errors.begin() + (std::ssize(errors) / 2);
    std::ranges::nth_element(errors, median);
    line.offset = *median;
    return line;
}

SceneTint::SceneTint(const QImage& scene) {
    constexpr double noise = 7;
    constexpr double leastShare = 0.1;
    std::vector<QRgb> pixels;
    pixels.reserve(static_cast<std::size_t>(scene.width()) * scene.height());
    for (int index = 0; index < scene.width() * scene.height(); ++index)
        pixels.push_back(scene.pixel(index % scene.width(), index / scene.width()));
    const auto size = static_cast<double>(pixels.size());
    std::erase_if(pixels, std::not_fn(canShowTint));
    if (pixels.empty())
        return;
    red_ = Excess::fittedTo(pixels, qRed);
    blue_ = Excess::fittedTo(pixels, qBlue);
    hasColour_ =
        std::ranges::count_if(pixels, [this](QRgb pixel) { return errorAt(pixel) > noise; }) > leastShare * size;
}

/// Video has colour more coarsely than brightness, so a strong pink spills over each edge, and is allowed a larger
/// error.
double SceneTint::errorAt(QRgb pixel) const {
    constexpr double shareThatSpills = 0.5;
    const int pinkness = std::max(std::min(qRed(pixel), qBlue(pixel)) - qGreen(pixel), 0);
    return std::max(std::abs(red_.errorAt(pixel)), std::abs(blue_.errorAt(pixel))) - (shareThatSpills * pinkness);
}

bool SceneTint::isColoured(QRgb pixel) const {
    constexpr double clearly = 20;
    return canShowTint(pixel) && errorAt(pixel) > clearly;
}

} // namespace watchpost
