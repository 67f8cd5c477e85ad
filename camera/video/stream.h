// One connection to a camera: a thread that reads and a thread that decodes, behind waits for a coroutine. Use it
// from the runtime's thread.
#pragma once

#include "camera/source/source.h"
#include "camera/video/outlet.h"
#include "core/thread.h"

namespace watchpost {

class Stream {
public:
    Stream(SourceRequest request, std::shared_ptr<Outlet> outlet);

    /// These throw what ended the stream.
    Async<> connected();
    /// Until video has come that is usable: decoded, or left undecoded on purpose. Audio and damage do not count.
    Async<> nextFrame();
    /// Until any video has come, usable or not. Returns whether it was usable.
    Async<bool> nextVideo();

    /// Whether the video so far consists only of frames that depend on a keyframe that has not come.
    [[nodiscard]] bool awaitsKeyframe() const;
    /// Whether packets have come since the last usable frame.
    [[nodiscard]] bool sendsUnusableVideo() const;

    Async<> close(Budget& cleanup);

private:
    class Shared;

    Doorbell bell_;
    std::shared_ptr<Shared> shared_;
    qint64 framesSeen_ = 0;
    qint64 packetsSeen_ = 0;
    Thread reader_;
    Thread decoder_;
};

} // namespace watchpost
