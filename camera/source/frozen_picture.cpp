#include "camera/source/frozen_picture.h"

#include <QtEndian>

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace watchpost {
namespace {

/// Without the notes at the start of a JPEG, where a camera whose sensor has hung still writes the time.
QByteArrayView withoutNotes(const Packet& packet) {
    constexpr uchar comment = 0xFE;
    const uchar* bytes = packet.data->data;
    qsizetype at = 2;
    while (at + 4 <= packet.size() && bytes[at] == 0xFF && (bytes[at + 1] >> 4U == 0xE || bytes[at + 1] == comment))
        at += 2 + qFromBigEndian<quint16>(bytes + at + 2);
    return QByteArrayView(bytes, packet.size()).sliced(std::min(at, packet.size()));
}

} // namespace

void FrozenPicture::take(const Packet& packet) {
    if (!packet.track->video)
        return;
    const AVCodecID codec = packet.track->codec->codec_id;
    const bool isPicture = codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_PNG;
    newest_ = packet.arrival;
    if (!isPicture || !last_ || withoutNotes(packet) != withoutNotes(*last_))
        changed_ = newest_;
    last_ = isPicture ? std::optional(packet) : std::nullopt;
}

} // namespace watchpost
