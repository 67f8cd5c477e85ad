// Judges whether the model looks at moving objects often enough for their tracks and counts to be right. It knows no
// clock.
#pragma once

#include "core/clock.h"

#include <QString>

#include <deque>

namespace watchpost {

class Pace {
public:
    /// With rarer looks, tracks break and crossings are missed.
    static constexpr Duration slowestLook = 600ms;

    /// `took` is the time from asking for a look to its answer or its failure, which came at `time`.
    void noteLook(Duration took, TimePoint time);
    /// Call this about once a second. Returns why the model is behind, or an empty text if it keeps up.
    const QString& review(TimePoint time);

private:
    struct Look {
        TimePoint time;
        Duration took;
    };

    std::deque<Look> recent_;
    std::optional<TimePoint> slowSince_;
    TimePoint lastSlowAt_;
    QString reason_;
};

} // namespace watchpost
