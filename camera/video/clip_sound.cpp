#include "camera/video/clip_sound.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {

QByteArray ClipSound::read(Milliseconds from, Milliseconds length) {
    constexpr Milliseconds apartInFile = 1s; // Sound and video of one moment may lie this far apart.
    constexpr qint64 jitter = 40 * soundBytesPerMs;
    const bool continues = position_ == from;
    position_ = from + length;
    if (!continues) {
        av_seek_frame(input_.get(), -1, std::chrono::microseconds(std::max(from - apartInFile, 0ms)).count(),
                      AVSEEK_FLAG_BACKWARD);
        samples_.clear();
    }
    const qsizetype wanted = length.count() * soundBytesPerMs;
    while (samples_.size() < wanted && input_->nb_streams > 1) {
        const std::optional<Packet> packet = demuxer_.next();
        const qint64 offset = packet ? std::llround(packet->stamp().value_or(0) * 1000) - from.count() : 0;
        if (!packet || offset > (length + apartInFile).count())
            break;
        if (packet->track->video)
            continue;
        const qint64 gap = (offset * soundBytesPerMs) - samples_.size();
        const bool joins = !samples_.isEmpty() && std::abs(gap) < jitter;
        samples_.append(joins ? 0 : std::max<qint64>(gap, 0), '\0');
        samples_ += decoder_.decode(*packet).mid(joins ? 0 : std::max<qint64>(-gap, 0));
    }
    const QByteArray first = samples_.leftJustified(wanted, '\0', true);
    samples_.remove(0, wanted);
    return first;
}

} // namespace watchpost
