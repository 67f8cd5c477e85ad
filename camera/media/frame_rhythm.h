// Tells a hole in a video from the ordinary pause between two frames. It goes by the frames alone, so no deadline that
// the owner sets can turn missing seconds into footage.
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

    /// A long pause is the camera's rhythm if two of the last few were about as long.
    [[nodiscard]] bool isHole(Duration pause) const;
    void note(Duration pause);
    /// For a camera that is known to be slow before it has shown it.
    void expect(Duration pause) { expected_ = pause; }

private:
    std::array<Duration, 5> pauses_{};
    std::size_t count_ = 0;
    Duration expected_{};
    Duration idlePause_{}; ///< Of a camera that slows down while nothing moves.
};

/// Follows the capture times of one connection's frames.
class FrameTrail {
public:
    /// The time that this frame joins to the one before it. It has no length after a hole.
    Interval advanceTo(TimePoint captured);
    /// The next frame does not follow from the last. The rhythm is kept.
    void breakOff() { last_.reset(); }
    void expect(Duration pause) { rhythm_.expect(pause); }

private:
    FrameRhythm rhythm_;
    std::optional<TimePoint> last_;
};

/// The stretches without a hole, from the times of all frames in any order. A lone frame is a millisecond long.
[[nodiscard]] RangeSet<TimeRange> unbrokenRangesOf(std::vector<WallTime> frames);

/// Whether two pauses in a row are long and alike, as those of a camera that sends few frames while nothing moves.
[[nodiscard]] bool showIdleRate(Duration first, Duration second);

} // namespace watchpost
