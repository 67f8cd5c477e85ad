// Tells when one camera goes blind and when it sees again, and gives the ledger those times. Use it from the runtime's
// thread.
#pragma once

#include "camera/model/events.h"
#include "camera/motion/sight.h"

namespace watchpost {

class SightReporter {
public:
    SightReporter(CameraRef camera, EventBus& events) : camera_(std::move(camera)), events_(events) {}

    /// Call once a second. `seenTo` is the time of the newest frame. Returns what the ledger does not yet know.
    std::optional<Finding> review(const std::optional<Blindness>& blindness, bool mayBeDark, TimePoint seenTo);
    /// Why the camera is blind. The text is empty while the camera sees.
    [[nodiscard]] const QString& reason() const { return reason_; }
    [[nodiscard]] bool inTrouble() const { return inTrouble_; }
    [[nodiscard]] bool mayBeFrozen() const { return mayBeFrozen_; }

private:
    CameraRef camera_;
    EventBus& events_;
    QString reason_;
    bool inTrouble_ = false;
    bool mayBeFrozen_ = false;
    bool toldOfSamePicture_ = false; ///< A camera that has no noise is remarked on only once.
    TimePoint toldTo_;
};

} // namespace watchpost
