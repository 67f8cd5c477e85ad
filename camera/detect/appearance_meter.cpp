#include "camera/detect/appearance_meter.h"

#include <QColor>

#include <cmath>
#include <numbers>
#include <span>

namespace watchpost {
namespace {

using Rgb = std::array<float, 3>;

constexpr QSize sampledSize(48, 48);
constexpr int greyLevels = 7;
constexpr int hues = 9;
static_assert(greyLevels + (2 * hues) == Appearance::binsInBand);

/// Each value is from 0 to 1.
Rgb rgbOf(QRgb pixel) {
    return {static_cast<float>(qRed(pixel)) / 255, static_cast<float>(qGreen(pixel)) / 255,
            static_cast<float>(qBlue(pixel)) / 255};
}

Colour nameOf(QRgb pixel) {
    const QColor colour(pixel);
    const int value = colour.value();
    const int hue = colour.hsvHue();
    const int chroma = value - std::min({colour.red(), colour.green(), colour.blue()});
    const float saturation = colour.hsvSaturationF();
    // Shade and daylight tint what has no colour, above all toward blue.
    if (chroma < 24 || saturation < 0.22F) {
        if (value < 72)
            return Colour::Black;
        return value > 190 ? Colour::White : Colour::Grey;
    }
    if (hue >= 330 || hue < 14)
        return saturation < 0.42F && value > 170 ? Colour::Pink : Colour::Red;
    if (hue < 42)
        return value > 170 && saturation > 0.55F ? Colour::Orange : Colour::Brown;
    if (hue < 68)
        return value > 130 ? Colour::Yellow : Colour::Brown;
    if (hue < 178)
        return Colour::Green;
    if (hue < 258)
        return Colour::Blue;
    return hue > 295 && value > 170 ? Colour::Pink : Colour::Purple;
}

/// Shares the weight between the two bins that lie nearest to `position`, so that a small change of light moves little.
void addBetween(std::span<float> bins, float position, float weight) {
    const auto below = static_cast<std::size_t>(position);
    const float share = position - static_cast<float>(below);
    bins[below % bins.size()] += weight * (1 - share);
    bins[(below + 1) % bins.size()] += weight * share;
}

void addToHistogram(std::span<float> band, const Rgb& rgb, float weight) {
    const auto [red, green, blue] = rgb;
    const float value = std::min((red + green + blue) / 3, 1.0F);
    const float across = red - ((green + blue) / 2);
    const float up = (green - blue) * std::numbers::sqrt3_v<float> / 2;
    const float hue = (std::atan2(up, across) / (2 * std::numbers::pi_v<float>)) + 1;
    const float colourful = std::clamp((std::hypot(across, up) / (value + 0.15F) - 0.08F) / 0.3F, 0.0F, 1.0F);
    const float light = std::clamp((value - 0.15F) / 0.4F, 0.0F, 1.0F);
    addBetween(band.first(greyLevels), std::sqrt(value) * (greyLevels - 1), weight * (1 - colourful));
    addBetween(band.subspan(greyLevels, hues), hue * hues, weight * colourful * (1 - light));
    addBetween(band.last(hues), hue * hues, weight * colourful * light);
}

/// `down` is the pixel's height in the object, from 0 at the top to 1.
void addVote(Appearance& seen, Colour colour, float down, float weight) {
    const auto name = static_cast<std::size_t>(colour);
    seen.upper[name] += down > 0.2F && down < 0.48F ? weight : 0;
    seen.lower[name] += down > 0.6F && down < 0.88F ? weight : 0;
    seen.whole[name] += down > 0.3F && down < 0.8F ? weight : 0; // Above are the windows, and below the wheels.
}

/// A pixel counts fully only if it is near the middle, and differs from the background.
float weightOf(const Rgb& rgb, const QImage& background, QPoint place, float offCentre) {
    constexpr float leastWeight = 0.03F;
    const float central = std::max(1 - (offCentre * offCentre), 0.0F);
    if (!background.valid(place))
        return central * central;
    const Rgb before = rgbOf(background.pixel(place));
    const float change = std::abs(rgb[0] - before[0]) + std::abs(rgb[1] - before[1]) + std::abs(rgb[2] - before[2]);
    return central * std::clamp((change - 0.1F) / 0.2F, leastWeight * central, 1.0F);
}

} // namespace

/// The brighter parts of a scene tell most of its light, since they are the likeliest to be white or grey.
AppearanceMeter::AppearanceMeter(Renderer& renderer, FramePtr frame, FramePtr background)
    : renderer_(renderer), frame_(std::move(frame)), background_(std::move(background)) {
    constexpr float usualLight = 0.6F;
    const QImage scene = renderer_.render(*frame_, sampledSize);
    const int count = scene.width() * scene.height();
    if (count == 0)
        return;
    Rgb sums{};
    for (int pixel = 0; pixel < count; ++pixel)
        std::ranges::transform(sums, rgbOf(scene.pixel(pixel % scene.width(), pixel / scene.width())), sums.begin(),
                               [](float sum, float value) { return sum + (value * value * value); });
    for (std::size_t channel = 0; channel < sums.size(); ++channel)
        gains_[channel] = usualLight / std::max(std::cbrt(sums[channel] / static_cast<float>(count)), 0.05F);
    tint_ = SceneTint(scene);
}

Appearance AppearanceMeter::measure(const QRectF& box) {
    Appearance seen;
    const QSize whole = shownSizeOf(*frame_);
    if (std::min(box.width() * whole.width(), box.height() * whole.height()) < 6)
        return seen;
    const QImage object = toImage(renderer_.fit(*frame_, sampledSize, box));
    const bool isComparable = background_ && sizeOf(*background_) == sizeOf(*frame_);
    const QImage background = isComparable ? toImage(renderer_.fit(*background_, sampledSize, box)) : QImage();
    const auto area = static_cast<float>(object.width() * object.height());
    float weightOfAll = 0;
    float weightOfColoured = 0;
    for (int y = 0; y < object.height(); ++y) {
        const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(object.height());
        // A head and shoes are too small to tell people apart.
        constexpr float top = 0.08F;
        constexpr float bottom = 0.94F;
        if (down < top || down >= bottom)
            continue;
        const auto band = static_cast<std::size_t>((down - top) / (bottom - top) * Appearance::bands);
        for (int x = 0; x < object.width(); ++x) {
            const QRgb pixel = object.pixel(x, y);
            Rgb rgb = rgbOf(pixel);
            const float weight = weightOf(rgb, background, {x, y},
                                          ((2 * static_cast<float>(x) + 1) / static_cast<float>(object.width())) - 1) /
                                 area;
            std::ranges::transform(rgb, gains_, rgb.begin(), std::multiplies());
            addToHistogram(std::span(seen.histogram).subspan(band * Appearance::binsInBand, Appearance::binsInBand),
                           rgb, weight);
            addVote(seen, nameOf(pixel), down, weight);
            weightOfAll += weight;
            weightOfColoured += tint_.isColoured(pixel) ? weight : 0;
        }
    }
    constexpr float leastColouredShare = 0.15F; // A red jacket shows colour in a grey yard too.
    if (tint_.hasColour() || weightOfColoured > leastColouredShare * weightOfAll)
        seen.looksInColour = 1;
    else
        seen = {.histogram = seen.histogram, .looksWithoutColour = 1};
    return seen;
}

} // namespace watchpost
