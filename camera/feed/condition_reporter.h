// Tells the ledger what one camera is doing, and since when. Use it from the runtime's thread.
#pragma once

#include "camera/contract/camera.h"
#include "camera/model/events.h"

namespace watchpost {

class ConditionReporter {
public:
    struct Facts {
        Recording mode;
        bool paused;
        const FeedStatus& watched;
        const FeedStatus& main;
        QString mainProblem;
        QString writingProblem;
        OutageKind writingTrouble = OutageKind::Disk;
    };

    ConditionReporter(CameraRef camera, EventBus& events) : camera_(std::move(camera)), events_(events) {}

    /// Publishes nothing unless the facts have changed the camera's condition.
    void review(const Facts& facts);

private:
    [[nodiscard]] event::ConditionChanged conditionOf(const Facts& facts) const;

    CameraRef camera_;
    EventBus& events_;
    std::optional<CoverageSpan> told_;
};

} // namespace watchpost
