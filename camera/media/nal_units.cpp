#include "camera/media/nal_units.h"

extern "C" {
#include <libavcodec/avcodec.h>
}

#include <bit>
#include <cstring>

namespace watchpost {
namespace {

NalUnit::Kind kindOf(AVCodecID codec, uchar header) {
    const unsigned type = codec == AV_CODEC_ID_H264 ? header & 0x1FU : (header >> 1U) & 0x3FU;
    if (codec == AV_CODEC_ID_H264 ? type >= 1 && type <= 5 : type < 32)
        return NalUnit::Kind::Picture;
    const bool parameters = codec == AV_CODEC_ID_H264 ? type == 7 || type == 8 : type <= 34;
    return parameters ? NalUnit::Kind::Parameters : NalUnit::Kind::Other;
}

} // namespace

std::vector<NalUnit> nalUnitsOf(const Packet& packet) {
    const AVCodecParameters& codec = *packet.track->codec;
    std::vector<NalUnit> units;
    const bool lengthPrefixed = codec.extradata_size > 0 && codec.extradata[0] == 1;
    if (lengthPrefixed || (codec.codec_id != AV_CODEC_ID_H264 && codec.codec_id != AV_CODEC_ID_HEVC))
        return units;

    const uchar* const end = packet.data->data + packet.data->size;
    const auto nextStartCode = [end](const uchar* from) {
        const void* found = memmem(from, end - from, "\0\0\1", 3);
        return found ? static_cast<const uchar*>(found) : end;
    };
    for (const uchar* code = nextStartCode(packet.data->data); end - code > 3;) {
        const uchar* const start = code + 3;
        code = nextStartCode(start);
        QByteArrayView bytes(start, code);
        while (bytes.endsWith('\0')) // No unit ends with a zero, so this is padding or a part of the next start code.
            bytes.chop(1);
        units.push_back({kindOf(codec.codec_id, *start), bytes});
    }
    return units;
}

bool beginsRollingRefresh(const Packet& keyframe) {
    if (keyframe.track->codec->codec_id != AV_CODEC_ID_H264)
        return false;
    for (const NalUnit& unit : nalUnitsOf(keyframe)) {
        if (unit.kind != NalUnit::Kind::Picture || unit.bytes.size() < 2)
            continue;
        // A slice header begins with two Exp-Golomb codes. In a frame's first slice, the first code is one bit long.
        // The second code is the slice's type.
        const auto rest = static_cast<uchar>(static_cast<uchar>(unit.bytes[1]) << 1U);
        const int zeros = std::countl_zero(rest);
        if ((unit.bytes[1] & 0x80) == 0 || zeros > 3)
            return false;
        const int type = ((rest >> (7 - (2 * zeros))) - 1) % 5;
        return type == 0 || type == 1; // The slice is a P slice or a B slice.
    }
    return false;
}

} // namespace watchpost
