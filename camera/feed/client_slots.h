// Learns whether a camera serves only one client and leaves a second caller unanswered. At first that looks like a
// stalled network. The sign is that calls go unanswered while the old connection is open, and that the first one after
// it has been closed is answered at once.
#pragma once

#include "core/clock.h"

#include <optional>

namespace watchpost {

class ClientSlots {
public:
    [[nodiscard]] bool servesOneClient() const { return servesOneClient_; }

    /// A stalled connection has been given up.
    void noteOldClosed(TimePoint time) { oldClosedAt_ = time; }
    /// `besideOld` says that the stalled connection was open when the call began.
    void noteCall(TimePoint dialled, std::optional<TimePoint> answered, bool besideOld) {
        constexpr Duration atOnce = 2s;
        if (besideOld && !answered) {
            secondCallerIgnored_ = true;
        } else if (oldClosedAt_) {
            // A slow answer shows that the network was at fault, so a wrong lesson is unlearnt.
            const bool prompt = answered && *answered - std::max(dialled, *oldClosedAt_) < atOnce;
            servesOneClient_ = prompt && (secondCallerIgnored_ || servesOneClient_);
            oldClosedAt_.reset();
        }
    }
    void noteLive() {
        secondCallerIgnored_ = false;
        oldClosedAt_.reset();
    }

private:
    bool servesOneClient_ = false;
    bool secondCallerIgnored_ = false;
    std::optional<TimePoint> oldClosedAt_;
};

} // namespace watchpost
