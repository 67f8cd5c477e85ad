// Stands between a connection's reader and all that uses its video, and passes on only masked video. When the computer
// cannot keep up, it passes on fewer frames.
#pragma once

#include "camera/media/packet.h"
#include "core/thread_condition.h"

#include <deque>

namespace watchpost {

/// Any thread may call a masker, except where noted.
class Masker {
public:
    struct Listeners {
        /// Gets each masked frame and the sound between them, on the thread in `run`.
        std::function<void(const Packet&)> pass;
        /// Gets the times around frames that have been left out, on any thread.
        std::function<void(Interval)> noteLeftOut;
    };

    Masker(Shapes privacy, Listeners listeners) : privacy_(std::move(privacy)), listeners_(std::move(listeners)) {}

    /// Takes a packet from the reader, and never waits.
    void push(const Packet& packet);
    /// Waits a little for the packets that have come to be passed on, since the connection has ended.
    void finish(const std::stop_token& stop);
    /// Run this on a thread of its own. It throws a `Fault` for video that it cannot mask.
    void run(const std::stop_token& stop);

    /// For how long the oldest packet has been waiting.
    [[nodiscard]] Duration lag() const;

private:
    std::optional<Packet> pop(const std::stop_token& stop);
    /// Whether more packets wait behind this one than a connection's start or a stall explains.
    [[nodiscard]] bool isBehind(const Packet& packet, Duration tolerated) const;

    Shapes privacy_;
    Listeners listeners_;
    mutable std::mutex mutex_;
    ThreadCondition changed_;
    std::deque<Packet> packets_;
    qsizetype bytes_ = 0;
    bool isWorking_ = false;
    bool awaitsKeyframe_ = false;
    std::optional<TimePoint> patientUntil_; ///< A burst of video has until this time to be masked in full.
    TimePoint newestArrival_;
};

} // namespace watchpost
