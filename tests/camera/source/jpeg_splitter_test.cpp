#include "camera/base/fault.h"
#include "camera/media/packet.h"
#include "camera/source/jpeg_splitter.h"
#include "tests/support/cameras.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

QList<QByteArray> split(const QByteArray& stream, qsizetype piece = 1 << 20) {
    QList<QByteArray> pictures;
    JpegSplitter splitter([&](QByteArrayView picture) { pictures << picture.toByteArray(); });
    for (qsizetype at = 0; at < stream.size(); at += piece)
        splitter.feed(stream.mid(at, piece));
    return pictures;
}

QByteArray withThumbnail(QByteArray picture) {
    const QByteArray exif = QByteArray("Exif\0\0", 6) + jpeg(Qt::blue, {16, 16});
    const auto size = exif.size() + 2;
    return picture.insert(2, QByteArray("\xFF\xE1") + static_cast<char>(size >> 8) + static_cast<char>(size) + exif);
}

TEST(JpegSplitting, FindsEachPictureWhateverLiesBetweenAndHoweverItIsCut) {
    const QList<QByteArray> pictures{jpeg(Qt::red), withThumbnail(jpeg(Qt::green)), jpeg(Qt::white, {33, 17})};
    for (const QByteArray& between :
         {QByteArray(), QByteArray("\r\n--frame\r\n\r\n"), QByteArray("\n--other\nContent-Length: 5\n\n"),
          QByteArray("--frame\r\n--frame\r\nContent-Length: 999999\r\n\r\n"), QByteArray("\0\0\xFF\xFF\xD9", 5)}) {
        for (const qsizetype piece : {1, 2, 7, 4096})
            EXPECT_EQ(split(between + pictures.join(between), piece), pictures) << between.toStdString() << piece;
    }
}

TEST(JpegSplitting, APictureCutOffAnywhereCostsAtMostTheNext) {
    const QByteArray broken = jpeg(Qt::red);
    const QByteArray good = jpeg(Qt::green);
    for (qsizetype cut = 0; cut < broken.size() - 2; ++cut) {
        const auto found = split(broken.left(cut) + part(good).repeated(100));
        EXPECT_GE(found.count(good), 99) << "cut at " << cut;
    }
}

TEST(JpegSplitting, TakesAn8KHeaderAndRefusesPastTheLimits) {
    const auto sized = [](const char* heightAndWidth) {
        QByteArray picture = jpeg();
        return picture.replace(picture.indexOf("\xFF\xC0") + 5, 4, QByteArray::fromHex(heightAndWidth));
    };
    using testing::HasSubstr;
    EXPECT_EQ(split(sized("10e01e00")).size(), 1);
    EXPECT_THAT([&] { split(sized("ffffffff").chopped(100)); },
                testing::ThrowsMessage<Fault>(HasSubstr("65535×65535 is past the limit")));
    EXPECT_THAT([] { split(jpeg().chopped(2) + QByteArray(largestPart, 'x')); },
                testing::ThrowsMessage<Fault>(HasSubstr("64 MiB")));
}

} // namespace
} // namespace watchpost::test
