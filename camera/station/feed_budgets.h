// The deadlines of a connection, and the way through them to its first picture.
#pragma once

#include "camera/settings/settings.h"
#include "camera/station/cadence.h"
#include "core/timeout.h"

namespace watchpost {

class Stream;

class FeedBudgets {
public:
    /// A slow camera's deadlines follow it, except those that the user has set for this camera.
    void configure(const CameraSettings& camera, const Limits& station);
    Async<> startUp(Stream& stream);
    Async<> grab(Stream& stream);
    /// Until a connection that has stalled gives a live picture again.
    Async<> resume(Stream& stream);
    /// What a timeout of these budgets, or any other error, means for this stream.
    [[nodiscard]] static QString reasonFor(const Result<>& ending, const Stream* stream);

    [[nodiscard]] Duration grabLimit() const { return grab_.limit(); }
    Budget cleanup{infoOf(Limit::Cleanup).scope, {}};

private:
    Async<> connectAndSee(Stream& stream);
    Async<> firstFrame(Stream& stream);
    Async<> nextFrame(Stream& stream);
    void update();

    Limits own_;
    Limits limits_;
    Duration poll_{};
    Duration keyframeWait_{};
    Cadence cadence_;
    Budget startup_{infoOf(Limit::Startup).scope, {}};
    Budget connect_{infoOf(Limit::Connect).scope, {}};
    Budget firstFrame_{infoOf(Limit::FirstFrame).scope, {}};
    Budget grab_{infoOf(Limit::Grab).scope, {}};
    Budget resume_{infoOf(Limit::Resume).scope, {}};
    Budget decode_{infoOf(Limit::Decode).scope, {}};
};

} // namespace watchpost
