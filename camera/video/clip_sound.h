// Takes the sound out of a recording. Calls block and throw a `Fault`; one caller at a time.
#pragma once

#include "camera/media/demuxer.h"
#include "camera/media/sound.h"

namespace watchpost {

class ClipSound {
public:
    explicit ClipSound(const QString& path) : input_(openClip(path)), demuxer_(*input_) {}

    /// From the file's start, with silence where it has none. A call that goes on from the last one needs no seek.
    QByteArray read(Milliseconds from, Milliseconds length);

private:
    AvPtr<AVFormatContext> input_;
    Demuxer demuxer_;
    SoundDecoder decoder_;
    std::optional<Milliseconds> position_;
    QByteArray samples_; ///< From that position on.
};

} // namespace watchpost
