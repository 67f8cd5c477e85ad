// Learns whether a camera serves only one client and leaves a second caller unanswered. At first that looks like a
// stalled network. The sign is that calls go unanswered while the old connection is open, and that the first call after
// that connection has been closed is answered at once.
#pragma once

#include "core/clock.h"

#include <optional>

namespace watchpost {

class ClientSlots {
public:
    struct Call {
        TimePoint dialled;
        std::optional<TimePoint> answered;
        bool isBesideOld = false; ///< The stalled connection was open when the call began.
        bool isRefused = false;
    };

    [[nodiscard]] bool servesOneClient() const { return servesOneClient_; }

    /// A stalled connection has been given up.
    void noteOldClosed(TimePoint time) { oldClosedAt_ = time; }
    void noteCall(const Call& call) {
        constexpr Duration atOnce = 2s;
        if (call.isBesideOld && call.isRefused) // A camera that hangs up has not left the call unanswered.
            return;
        if (call.isBesideOld && !call.answered) {
            secondCallerIgnored_ = true;
        } else if (oldClosedAt_) {
            // A slow answer shows that the network was at fault, so a wrong lesson is unlearnt.
            const bool prompt = call.answered && *call.answered - std::max(call.dialled, *oldClosedAt_) < atOnce;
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
