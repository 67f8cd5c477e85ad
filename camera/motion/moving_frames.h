// Keeps the few frames that a model may be shown: the latest in which something moved, and one from before the motion.
// It knows no thread or clock.
#pragma once

#include "camera/media/av.h"
#include "camera/motion/blob_tracker.h"
#include "camera/motion/detector.h"
#include "camera/motion/motion_habit.h"

namespace watchpost {

/// A frame, with what moved in it.
struct MovingFrame {
    FramePtr frame;
    TimePoint captured;
    std::vector<QRectF> boxes;
    std::vector<Blob> blobs;
    FramePtr background; ///< The view before this motion began, or a while ago if the motion never ends.
    TimePoint backgroundCaptured;
};

class MovingFrames {
public:
    enum class Choice : std::uint8_t { Oldest, Newest };

    /// Call this for each frame that is decoded.
    void note(const FramePtr& frame, TimePoint captured, const Motion& motion);
    /// Returns a frame with motion that was captured at `from` or later, if there is one. With `mayBeStill`, the
    /// newest frame does instead.
    [[nodiscard]] std::optional<MovingFrame> find(TimePoint from, Choice choice, bool mayBeStill) const;
    /// Returns each blob that has been seen since the last call, where it was last seen.
    [[nodiscard]] std::vector<Blob> takeBlobs() { return std::exchange(untakenBlobs_, {}); }

private:
    void chooseBackground(const Motion& motion);

    MotionHabit habit_;
    BlobTracker blobTracker_;
    std::vector<Blob> untakenBlobs_;
    MovingFrame newest_;
    std::deque<MovingFrame> moving_;
    FramePtr nextBackground_;
    TimePoint nextBackgroundCaptured_;
    TimePoint movedAt_;
};

} // namespace watchpost
