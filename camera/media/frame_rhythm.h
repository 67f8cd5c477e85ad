// Learns how often a camera sends. Each `Stream` has one rhythm, which marks its packets and sets its deadlines, so all
// agree on what is a hole, a stall or an old picture. No deadline that the owner sets can turn a hole into footage.
#pragma once

#include "camera/base/range_set.h"
#include "camera/base/wall_clock.h"

#include <array>
#include <optional>

namespace watchpost {

class FrameRhythm {
public:
    /// A shorter pause is never a hole.
    static constexpr Duration shortestHole = 750ms;

    /// Announces the pause of a camera that is known to be slow, before its frames have shown that pause.
    void expect(Duration pause) { expected_ = pause; }
    /// Learns from a frame. Returns the length from which the pause before that frame is a hole.
    Duration noteFrame(TimePoint captured, TimePoint arrival);
    /// Learns from the time between the capture of two frames.
    void notePause(Duration pause);
    /// Notes that the next frame does not follow from the last frame, as on a new connection.
    void breakOff();
    /// Notes that the grab deadline has fired. If the rhythm is not known yet, the next connection gets more time.
    void noteGivenUp();

    /// A long pause is no hole if two of the last few pauses were about as long, or if it is the camera's idle pause.
    [[nodiscard]] bool isHole(Duration pause) const { return pause >= holeFrom(); }
    /// How long to wait for the next frame: at least `usual`, and at least `whileLearning` until a gap has been seen.
    [[nodiscard]] Duration patience(Duration usual, Duration whileLearning) const;
    /// Returns twice the present gap between frames, and at least `usual`. No camera slows down while something moves.
    [[nodiscard]] Duration patienceWhileBusy(Duration usual) const;
    /// How long a picture stays live. The idle pause counts only while the camera is keeping to it.
    [[nodiscard]] Duration freshFor(Duration usual) const;

private:
    static constexpr std::size_t remembered = 5;

    /// The last few spans of time. Places that are not filled yet hold zero.
    struct Recent {
        void add(Duration span) { spans.at(count++ % remembered) = span; }
        [[nodiscard]] Duration newest(std::size_t back = 0) const;
        [[nodiscard]] Duration longest(std::size_t rank = 0) const;

        std::array<Duration, remembered> spans{};
        std::size_t count = 0;
    };

    [[nodiscard]] Duration holeFrom() const;
    [[nodiscard]] Duration patienceWhileIdle() const;
    void followIdlePause(Duration pause);

    Recent pauses_; ///< The pauses between the times at which frames were captured.
    /// The gaps between arrivals on this connection. A camera that sends in bursts has gaps but no pauses.
    Recent gaps_;
    std::optional<TimePoint> lastCaptured_;
    TimePoint lastArrival_;
    int framesSinceBreak_ = 0;
    bool isWary_ = false;
    std::optional<int> pausesSinceStall_; ///< Frames that come in one burst have no pause between them.
    Duration expected_{};
    Duration idlePause_{};      ///< The pause of a camera that slows down while nothing moves.
    Duration idlePauseHolds_{}; ///< How much more video at the full rate it takes for the idle pause to lapse.
};

/// Joins one connection's frames into stretches of video.
class FrameTrail {
public:
    /// Returns the interval from the previous frame to this frame. After a hole, the interval has no length.
    Interval advanceTo(TimePoint captured, Duration holeFrom);
    /// Notes that the next frame does not follow from the last frame.
    void breakOff() { last_.reset(); }

private:
    std::optional<TimePoint> last_;
};

/// Finds the stretches without a hole, from the times of all frames in any order. A lone frame lasts a millisecond.
[[nodiscard]] RangeSet<TimeRange> unbrokenRangesOf(std::vector<WallTime> frames);

} // namespace watchpost
