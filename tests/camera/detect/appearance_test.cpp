// Which pictures have colours to search by, and which have only the tint of infrared.
#include "camera/detect/appearance_meter.h"
#include "camera/video/decoder.h"
#include "tests/support/filmed.h"

namespace watchpost::test {
namespace {

/// The scene is a grey gradient with somebody dark in it, before the filters.
Colours coloursOfPersonAfter(const QString& filters) {
    const QTemporaryDir folder;
    const Film film{.size = "320x240",
                    .video = "libx264 -bf 0 -pix_fmt yuv420p",
                    .seconds = 1,
                    .filters = ",geq=50+X/2:128:128,drawbox=140:60:40:120:0x404040:fill" + filters};
    Renderer renderer;
    AppearanceMeter meter(renderer, Decoder().decode(film.packets(folder).front()).at(0), nullptr);
    return meter.measure({140 / 320.0, 0.25, 40 / 320.0, 0.5}).colours("person");
}

TEST(AppearanceMeter, NamesNoColourUnderInfraredWithATintAClockOrAMask) {
    for (const char* filters : {"", ",colorchannelmixer=gg=0.72:bb=0.95", ",drawbox=8:8:120:12:yellow:fill",
                                ",lutyuv=u=134:v=136,drawbox=0:0:100:120:0x1c1c1c:fill"})
        EXPECT_EQ(coloursOfPersonAfter(filters).upper, std::nullopt) << filters;
}

TEST(AppearanceMeter, NamesARedJacketInAGreyYardAndABlackOneOnALawn) {
    EXPECT_EQ(coloursOfPersonAfter(",drawbox=140:75:40:45:0xb02020:fill").upper, Colour::Red);
    EXPECT_EQ(coloursOfPersonAfter(",drawbox=0:190:320:50:0x508030:fill").upper, Colour::Black);
}

} // namespace
} // namespace watchpost::test
