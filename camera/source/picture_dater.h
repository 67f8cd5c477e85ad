// Dates the pictures of a stream that has no timestamps, such as MJPEG. After a silence, only a burst shows that
// pictures were held up, so the first picture waits for a moment to see whether others follow it.
#pragma once

#include "camera/media/packet.h"
#include "camera/source/delay_meter.h"

#include <functional>
#include <vector>

namespace watchpost {

class PictureDater {
public:
    /// The reader must call `noteNoneWaiting` at least this often.
    static constexpr Duration lookEvery = 250ms;

    /// The times between which a picture was captured.
    struct Bounds {
        TimePoint asked;     ///< When the request for the picture began.
        TimePoint firstByte; ///< When the picture began to arrive.
    };

    explicit PictureDater(std::function<void(const Packet&)> passOn) : passOn_(std::move(passOn)) {}

    void take(Packet picture, Bounds bounds);
    /// The reader has taken every whole picture that has arrived.
    void noteNoneWaiting(TimePoint now);
    /// No further picture follows at once, so the last one is as fresh as it can be.
    void endBurst();

private:
    [[nodiscard]] bool hasBurstEnded(TimePoint now) const;
    void passOnHeld();

    std::function<void(const Packet&)> passOn_;
    DelayMeter meter_;
    std::vector<Packet> held_;
    qsizetype heldBytes_ = 0;
    bool holdsWholeBurst_ = false;
    TimePoint lookedAt_;
    TimePoint lastArrival_;
    Duration lastDelay_{};
    Duration lastTransfer_{}; ///< How long the last picture took to arrive.
};

} // namespace watchpost
