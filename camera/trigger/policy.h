// Decides what one camera records, and what the ledger may say of the rest. It knows no thread, disk or clock, so it is
// tested on made-up histories.
#pragma once

#include "camera/model/coverage.h"
#include "camera/model/recording_plan.h"
#include "camera/settings/settings.h"
#include "camera/trigger/trigger.h"

#include <deque>

namespace watchpost {

class RecordingPolicy {
public:
    /// Video that the detector has not judged this long after it arrived is recorded. A backlog gets longer.
    static constexpr Duration timeToJudge = 3s;

    struct Rules {
        /// The mode is `Off` outside the schedule, and is `Objects` only if there is a model to find objects.
        Recording mode = Recording::Off;
        Duration postRoll{};
        bool hasSubStream = false;
        Duration timeToHear{}; ///< How long the camera's own verdict may take, on top of `timeToJudge`.
    };
    struct Decision {
        RecordingPlan plan;
        std::vector<Finding> findings; ///< For the ledger: what has been found out since the last decision.
    };

    /// Call this when the camera is dialled anew. The time until then was no silence of the camera's.
    void noteStart(TimePoint now) { startedAt_ = now; }
    /// `awaitedLabel` is the start of a motion event that the model may yet find an object in.
    [[nodiscard]] Decision decide(const Rules& rules, const Evidence& evidence, TimePoint now,
                                  std::optional<TimePoint> awaitedLabel = {});

private:
    /// Video that has arrived, and that the detector has yet to get to.
    struct Awaited {
        Intervals video;
        TimePoint due;
    };

    void followMode(Recording mode, TimePoint now);
    void findSilences(const Rules& rules, const Evidence& evidence, std::vector<Finding>& findings);
    [[nodiscard]] std::vector<Trigger> findDoubts(const Rules& rules, const Evidence& evidence, TimePoint now);
    [[nodiscard]] TimePoint decidedTo() const;

    Recording mode_ = Recording::Off;
    TimePoint modeSince_ = TimePoint::min();
    TimePoint startedAt_;
    TimePoint until_ = TimePoint::min();
    TimePoint eventUntil_ = TimePoint::min();
    // The intervals below reach back a few minutes.
    Intervals watched_;
    Intervals main_;
    Intervals judged_;
    Intervals unjudged_;
    Intervals unproven_;
    std::deque<Awaited> awaited_;
};

} // namespace watchpost
