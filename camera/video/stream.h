// One connection to a camera: a thread that reads, one that decodes, and for a privacy mask one between them, behind
// waits for a coroutine. Use it from the runtime's thread.
#pragma once

#include "camera/video/outlet.h"
#include "core/thread.h"
#include "core/thread_channel.h"

namespace watchpost {

class Stream {
public:
    /// A standby connection decodes, but holds its packets back from the outlet until it takes over. The replaced
    /// connection may then drain: it hands over what it still has of the time between the two.
    enum class Duty : std::uint8_t { Active, Standby, Draining, Retired };

    /// `learnt` is what earlier connections have shown of the camera's rhythm.
    Stream(PacketSource source, std::shared_ptr<Outlet> outlet, Duty duty = Duty::Active,
           const FrameRhythm& learnt = {});

    /// This wait and the waits below throw the error that ended the stream.
    Async<> connected();
    /// Waits until video has come that is usable: decoded, or left undecoded on purpose. Audio and damage do not count.
    /// Video that waits for a busy decoder does count.
    Async<> nextFrame();
    /// Waits until the decoder has had usable video since the last `nextFrame`, and the network has not held it up.
    Async<> freshFrame();
    /// Waits until any video has come, usable or not. Returns whether it was usable.
    Async<bool> nextVideo();

    [[nodiscard]] FrameRhythm rhythm() const;
    /// Call after a stall, whose gaps are no part of the camera's rhythm.
    void breakRhythm();

    /// Whether the video so far consists only of frames that depend on a keyframe that has not come.
    [[nodiscard]] bool awaitsKeyframe() const;
    /// Whether packets have come since the last usable frame.
    [[nodiscard]] bool sendsUnusableVideo() const { return latest_ == Progress::Unusable; }
    /// Whether video has been waiting for the decoder, which has finished no packet since.
    [[nodiscard]] bool decoderStalled() const { return latest_ == Progress::Backlogged; }
    /// Whether late video is coming in faster than it was made, or is still being decoded.
    [[nodiscard]] bool catchingUp() const;

    /// From here on the outlet gets this connection's packets, those held back first. The other connection, if it is
    /// still open, begins to drain.
    void takeOverFrom(Stream* other);
    /// Waits until a replaced connection has delivered and decoded everything up to its successor's first picture.
    Async<> drained();
    /// Call this on a standby that has failed. The outlet gets the standby's packets when `active` ends, unless a fresh
    /// frame shows first that `active` has delivered the same seconds.
    void leavePacketsTo(Stream& active);
    Async<> close(Budget& cleanup);

    /// The id of the cancellation that made the owner give this stream up, if there was such a cancellation.
    std::uint64_t lostBy = 0;

private:
    class Shared;

    /// What a thread tells of the connection, or of one packet.
    enum class Progress : std::uint8_t { Connected, Unusable, Backlogged, Late, Fresh };
    /// The kinds of video that have come since each kind was last waited for.
    struct Seen {
        bool video = false;
        bool usable = false;
        bool fresh = false;
    };

    Async<> takeProgress(std::string_view waitName);

    ThreadChannel<Progress> progress_{"video", 256};
    std::shared_ptr<Shared> shared_;
    std::weak_ptr<Shared> replaced_; ///< The connection that this one took over from.
    std::optional<Progress> latest_;
    Seen seen_;
    Thread reader_;
    Thread decoder_;
    std::optional<Thread> masker_;
};

} // namespace watchpost
