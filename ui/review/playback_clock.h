// The moment that Review is showing, and how it moves. Players follow the clock, so several players can share a clock.
#pragma once

#include "camera/base/wall_clock.h"
#include "ui/common/widgets.h"

namespace watchpost {

class PlaybackClock final : public QObject {
    Q_OBJECT

public:
    enum class Precision : std::uint8_t { Exact, Keyframes };
    /// Returns the first moment at or after the given time that has footage, or nothing.
    using NextFootage = std::function<std::optional<WallTime>(WallTime)>;

    explicit PlaybackClock(NextFootage nextFootage) : nextFootage_(std::move(nextFootage)) {}

    /// Keyframe precision is for a drag, whose next step is about to come.
    void seek(WallTime time, Precision precision = Precision::Exact);
    /// Playing skips the times that have no footage, and stops at the end of the footage.
    void setPlaying(bool playing);
    void setSpeed(double speed);

    [[nodiscard]] bool playing() const { return playing_; }
    /// Returns whether the clock has stopped by itself, at the end of the footage.
    [[nodiscard]] bool hasRunOut() const { return hasRunOut_; }
    [[nodiscard]] double speed() const { return speed_; }
    [[nodiscard]] WallTime time() const { return time_; }
    /// Fast playing turns to keyframes when the players cannot keep up.
    [[nodiscard]] Precision precision() const { return precision_; }

    /// How many players are still fetching. The clock waits for them, so they all show one moment, and a slow disk
    /// slows the playing.
    int busyPlayers = 0;

signals:
    /// This signal comes before `changed` when the time has leapt.
    void sought();
    void changed();

private:
    Async<> run();

    NextFootage nextFootage_;
    WallTime time_ = wallTimeNow();
    double speed_ = 1;
    bool playing_ = false;
    bool hasRunOut_ = false;
    Precision precision_ = Precision::Exact;
    Job job_;
};

} // namespace watchpost
