#include "camera/track/background.h"

namespace watchpost {

bool Background::update(const MovingFrame& frame, const std::vector<QRectF>& objects) {
    const bool isFirst = !std::exchange(now_, frame.frame);
    const bool isNewer = frame.background && (!before_ || frame.backgroundCaptured > beforeCaptured_);
    if (isNewer) {
        before_ = frame.background;
        beforeCaptured_ = frame.backgroundCaptured;
    }
    if (!showDifferentViews(before_, now_, objects))
        return false;
    before_ = now_;
    beforeCaptured_ = frame.captured;
    return !isFirst;
}

Novelty Background::noveltyOf(const QRectF& box) const { return Thumbnail(before_, box).compareWith(thumbnailOf(box)); }

Thumbnail Background::thumbnailOf(const QRectF& box) const { return {now_, box}; }

} // namespace watchpost
