// The deadlines of a connection, and the way through them to its first picture.
#pragma once

#include "camera/media/frame_rhythm.h"
#include "camera/model/coverage.h"
#include "camera/settings/budgets.h"
#include "camera/settings/settings.h"

namespace watchpost {

class Stream;

class FeedBudgets {
public:
    static constexpr Duration usualFreshness = 2s;

    /// A slow camera's deadlines follow its rhythm, except the deadlines that the user has set for this camera.
    void configure(const CameraSettings& camera, const Limits& station);
    /// The rhythm that the next connection begins with.
    [[nodiscard]] FrameRhythm learntRhythm() const;
    Async<> startUp(Stream& stream);
    Async<> grab(Stream& stream);
    /// Waits until a connection that has stalled gives a live picture again. A connection that holds the camera's only
    /// slot gets little time.
    Async<> resume(Stream& stream, bool holdsOnlySlot);
    /// When the camera answered the latest `startUp`, if it did.
    [[nodiscard]] std::optional<TimePoint> answeredAt() const { return answeredAt_; }
    /// What a timeout of these budgets, or any other error, means for this stream.
    [[nodiscard]] static QString reasonFor(const Result<>& ending, const Stream* stream);
    [[nodiscard]] static OutageKind troubleOf(const Result<>& ending, const Stream* stream);

    /// A picture is stale after twice the usual gap between frames, and no sooner than `usualFreshness`.
    [[nodiscard]] Duration staleAfter() const { return rhythm_.freshFor(std::max(usualFreshness, 2 * poll_)); }
    /// A pause in the frames that is no longer than this may be the camera's pace even while something moves.
    [[nodiscard]] Duration longestBusyPause() const {
        return rhythm_.patienceWhileBusy(std::max(usualFreshness, 2 * poll_));
    }
    [[nodiscard]] Duration grabLimit() const { return budgets_[Limit::Grab].limit(); }
    [[nodiscard]] Budget& operator[](Limit limit) { return budgets_[limit]; }

private:
    Async<> connectAndSee(Stream& stream);
    Async<> firstFrame(Stream& stream);
    Async<> nextFrame(Stream& stream);
    [[nodiscard]] Duration followed(Limit limit) const;
    void update();

    Limits own_;
    Limits limits_;
    Duration poll_{};
    Duration keyframeWait_{};
    std::optional<TimePoint> answeredAt_;
    FrameRhythm rhythm_; ///< A copy of the stream's rhythm, as of its last frame.
    Budgets budgets_;
};

} // namespace watchpost
