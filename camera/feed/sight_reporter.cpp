#include "camera/feed/sight_reporter.h"

#include "camera/base/fault.h"
#include "core/runtime.h"

namespace watchpost {

std::optional<Finding> SightReporter::review(const std::optional<Blindness>& blindness, bool mayBeDark,
                                             TimePoint seenTo) {
    using Kind = Blindness::Kind;
    const bool wasInTrouble = inTrouble_;
    const bool isDarkAsExpected = blindness && blindness->kind == Kind::Dark && mayBeDark;
    const bool isSamePicture = blindness && (blindness->kind == Kind::Frozen || blindness->kind == Kind::Unchanging);
    const bool wasBlind = !reason_.isEmpty();
    inTrouble_ = blindness && blindness->isTrouble() && !isDarkAsExpected;
    mayBeFrozen_ = isSamePicture && !inTrouble_;
    reason_ = blindness ? blindness->reason() : QString();
    if (isDarkAsExpected)
        reason_ = Blindness{Kind::Dusk}.reason();

    if (wasInTrouble && !inTrouble_)
        events_.publish(event::CameraClear{camera_});
    if (!wasInTrouble && inTrouble_)
        events_.publish(event::CameraBlind{camera_, reason_, now() - blindness->during.from});
    if (!wasBlind && isSamePicture && (inTrouble_ || !std::exchange(toldOfSamePicture_, true)))
        events_.publish(event::CameraNote{camera_, "the camera has sent the very same picture for " +
                                                       formatDuration(blindness->during.length())});
    if (!blindness)
        return std::nullopt;
    const Interval untold{std::max(toldTo_, blindness->during.from),
                          std::max(toldTo_, blindness->clearing ? blindness->during.to : seenTo)};
    toldTo_ = untold.to;
    return Finding{inTrouble_ ? Finding::Kind::Blind : Finding::Kind::Dark, untold, reason_};
}

} // namespace watchpost
