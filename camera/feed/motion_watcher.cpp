#include "camera/feed/motion_watcher.h"

#include "camera/feed/camera_outlet.h"

extern "C" {
#include <libavutil/frame.h>
}

namespace watchpost {
namespace {

constexpr Duration slowFrameGap = 700ms;
constexpr Duration decodeAfterMotion = 1s;
/// A shorter pause is part of the same movement.
constexpr Duration pauseWithinMovement = 1s;
constexpr Duration betweenGrains = 900ms;
constexpr Duration betweenIdleLooks = 5s;
/// After a light is switched, the detector needs a few frames to learn the scene. If it needs more, it does not count
/// as judging.
constexpr int mostUnsettledFrames = 12;

/// Samples single pixels from all over the picture. Scaling the picture down would average their noise away.
cv::Mat grainOf(const AVFrame& frame) {
    cv::Mat grain(36, 64, CV_8U);
    const int bytesInRow = std::min(frame.width, std::abs(frame.linesize[0]));
    for (int y = 0; y < grain.rows; ++y) {
        const uchar* row = frame.data[0] + (std::ptrdiff_t{y} * frame.height / grain.rows * frame.linesize[0]);
        for (int x = 0; x < grain.cols; ++x)
            grain.at<uchar>(y, x) = row[x * bytesInRow / grain.cols];
    }
    return grain;
}

} // namespace

MotionWatcher::MotionWatcher(CameraOutlet& outlet) : outlet_(outlet) {}

bool MotionWatcher::wants(const Packet& packet) {
    slow_ = packet.captured() - previous_ > slowFrameGap;
    previous_ = packet.captured();
    if (outlet_.demand.leftToCamera) {
        const bool isDue =
            size_.isEmpty() ||
            (packet.keyframe() && (outlet_.sightNeedsFrames() || packet.captured() - wantedTo_ >= betweenIdleLooks));
        wantedTo_ = isDue ? packet.captured() : wantedTo_;
        restedTo_ = packet.captured();
        outlet_.noteJudged(std::exchange(unproven_, {}), {});
        return isDue;
    }
    if (restedTo_ > judgedTo_) { // What our detector had learnt is old, and it has not seen the frames since.
        detector_ = MotionDetector();
        skimming_ = Skimming();
        stillness_ = Stillness();
        judged_.breakOff();
        judgedTo_ = restedTo_;
    }
    if (packet.damaged) {
        judged_.breakOff();
        return size_.isEmpty();
    }
    if (packet.followsSkip)
        judged_.breakOff();
    const bool still = stillness_.holdsFor(packet, size_, slow_);
    if (skimming_.skips(packet, !outlet_.needsEveryFrame() && !still && !slow_)) {
        outlet_.noteSkimmed(packet.arrival);
        judge(packet, Verdict::Moved);
        return false;
    }
    const bool settled = !size_.isEmpty() && packet.arrival - outlet_.latest.motion.load() > decodeAfterMotion;
    const bool wanted =
        !settled || outlet_.sightNeedsFrames() || (!still && (packet.keyframe() || !outlet_.motionOff()));
    if (wanted)
        wantedTo_ = packet.captured();
    else if (judgedTo_ >= wantedTo_)
        judge(packet, Verdict::Still);
    return wanted;
}

void MotionWatcher::look(const FramePtr& frame, const Packet& packet) {
    detector_.configure(outlet_.motionSettings());
    size_ = sizeOf(*frame);
    if (packet.damaged) // What the decoder has made up for the lost parts would pass for movement.
        return;
    if (packet.captured() <= restedTo_ && packet.captured() != wantedTo_ && outlet_.demand.leftToCamera)
        return; // The frame was decoded only for a tile.
    const cv::Mat& luma = reducer_.reduce(*frame);
    if (outlet_.demand.leftToCamera) {
        lookWhileResting(*frame, luma, packet.captured());
        outlet_.noteLook(frame, packet, {});
        return;
    }
    restingLuma_.release();
    Motion motion;
    if (packet.captured() < outlet_.demand.steeredUntil.load()) {
        detector_ = MotionDetector(); // The camera will show another scene.
        outlet_.withSight(&Sight::expectNewView);
    } else {
        motion = detector_.analyse(luma, slow_);
        outlet_.counts.analysed += outlet_.motionOff() ? 0 : 1;
        checkSight(*frame, luma, packet.captured());
    }
    // Each sudden change starts the learning again, and only one frame is judged in between.
    unsettledFrames_ =
        motion.judged ? std::max(unsettledFrames_ - 1, 0) : std::min(unsettledFrames_ + 1, 2 * mostUnsettledFrames);
    if (unsettledFrames_ > mostUnsettledFrames && !motion.confirmed)
        judged_.breakOff();
    skimming_.note(motion.confirmed, packet.arrival);
    const Verdict unconfirmed = motion.boxes.empty() || slow_ ? Verdict::Still : Verdict::Unproven;
    const Verdict verdict = motion.confirmed ? Verdict::Moved : unconfirmed;
    outlet_.noteLook(frame, packet, std::move(motion));
    judge(packet, verdict);
}

void MotionWatcher::lookWhileResting(const AVFrame& frame, const cv::Mat& luma, TimePoint captured) {
    if (captured < outlet_.demand.steeredUntil.load()) {
        outlet_.withSight(&Sight::expectNewView);
        restingLuma_.release();
        return;
    }
    checkSight(frame, luma, captured);
    if (restingLuma_.size() == luma.size())
        outlet_.noteCompared({restingLumaCaptured_, captured},
                             showDifferentThings(restingLuma_, luma, outlet_.motionSettings()));
    luma.copyTo(restingLuma_);
    restingLumaCaptured_ = captured;
}

void MotionWatcher::judge(const Packet& packet, Verdict verdict) {
    const TimePoint captured = packet.captured();
    // A frame that was passed over as empty is decoded after all if a later frame moves.
    const Interval judged = captured > judgedTo_ ? judged_.advanceTo(captured, packet.holeFrom) : Interval();
    judgedTo_ = std::max(judgedTo_, captured);
    outlet_.noteJudged(std::exchange(unproven_, {}), {});
    if (verdict == Verdict::Unproven) { // If no frame follows, the visitor who may have come is recorded in doubt.
        unproven_ = judged;
        outlet_.noteUnproven(judged);
        return;
    }
    Interval movement;
    if (verdict == Verdict::Moved) {
        const bool goesOn = lastMoved_ && captured - *lastMoved_ < pauseWithinMovement;
        movement = {std::min<TimePoint>(goesOn ? *lastMoved_ : captured, captured - 1ms), captured};
        lastMoved_ = captured;
    }
    outlet_.noteJudged(judged, movement);
}

void MotionWatcher::checkSight(const AVFrame& frame, const cv::Mat& luma, TimePoint captured) {
    cv::Mat grain;
    if (frame.pict_type == AV_PICTURE_TYPE_I && captured - lastGrain_ >= betweenGrains) {
        grain = grainOf(frame);
        lastGrain_ = captured;
    }
    outlet_.withSight([&](Sight& sight) { sight.look(luma, captured, grain); });
}

} // namespace watchpost
