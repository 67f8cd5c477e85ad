// Takes single frames out of a recording, for the player. Calls block and throw a `Fault`; one caller at a time.
#pragma once

#include "camera/media/demuxer.h"
#include "camera/video/decoder.h"

#include <deque>
#include <stop_token>

namespace watchpost {

class ClipReader {
public:
    struct Shot {
        FramePtr frame; ///< The frame is null if the file holds no frame.
        Milliseconds time{};
        std::optional<Milliseconds> next; ///< The time of the next frame. It is empty for the last frame.
    };

    explicit ClipReader(const QString& path);

    /// The frame that is showing at this time from the file's start.
    Shot at(Milliseconds time, const std::stop_token& stop = {});
    /// Returns the keyframe at or before this time. The shot's `next` is not known.
    Shot keyframeAt(Milliseconds time);

private:
    void seek(Milliseconds time);
    bool decodeMore();

    AvPtr<AVFormatContext> input_;
    Demuxer demuxer_;
    Decoder decoder_;
    double secondsPerTick_ = 0;
    std::deque<Shot> decoded_;
    Shot keyframe_;
};

} // namespace watchpost
