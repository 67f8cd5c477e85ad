// Compares what two frames show at one place.
#pragma once

#include "camera/media/av.h"

#include <QRectF>
#include <opencv2/core/mat.hpp>

namespace watchpost {

enum class Novelty : std::uint8_t {
    Unknown,
    HasStood, ///< The place looks as it did, so whatever is seen there has stood there.
    IsNew,    ///< No part of the place looks as it did.
};

/// A coarse picture of the middle of a box.
class Thumbnail {
public:
    Thumbnail() = default;
    /// The thumbnail is empty for a null frame, or for an unusual pixel format.
    Thumbnail(const FramePtr& frame, const QRectF& box);

    /// Says of a later picture of the same place whether it still shows the same thing.
    [[nodiscard]] Novelty compareWith(const Thumbnail& later) const;
    /// The correlation of the two pictures' detail. It is 0 if either is empty.
    [[nodiscard]] double likenessTo(const Thumbnail& other) const;
    /// Whether a thing could stand there unseen.
    [[nodiscard]] bool isTooDark() const;

private:
    cv::Mat detail_;
    double brightness_ = 0;
    bool isEnlarged_ = false; ///< The box had fewer pixels than the thumbnail, so noise can pass for a change.
};

/// Whether most of the picture shows something else than before. The places of `objects` do not count.
[[nodiscard]] bool showDifferentViews(const FramePtr& earlier, const FramePtr& later,
                                      const std::vector<QRectF>& objects);

} // namespace watchpost
