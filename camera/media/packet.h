// Compressed media as it came from a camera. Copies share the bytes, and any thread may read them.
#pragma once

#include "camera/base/wall_clock.h"
#include "camera/media/av.h"
#include "camera/media/frame_rhythm.h"
#include "camera/model/orientation.h"
#include "camera/model/shapes.h"
#include "core/clock.h"

#include <QByteArrayView>

#include <functional>
#include <optional>
#include <stop_token>

struct AVStream;

namespace watchpost {

/// These limits leave room for 8K video: a picture has 33 megapixels, and its JPEG takes about 15 MB.
inline constexpr qint64 mostPixels = 8192LL * 8192;
inline constexpr qsizetype largestPart = 64LL * 1024 * 1024;

/// One connection's video or audio. A new connection makes new tracks.
struct Track {
    enum class Picture : std::uint8_t { Jpeg, Png };

    static std::shared_ptr<Track> of(const AVStream& stream);
    static std::shared_ptr<const Track> of(Picture kind);
    [[nodiscard]] std::shared_ptr<Track> copy() const;

    AvPtr<AVCodecParameters> codec;
    double secondsPerTick = 0;
    bool video = true;
    std::shared_ptr<const Track> sound; ///< The sound track that goes with this video.
    Orientation orientation;
};

struct Packet {
    static constexpr Duration lateAfter = 500ms;

    /// Makes a packet of a whole picture, stamped with the time of the call.
    static Packet ofPicture(std::shared_ptr<const Track> track, QByteArrayView bytes);

    [[nodiscard]] bool keyframe() const;
    [[nodiscard]] qsizetype size() const;
    /// The packet's presentation time by the camera's clock, in seconds from a start of the camera's choice.
    [[nodiscard]] std::optional<double> stamp() const;
    /// When the packet would have arrived, had the network not held it up.
    [[nodiscard]] TimePoint captured() const { return arrival - delay; }
    /// The time of day of `captured`. A burst that arrives after a sleep of the computer is dated after that sleep.
    [[nodiscard]] WallTime capturedWallTime() const { return wallTimeOf(arrival) - toMilliseconds(delay); }
    [[nodiscard]] bool late() const { return delay > lateAfter; }

    std::shared_ptr<const Track> track;
    std::shared_ptr<const AVPacket> data;
    TimePoint arrival;
    Duration delay{};
    bool followsSkip = false; ///< The packets before this packet were kept from the decoder.
    /// This stream has no whole keyframes. Each keyframe only begins a refresh that takes many frames, so no frame can
    /// be left out.
    bool rollingRefresh = false;
    bool damaged = false; ///< The network has lost a part of this frame, or of a frame that it is built on.
    /// By the camera's rhythm, a pause of this length or more before this frame is a hole. The packet's `Stream` sets
    /// the value.
    Duration holeFrom = FrameRhythm::shortestHole;
};

/// Receives what a source reads. Its functions are called on the reader's thread.
class PacketSink {
public:
    virtual ~PacketSink() = default;
    /// The camera has answered and let us in.
    virtual void connected() = 0;
    virtual void soundRefused() {}
    virtual void take(const Packet& packet) = 0;
};

/// A stream that can be read. Its privacy mask goes with it, so that nobody can read the one without the other.
struct PacketSource {
    /// This call blocks until it is stopped, or throws a `Fault`.
    std::function<void(PacketSink&, const std::stop_token&)> read;
    Shapes privacy;
};

} // namespace watchpost
