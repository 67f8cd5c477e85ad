// The moment that Review is showing, and how it moves. Players follow it, so several can share one.
#pragma once

#include "camera/base/wall_clock.h"
#include "ui/widgets.h"

namespace watchpost {

class PlaybackClock final : public QObject {
    Q_OBJECT
public:
    /// Gives the first moment from this one on that has footage, if there is any.
    using NextFootage = std::function<std::optional<WallTime>(WallTime)>;

    explicit PlaybackClock(NextFootage nextFootage) : nextFootage_(std::move(nextFootage)) {}

    void seek(WallTime time);
    /// Playing skips what has no footage, and stops at the end of it.
    void setPlaying(bool playing);
    void setSpeed(double speed) { speed_ = speed; }
    [[nodiscard]] bool playing() const { return playing_; }
    [[nodiscard]] WallTime time() const { return time_; }

    /// How many players are still fetching. The clock waits for them, so a slow disk slows the playing and makes it
    /// leap no further than a stride.
    int busyPlayers = 0;

signals:
    void changed();

private:
    Async<> run();

    NextFootage nextFootage_;
    WallTime time_ = 0;
    double speed_ = 1;
    bool playing_ = false;
    Job job_;
};

} // namespace watchpost
