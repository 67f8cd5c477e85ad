// Decides when to try a rejected login again. Many cameras reject a good login for a moment while they are busy, and
// lock the account after five bad logins. So a camera's streams share two early tries, for a login that has worked.
#pragma once

#include "camera/base/fault.h"
#include "core/result.h"

#include <array>

namespace watchpost {

[[nodiscard]] inline bool isRejectedLogin(const Result<>& ending) {
    const auto fault = ending.errorAs<Fault>();
    return fault && fault->step() == Fault::Step::Login;
}

class LoginRetries {
public:
    static constexpr Duration longWait = 5min;

    void noteAccepted(TimePoint time) {
        earlyTries_ = 0;
        acceptedAt_ = time;
    }
    [[nodiscard]] TimePoint acceptedAt() const { return acceptedAt_; }

    Duration waitAfterRejection() {
        constexpr std::array<Duration, 2> earlyWaits{4s, 30s};
        return acceptedAt_ != TimePoint() && earlyTries_ < earlyWaits.size() ? earlyWaits[earlyTries_++] : longWait;
    }

private:
    std::size_t earlyTries_ = 0;
    TimePoint acceptedAt_;
};

} // namespace watchpost
