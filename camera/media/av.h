// Owner types for FFmpeg's handles, and its errors in words.
#pragma once

#include <QString>

#include <memory>

struct AVCodecContext;
struct AVCodecParameters;
struct AVFormatContext;
struct AVFrame;
struct AVPacket;
struct SwsContext;

namespace watchpost {

struct AvFree {
    void operator()(AVCodecContext* context) const;
    void operator()(AVCodecParameters* parameters) const;
    void operator()(AVFormatContext* input) const;
    void operator()(AVFrame* frame) const;
    void operator()(AVPacket* packet) const;
    void operator()(SwsContext* scaler) const;
};

template <class T>
using AvPtr = std::unique_ptr<T, AvFree>;

using FramePtr = std::shared_ptr<const AVFrame>;

[[nodiscard]] QString avErrorText(int code);

/// Keeps FFmpeg's log, which quotes URLs, off stderr. Call before using FFmpeg; more calls are harmless.
void captureAvLog();
/// Returns the last error that FFmpeg logged on this thread, redacted.
[[nodiscard]] QString lastAvComplaint();
void forgetAvComplaint();
/// Counts how often RTP packets have gone missing on this thread. FFmpeg reports such losses only in its log.
[[nodiscard]] qint64 rtpLosses();

/// Opens a local video file, and nothing that it may point to. Throws a `Fault`.
[[nodiscard]] AvPtr<AVFormatContext> openVideoFile(const QString& path);
/// Opens one of our own clips as `openVideoFile` does. A clip's header is complete, so no frame is decoded to learn
/// more.
[[nodiscard]] AvPtr<AVFormatContext> openClip(const QString& path);

} // namespace watchpost
