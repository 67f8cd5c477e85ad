// Tells how one camera is doing: live, lost, and its statistics. Use it from the runtime's thread.
#pragma once

#include "camera/feed/feed.h"
#include "camera/model/events.h"

#include <deque>

namespace watchpost {

class CameraOutlet;

class CameraReporter final : public QObject {
public:
    CameraReporter(CameraRef camera, const Feed& feed, const CameraOutlet& watched, const CameraOutlet& main,
                   EventBus& events);

    void noteShown() { ++shown_; }
    void tellOfStop();
    /// Each note is told once, when it begins.
    void tellOfNotes(const CameraActivity& activity);
    /// Call once a second.
    void tellStatistics(bool moving);
    [[nodiscard]] double framesPerSecond() const { return framesPerSecond_; }
    [[nodiscard]] bool shedding() const { return shedding_; }
    /// Whether lost packets have spoilt frames within the last minute.
    [[nodiscard]] bool losesPackets() const { return lastDamage_ && now() - *lastDamage_ < 1min; }

private:
    void updateFromStatus();
    void updateFromSize();

    CameraRef camera_;
    const Feed& feed_;
    const CameraOutlet& watched_;
    const CameraOutlet& main_;
    EventBus& events_;
    QSize announcedSize_;
    QString announcedReason_;
    qint64 shown_ = 0;
    std::deque<std::pair<TimePoint, qint64>> receivedSamples_;
    qint64 shedBefore_ = 0;
    qint64 damagedBefore_ = 0;
    std::optional<TimePoint> lastDamage_;
    double framesPerSecond_ = 0;
    bool shedding_ = false;
    CameraActivity noted_;
};

} // namespace watchpost
