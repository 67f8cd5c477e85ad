#include "camera/feed/sight_reporter.h"

#include "camera/base/fault.h"
#include "core/runtime.h"

namespace watchpost {

std::optional<Finding> SightReporter::review(const std::optional<Blindness>& blindness, bool mayBeDark,
                                             TimePoint seenTo) {
    using Kind = Blindness::Kind;
    const bool wasInTrouble = inTrouble_;
    const bool isDarkAsExpected = blindness && blindness->kind == Kind::Dark && mayBeDark;
    inTrouble_ = blindness && blindness->kind != Kind::Dusk && !isDarkAsExpected;
    reason_ = blindness ? blindness->reason() : QString();
    if (isDarkAsExpected)
        reason_ = "it is too dark to see";

    if (wasInTrouble && !inTrouble_)
        events_.publish(event::CameraClear{camera_});
    if (!wasInTrouble && inTrouble_)
        events_.publish(event::CameraBlind{camera_, reason_, now() - blindness->during.from});
    if (!wasInTrouble && inTrouble_ && blindness->kind == Kind::Frozen)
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
