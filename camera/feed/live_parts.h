// Cuts a camera's events into parts of a second or two, in each quality that it has, and offers them to the uplinks.
// Use it from the runtime's thread.
#pragma once

#include "camera/feed/camera_outlet.h"
#include "camera/model/events.h"
#include "camera/settings/budgets.h"
#include "core/async.h"

namespace watchpost {

class LiveParts {
public:
    struct Setup {
        CameraRef camera;
        CameraOutlet& watched;
        CameraOutlet* main; ///< The main stream's outlet, or null if the main stream is the watched stream.
        const RecordingPlan& eventPlan;
        const Milliseconds& preRoll;
        const Budget& offsiteBudget;
        EventBus& bus;
    };

    /// Runs until it is cancelled, or the privacy mask changes.
    static Async<> run(Setup setup);

private:
    /// The packets from a keyframe on.
    struct Group {
        std::vector<Packet> packets;
        std::optional<TimePoint> end; ///< When the next group began.
        std::size_t offered = 0;      ///< How many of the packets were in the part that was last offered.
        TimePoint nextPicture;
        qint64 bytes = 0;
        std::optional<WallTime> start; ///< The start names the part, and so must not change as the part grows.
    };
    struct Source {
        CameraOutlet& outlet;
        LivePart::Quality quality;
        std::optional<ThreadChannel<Packet>> channel;
        std::deque<Group> groups;
        TimePoint lastPacket = TimePoint::min();
    };

    explicit LiveParts(Setup setup);
    void collect(Source& source) const;
    void forgetOld(Source& source) const;
    void offerVideo(Group& group, LivePart::Quality quality);
    void offerPictures(Group& group);
    void offer(LivePart part);

    Setup setup_;
    std::deque<Source> sources_; ///< The watched stream comes first.
};

} // namespace watchpost
