#include "camera/motion/thumbnail.h"

#include "camera/motion/likeness.h"
#include "camera/motion/luma.h"

#include <opencv2/imgproc.hpp>

namespace watchpost {
namespace {

constexpr int thumbnailSide = 12;
constexpr double sameThing = 0.75;
constexpr double somethingAlike = 0.45;
constexpr double tooDarkToTell = 30; ///< This is a level of brightness, from 0 to 255.
/// A tile with less variation than this, in levels of brightness, looks the same in any view.
constexpr double plainTile = 3;

/// Averages a few samples for each cell, which costs the same for any size of picture.
cv::Mat shrunk(const cv::Mat& luma, cv::Size size) {
    constexpr int samplesAcross = 4;
    cv::Mat small;
    cv::resize(luma, small, size * samplesAcross, 0, 0, cv::INTER_NEAREST);
    small.convertTo(small, CV_32F);
    cv::resize(small, small, size, 0, 0, cv::INTER_AREA);
    return small;
}

cv::Mat lumaOf(const FramePtr& frame) { return frame ? lumaPlaneOf(*frame) : cv::Mat(); }

bool hasDetail(const cv::Mat& tile) {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(tile, mean, deviation);
    return deviation[0] >= plainTile;
}

} // namespace

/// Tiles may match a little way off, since a camera on a pole shakes.
bool showDifferentViews(const FramePtr& earlier, const FramePtr& later, const std::vector<QRectF>& objects) {
    if (lumaOf(earlier).empty() || lumaOf(later).empty())
        return false;
    constexpr int tile = 8;
    constexpr int leastTiles = 4;
    const cv::Size tiles(6, 4);
    const cv::Size size = tiles * tile + cv::Size(2, 2);
    const cv::Mat before = shrunk(lumaOf(earlier), size);
    const cv::Mat now = shrunk(lumaOf(later), size);
    int compared = 0;
    int alike = 0;
    for (int index = 0; index < tiles.area(); ++index) {
        const cv::Point place(index % tiles.width, index / tiles.width);
        const cv::Rect pixels(place * tile + cv::Point(1, 1), cv::Size(tile, tile));
        const QRectF share(1.0 * place.x / tiles.width, 1.0 * place.y / tiles.height, 1.0 / tiles.width,
                           1.0 / tiles.height);
        if (!hasDetail(now(pixels)) ||
            std::ranges::any_of(objects, [&](const QRectF& box) { return box.intersects(share); }))
            continue;
        ++compared;
        for (const cv::Point shift : {cv::Point(), {-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            if (correlationOf(now(pixels), before(pixels + shift)) >= sameThing) {
                ++alike;
                break;
            }
        }
    }
    return compared >= leastTiles && 3 * alike < compared;
}

Thumbnail::Thumbnail(const FramePtr& frame, const QRectF& box) {
    const cv::Mat luma = lumaOf(frame);
    const QRectF middle = box.adjusted(box.width() / 8, box.height() / 8, -box.width() / 8, -box.height() / 8);
    const cv::Rect pixels = cv::Rect(cv::Rect2d(middle.x() * luma.cols, middle.y() * luma.rows,
                                                middle.width() * luma.cols, middle.height() * luma.rows)) &
                            cv::Rect({}, luma.size());
    if (pixels.empty())
        return;
    const cv::Mat cells = shrunk(luma(pixels), {thumbnailSide, thumbnailSide});
    brightness_ = cv::mean(cells)[0];
    isEnlarged_ = std::min(pixels.width, pixels.height) < thumbnailSide;
    // Headlights and shadows change the broad shading, and leave the detail.
    cv::Mat shading;
    cv::blur(cells, shading, {7, 7});
    detail_ = cells - shading;
}

bool Thumbnail::isTooDark() const { return brightness_ < tooDarkToTell; }

double Thumbnail::likenessTo(const Thumbnail& other) const {
    return detail_.empty() || other.detail_.empty() ? 0 : correlationOf(detail_, other.detail_);
}

Novelty Thumbnail::compareWith(const Thumbnail& later) const {
    if (detail_.empty() || later.detail_.empty())
        return Novelty::Unknown;
    if (likenessTo(later) >= sameThing)
        return Novelty::HasStood;
    // Somebody who passes in front of a parked car leaves a part of it as it was.
    constexpr int half = thumbnailSide / 2;
    const auto isAlike = [&](const cv::Rect& part) {
        return correlationOf(detail_(part), later.detail_(part)) >= somethingAlike;
    };
    const std::array<cv::Rect, 3> parts{
        {{0, 0, half, thumbnailSide}, {half, 0, half, thumbnailSide}, {0, 0, thumbnailSide, half}}};
    return isEnlarged_ || isTooDark() || later.isTooDark() || std::ranges::any_of(parts, isAlike) ? Novelty::Unknown
                                                                                                  : Novelty::IsNew;
}

} // namespace watchpost
