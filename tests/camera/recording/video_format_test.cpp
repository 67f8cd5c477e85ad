// What a file's header is told about its video.
#include "camera/recording/video_format.h"

#include <gtest/gtest.h>

extern "C" {
#include <libavcodec/codec_par.h>
}

namespace watchpost::test {
namespace {

TEST(VideoFormats, ParameterSetsThatACameraRepeatsOrPadsAreGivenOnceAndBare) {
    const std::shared_ptr<Track> track = Track::of(Track::Picture::Jpeg)->copy();
    track->codec->codec_id = AV_CODEC_ID_H264;
    const QByteArray sets = QByteArray::fromHex("00000001 6742c00cda06077e5c05a830303528000003000800000300f478a155"
                                                "00000001 68ce3c80");
    const QByteArray paddingAndSlice = QByteArray::fromHex("0000 00000001 6588843a");
    const VideoFormat format = VideoFormat::of(Packet::ofPicture(track, sets + sets + paddingAndSlice));
    EXPECT_EQ(format.parameterSets.toHex().toStdString(), sets.toHex().toStdString());
}

} // namespace
} // namespace watchpost::test
