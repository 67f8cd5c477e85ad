// Tells how each outage of a camera has ended: after how long, and with how much footage lost. Use it from the
// runtime's thread.
#pragma once

#include "camera/model/events.h"
#include "core/async.h"
#include "core/condition.h"

namespace watchpost {

class OutageEnds final : public QObject {
public:
    /// Asks the ledger how much footage of that time the camera has missed.
    using CountMissed = std::function<Async<Milliseconds>(const QString& cameraId, TimeRange range)>;

    OutageEnds(EventBus& events, CountMissed countMissed);

    /// Runs until cancelled.
    Async<> run();

private:
    struct Count {
        event::OutageEnded outage;
        TimeRange range;
        std::size_t countsMade = 0;
    };

    void noteBack(const CameraRef& camera);

    EventBus& events_;
    CountMissed countMissed_;
    std::map<QString, TimePoint> lostSince_; ///< The key is the camera's id.
    std::multimap<TimePoint, Count> due_;
    std::uint64_t lastOutage_ = 0;
    Condition changed_;
};

} // namespace watchpost
