// Sound on its way to a loudspeaker: 16-bit samples of one channel.
#pragma once

#include "camera/media/packet.h"

#include <QByteArray>

#include <mutex>

struct SwrContext;

namespace watchpost {

inline constexpr int soundRate = 16'000;
inline constexpr qint64 soundBytesPerMs = 2 * soundRate / 1000;

/// A queue of samples for use from any thread. When it is full the oldest sound is dropped, so no delay builds up.
class SoundQueue {
public:
    explicit SoundQueue(Milliseconds longest) : mostBytes_(longest.count() * soundBytesPerMs) {}

    void push(const QByteArray& samples);
    QByteArray take(qsizetype mostBytes);

private:
    qsizetype mostBytes_;
    std::mutex mutex_;
    QByteArray samples_;
};

/// Decodes packets of sound into samples. It serves one caller at a time.
class SoundDecoder {
public:
    explicit SoundDecoder(int rate = soundRate) : rate_(rate) {}

    /// Returns no samples for a packet that is damaged or whose codec is not known.
    QByteArray decode(const Packet& packet);

private:
    struct FreeResampler {
        void operator()(SwrContext* resampler) const;
    };

    void open(const std::shared_ptr<const Track>& track);

    int rate_;
    std::shared_ptr<const Track> track_;
    AvPtr<AVCodecContext> context_;
    std::unique_ptr<SwrContext, FreeResampler> resampler_;
};

} // namespace watchpost
