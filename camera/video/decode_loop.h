// The work of a decoder's thread: decode no more, and no better, than somebody needs.
#pragma once

#include "camera/video/decoder.h"
#include "camera/video/outlet.h"

#include <stop_token>

namespace watchpost {

class DecodeLoop {
public:
    explicit DecodeLoop(Outlet& outlet) : outlet_(outlet), watcher_(outlet.makeWatcher()) {}

    /// Returns whether the packet was usable. `behind` says that more are already waiting.
    bool handle(const Packet& packet, bool behind, const std::stop_token& stop = {});

private:
    bool catchUp(bool forEyes, const std::stop_token& stop);
    void show(TimePoint arrival, bool behind);

    Outlet& outlet_;
    std::unique_ptr<FrameWatcher> watcher_;
    Decoder decoder_;
    Renderer renderer_;
    std::vector<Packet> group_; ///< Since the last keyframe.
    qsizetype groupBytes_ = 0;
    std::size_t decoded_ = 0; ///< How many of those the decoder has had,
    std::size_t looked_ = 0;  ///< and how many the watcher.
    bool rough_ = false;      ///< Some of them were decoded roughly.
    bool large_ = false;
    bool keyframeSeen_ = false;
    TimePoint lastShown_;
};

} // namespace watchpost
