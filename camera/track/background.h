// Tells what is new in a picture and what has stood there all along, by comparing it with the view from before.
#pragma once

#include "camera/motion/moving_frames.h"
#include "camera/motion/thumbnail.h"

namespace watchpost {

class Background {
public:
    /// Takes the frame of the next look. Returns whether the whole view has changed since the last one, as when the
    /// camera turns or a floodlight comes on. The places of `objects` do not count for that.
    bool update(const MovingFrame& frame, const std::vector<QRectF>& objects);

    [[nodiscard]] Novelty noveltyOf(const QRectF& box) const;
    [[nodiscard]] Thumbnail thumbnailOf(const QRectF& box) const;
    /// When the view that is compared with was captured.
    [[nodiscard]] TimePoint captured() const { return beforeCaptured_; }

private:
    FramePtr now_;
    FramePtr before_;
    TimePoint beforeCaptured_;
};

} // namespace watchpost
