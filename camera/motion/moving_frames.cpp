#include "camera/motion/moving_frames.h"

#include "camera/media/renderer.h"
#include "camera/motion/thumbnail.h"

namespace watchpost {
namespace {

/// A fast car is in only a few frames, and the first of them come before its motion is an event.
constexpr std::size_t mostFramesKept = 4;
constexpr Duration betweenKeptFrames = 95ms;
constexpr Duration stillForBackground = 2s;
/// While motion goes on, as in rain, the background is between one and two of these old.
constexpr Duration betweenBackgrounds = 15s;
constexpr double likenessOfHidden = 0.5;
constexpr std::size_t mostUntakenBlobs = 32;

} // namespace

void MovingFrames::note(const FramePtr& frame, TimePoint captured, const Motion& motion) {
    if (newest_.frame && captured <= newest_.captured) // A backlog that comes after newer frames is not looked at.
        return;
    newest_.frame = frame;
    newest_.captured = captured;
    newest_.boxes = motion.boxes;
    chooseBackground(motion);
    habit_.learn(motion.boxes, captured);
    newest_.blobs = blobTracker_.follow(motion.boxes, shownSizeOf(*frame), captured, [this](const QRectF& box) {
        return !habit_.isRestless(box) &&
               Thumbnail(newest_.background, box).likenessTo({newest_.frame, box}) < likenessOfHidden;
    });
    for (const Blob& blob : newest_.blobs) {
        std::erase_if(untakenBlobs_, [&](const Blob& older) { return older.id == blob.id; });
        if (untakenBlobs_.size() < mostUntakenBlobs)
            untakenBlobs_.push_back(blob);
    }
    if (motion.boxes.empty())
        return;
    if (moving_.size() >= 2 && moving_.back().captured - moving_[moving_.size() - 2].captured < betweenKeptFrames)
        moving_.pop_back();
    moving_.push_back(newest_);
    if (moving_.size() > mostFramesKept)
        moving_.pop_front();
}

void MovingFrames::chooseBackground(const Motion& motion) {
    if (!motion.judged || !motion.boxes.empty())
        movedAt_ = newest_.captured;
    const bool isStill = !newest_.background || newest_.captured - movedAt_ > stillForBackground;
    if (!isStill && newest_.captured - nextBackgroundCaptured_ < betweenBackgrounds)
        return;
    newest_.background = isStill ? newest_.frame : nextBackground_;
    newest_.backgroundCaptured = isStill ? newest_.captured : nextBackgroundCaptured_;
    nextBackground_ = newest_.frame;
    nextBackgroundCaptured_ = newest_.captured;
}

std::optional<MovingFrame> MovingFrames::find(TimePoint from, Choice choice, bool mayBeStill) const {
    const auto oldest = std::ranges::lower_bound(moving_, from, {}, &MovingFrame::captured);
    if (oldest == moving_.end())
        return mayBeStill && newest_.frame && newest_.captured >= from ? std::optional(newest_) : std::nullopt;
    return choice == Choice::Oldest ? *oldest : moving_.back();
}

} // namespace watchpost
