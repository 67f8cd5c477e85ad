// The work of a decoder's thread: decode no more, and no better, than somebody needs.
#pragma once

#include "camera/video/decoder.h"
#include "camera/video/outlet.h"

#include <stop_token>

namespace watchpost {

class DecodeLoop {
public:
    /// Decoding several frames in a row finds the caches warm, so frames that nobody sees wait this long for others.
    static constexpr Duration batchSpan = 250ms;

    explicit DecodeLoop(Outlet& outlet) : outlet_(outlet), watcher_(outlet.makeWatcher()) {}

    /// Returns whether the packet was usable. `behind` says that more packets are already waiting.
    bool handle(const Packet& packet, bool behind, const std::stop_token& stop = {});

    /// Whether the watcher is still waiting for frames. Finish the batch if no packet comes that finishes it.
    [[nodiscard]] bool batching() const { return wanted_ > analysed_; }
    void finishBatch(const std::stop_token& stop = {});

private:
    enum class State : std::uint8_t {
        AwaitingKeyframe,
        NoPicture, ///< The last packet that was decoded gave no frame.
        Flowing,
    };

    bool take(const Packet& packet, bool behind, const std::stop_token& stop);
    void endGroupBefore(const Packet& packet, const std::stop_token& stop);
    void catchUp(bool displayed, const std::stop_token& stop);
    void takeHeldFrames();
    void use(const std::vector<FramePtr>& frames, bool firstTime);
    bool awaitScreen(TimePoint arrival, bool behind, const std::stop_token& stop);

    Outlet& outlet_;
    std::unique_ptr<FrameWatcher> watcher_;
    Decoder decoder_;
    Renderer renderer_;
    std::vector<Packet> group_; ///< The packets since the last keyframe.
    qsizetype groupBytes_ = 0;
    std::size_t decoded_ = 0;  ///< How many packets of the group the decoder has had.
    std::size_t wanted_ = 0;   ///< How many packets of the group the watcher has asked for.
    std::size_t analysed_ = 0; ///< How many packets of the group the watcher has seen.
    State state_ = State::AwaitingKeyframe;
    int width_ = 0;
    Packet lastDecoded_;
    TimePoint lastShown_;
    std::optional<TimePoint> lastUsable_;
};

} // namespace watchpost
