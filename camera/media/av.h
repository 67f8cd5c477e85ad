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
/// The last error that FFmpeg logged on this thread, redacted.
[[nodiscard]] QString lastAvComplaint();
void forgetAvComplaint();
/// How often RTP packets have gone missing on this thread. FFmpeg tells that only in its log.
[[nodiscard]] qint64 rtpLosses();

/// Opens a local video file, and nothing that it may point to. Throws a `Fault`.
[[nodiscard]] AvPtr<AVFormatContext> openVideoFile(const QString& path);
/// The same for one of our own clips, whose header says all: no frame is decoded to learn more.
[[nodiscard]] AvPtr<AVFormatContext> openClip(const QString& path);

} // namespace watchpost
