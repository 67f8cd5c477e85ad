#include "camera/feed/camera_reporter.h"

#include "camera/feed/camera_outlet.h"

namespace watchpost {
namespace {

constexpr std::size_t secondsInFrameRate = 10;

} // namespace

CameraReporter::CameraReporter(CameraRef camera, const Feed& feed, const CameraOutlet& watched,
                               const CameraOutlet& main, EventBus& events)
    : camera_(std::move(camera)), feed_(feed), watched_(watched), main_(main), events_(events) {
    connect(&feed, &Feed::statusChanged, this, &CameraReporter::updateFromStatus);
    connect(&feed, &Feed::frameArrived, this, &CameraReporter::updateFromSize);
}

void CameraReporter::updateFromStatus() {
    const FeedStatus& status = feed_.status();
    announcedSize_ = {};
    receivedSamples_.clear();
    framesPerSecond_ = 0;
    if (status.live())
        announcedReason_.clear();
    // A camera that is off all night is reported only once.
    if (status.state == FeedStatus::State::Lost && announcedReason_ != status.reason) {
        announcedReason_ = status.reason;
        events_.publish(
            event::CameraLost{camera_, status.reason, status.nextTry - now(), status.cancellation, status.lastFrame});
    }
}

void CameraReporter::updateFromSize() {
    const FramePtr frame = watched_.screen.frame();
    if (frame && announcedSize_ != sizeOf(*frame)) {
        announcedSize_ = sizeOf(*frame);
        events_.publish(event::CameraLive{camera_, announcedSize_});
    }
}

void CameraReporter::tellOfStop() {
    announcedReason_.clear();
    events_.publish(event::CameraStopped{camera_});
}

void CameraReporter::tellStatistics(bool moving) {
    const qint64 received = watched_.counts.received;
    const qint64 shed = watched_.counts.shed + main_.counts.shed;
    shedding_ = shed != shedBefore_;
    shedBefore_ = shed;
    if (const qint64 damaged = watched_.counts.damaged + main_.counts.damaged; damaged != damagedBefore_) {
        damagedBefore_ = damaged;
        lastDamage_ = now();
    }
    if (feed_.live()) {
        if (!receivedSamples_.empty()) {
            const auto [since, count] = receivedSamples_.front();
            framesPerSecond_ = static_cast<double>(received - count) / toSeconds(now() - since);
        }
        receivedSamples_.emplace_back(now(), received);
        if (receivedSamples_.size() > secondsInFrameRate)
            receivedSamples_.pop_front();
    }
    events_.publish(event::CameraStats{.camera = camera_,
                                       .live = feed_.isFresh(),
                                       .motion = moving,
                                       .received = received,
                                       .decoded = watched_.counts.decoded,
                                       .analysed = watched_.counts.analysed,
                                       .shown = shown_,
                                       .shed = shed,
                                       .mainReceived = main_.counts.received,
                                       .mainDecoded = main_.counts.decoded});
}

void CameraReporter::tellOfNotes(const CameraActivity& activity) {
    const CameraActivity before = std::exchange(noted_, activity);
    if (activity.soundRefused && !before.soundRefused)
        events_.publish(event::CameraNote{
            camera_, "the camera refused its sound, or sends a kind that nothing can decode, so there is only video"});
    if (activity.losesPackets && !before.losesPackets)
        events_.publish(event::CameraNote{camera_, "packets are being lost on the way, which damages the picture; set "
                                                   "its transport to TCP, or mend the network"});
}

} // namespace watchpost
