// How long to wait before trying again. The delay doubles, and has jitter so that the cameras behind one switch do
// not all return at once.
#pragma once

#include "camera/base/randomness.h"
#include "core/clock.h"

#include <algorithm>

namespace watchpost {

class Backoff {
public:
    Backoff(Duration first, Duration longest) : first_(first), longest_(longest), next_(first) {}

    Duration next() {
        const double jitter = 0.8 + randomness().bounded(0.2);
        const auto delay = std::chrono::duration_cast<Duration>(next_ * jitter);
        next_ = std::min(next_ * 2, longest_);
        return delay;
    }
    void reset() { next_ = first_; }

private:
    Duration first_;
    Duration longest_;
    Duration next_;
};

} // namespace watchpost
