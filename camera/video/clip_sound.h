// Takes the sound out of a recording. Calls block and throw a `Fault`; one caller at a time.
#pragma once

#include "camera/media/demuxer.h"
#include "camera/media/sound.h"

namespace watchpost {

class ClipSound {
public:
    explicit ClipSound(const QString& path) : input_(openClip(path)), demuxer_(*input_) {}

    /// Returns the samples from `from`, which counts from the file's start, with silence where the file has no sound. A
    /// call that continues the previous call needs no seek.
    QByteArray read(Milliseconds from, Milliseconds length);

private:
    AvPtr<AVFormatContext> input_;
    Demuxer demuxer_;
    SoundDecoder decoder_;
    std::optional<Milliseconds> position_;
    QByteArray samples_; ///< The decoded samples from `position_` on.
};

} // namespace watchpost
