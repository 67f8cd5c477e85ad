// Copies packets into one file that is playable at every flush: fragmented MP4 where that can hold the codecs, and
// Matroska otherwise. Calls block and throw a `Fault`; use each object on one thread.
#pragma once

#include "camera/recording/clip_syncer.h"
#include "camera/recording/timeline.h"
#include "camera/recording/video_format.h"

#include <deque>

namespace watchpost {

class ClipWriter {
public:
    [[nodiscard]] static QString extensionFor(const Track& video);

    /// The caller must pass `keyframe` to `write` first.
    ClipWriter(QString path, const Packet& keyframe, const VideoFormat& format);
    /// Writes for a viewer: always MP4, and without sound that MP4 cannot hold. The bytes are appended to `stream`, and
    /// no call blocks.
    ClipWriter(QByteArray& stream, const Packet& keyframe, const VideoFormat& format);

    void write(const Packet& packet);
    /// The packets that follow are another connection's, whose stamps do not follow from the earlier ones.
    void noteNewConnection();
    /// Hands the file all but the last few frames, whose durations are not yet known.
    void flush(TimePoint now);
    /// Hands over all but the last frame, which is right only for video whose frames come in the order of showing.
    void flushAtOnce() { flush(TimePoint::max()); }
    /// Writes the rest, and waits until a file is on the disk. The last frame is shown until `length` at least.
    void finish(Duration length = {});
    [[nodiscard]] const std::shared_ptr<OpenClip>& file() const { return file_; }
    [[nodiscard]] Duration length() const;
    /// The time from the clip's start to the newest frame, whether or not that frame is in the file yet.
    [[nodiscard]] Duration newestFrame() const;

private:
    struct Held {
        Packet packet;
        qint64 ticks;
    };
    struct CloseOutput {
        void operator()(AVFormatContext* output) const;
    };

    void begin(const Track& video, const VideoFormat& format);
    int open(const Track& video, const Track* audio, const VideoFormat& format);
    qint64 ticksOf(const Packet& packet, Timeline& timeline) const;
    void writeOldestVideo();
    void makeRoomForLeadingFrames();
    int send(const Packet& packet, int stream, qint64 pts, qint64 dts, qint64 duration);
    void check(int code) const;

    QString path_;
    QByteArray* stream_ = nullptr;
    TimePoint start_;
    std::shared_ptr<OpenClip> file_;
    std::unique_ptr<AVFormatContext, CloseOutput> output_;
    Timeline videoTimeline_;
    Timeline audioTimeline_;
    std::deque<Held> held_;
    qint64 framesWritten_ = 0;
    qint64 nextDts_ = 0;
    qint64 lead_ = 0;
    qint64 latestShown_ = 0;
    qint64 newest_ = 0;
    qint64 lastsUntil_ = 0;
    qint64 lastAudioTicks_ = -1;
};

} // namespace watchpost
