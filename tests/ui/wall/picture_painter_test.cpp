#include "camera/media/renderer.h"
#include "ui/wall/picture_painter.h"

#include <QPaintEvent>
#include <QWidget>

#include <gtest/gtest.h>

extern "C" {
#include <libavutil/frame.h>
}

#include <cstring>

namespace watchpost::test {
namespace {

using Yuv = std::array<int, 3>;

AvPtr<AVFrame> planesOf(QSize size, const Yuv& colour = {120, 90, 200}) {
    AvPtr<AVFrame> frame(av_frame_alloc());
    frame->width = size.width();
    frame->height = size.height();
    frame->format = AV_PIX_FMT_YUV420P;
    EXPECT_EQ(av_frame_get_buffer(frame.get(), 0), 0);
    for (const int plane : {0, 1, 2}) {
        const std::size_t rows = plane == 0 ? size.height() : (size.height() + 1) / 2;
        std::memset(frame->data[plane], colour.at(plane), rows * frame->linesize[plane]);
    }
    return frame;
}

/// A child away from its window's corner, as a tile is.
class Pane final : public QWidget {
public:
    Pane(QWidget* window, FramePtr frame, QRect where) : QWidget(window), frame_(std::move(frame)), where_(where) {
        setGeometry(10, 20, 80, 60);
        setAttribute(Qt::WA_NoSystemBackground);
    }

private:
    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        paintPicture(painter, event->region(), where_, *frame_);
    }

    FramePtr frame_;
    QRect where_;
};

struct Scene {
    QSize picture;
    QRect where;
    QRect dirty{0, 0, 100, 100};
    int pixelRatio = 1;
};

/// The bounds of what was painted, in the window's pixels.
QRect paintedPart(const Scene& scene) {
    QWidget window;
    window.resize(100, 100);
    const Pane pane(&window, planesOf(scene.picture), scene.where);
    QImage canvas(window.size() * scene.pixelRatio, QImage::Format_RGB32);
    canvas.setDevicePixelRatio(scene.pixelRatio);
    canvas.fill(Qt::black);
    window.render(&canvas, scene.dirty.topLeft(), scene.dirty, QWidget::DrawChildren);
    QRect painted;
    for (int y = 0; y < canvas.height(); ++y) {
        for (int x = 0; x < canvas.width(); ++x)
            painted |= canvas.pixelColor(x, y).red() > 200 ? QRect(x, y, 1, 1) : QRect();
    }
    return painted;
}

TEST(PicturePainter, APictureOfOddSizeFillsItsPlaceAndNoMore) {
    EXPECT_EQ(paintedPart({{37, 21}, {3, 5, 37, 21}}), QRect(13, 25, 37, 21));
    EXPECT_EQ(paintedPart({.picture = {74, 42}, .where = {3, 5, 37, 21}, .pixelRatio = 2}), QRect(26, 50, 74, 42));
}

TEST(PicturePainter, APictureOfAnotherSizeIsScaled) {
    EXPECT_EQ(paintedPart({{64, 48}, {0, 0, 32, 24}}), QRect(10, 20, 32, 24));
}

TEST(PicturePainter, NothingIsPaintedOutsideTheWidgetOrItsDirtyRegion) {
    EXPECT_EQ(paintedPart({{84, 64}, {-2, -2, 84, 64}}), QRect(10, 20, 80, 60));
    EXPECT_EQ(paintedPart({{80, 60}, {0, 0, 80, 60}, {30, 30, 9, 9}}), QRect(30, 30, 9, 9));
}

/// By the standards' own formula, from the weights of red and blue.
QColor colourOf(const Yuv& yuv, double red, double blue, AVColorRange range) {
    const bool full = range == AVCOL_RANGE_JPEG;
    const double y = full ? yuv[0] : (yuv[0] - 16) * 255.0 / 219;
    const double chromaScale = full ? 2 : 2 * 255.0 / 224;
    const double b = y + ((yuv[1] - 128) * chromaScale * (1 - blue));
    const double r = y + ((yuv[2] - 128) * chromaScale * (1 - red));
    const auto level = [](double value) { return std::clamp(qRound(value), 0, 255); };
    return {level(r), level((y - (red * r) - (blue * b)) / (1 - red - blue)), level(b)};
}

TEST(PicturePainter, EachMatrixAndRangeGivesTheTrueColourAndThatOfASnapshot) {
    for (const auto& [matrix, red, blue] : {std::tuple{AVCOL_SPC_UNSPECIFIED, 0.299, 0.114},
                                            {AVCOL_SPC_BT709, 0.2126, 0.0722},
                                            {AVCOL_SPC_BT2020_NCL, 0.2627, 0.0593}}) {
        for (const AVColorRange range : {AVCOL_RANGE_MPEG, AVCOL_RANGE_JPEG}) {
            SCOPED_TRACE(testing::Message() << "matrix " << matrix << ", range " << range);
            const auto shownAndSaved = [&](const Yuv& yuv) {
                const AvPtr<AVFrame> frame = planesOf({32, 16}, yuv);
                frame->colorspace = matrix;
                frame->color_range = range;
                QImage canvas(sizeOf(*frame), QImage::Format_RGB32);
                colourInto(canvas, {}, *Renderer().fit(*frame, canvas.size()));
                EXPECT_EQ(canvas.pixel(31, 15), Renderer().render(*frame, canvas.size()).pixel(31, 15));
                return canvas.pixelColor(31, 15);
            };
            // Red, blue, a deep blue on which converters differ most, and yellow
            for (const Yuv& yuv : {Yuv{80, 120, 200}, Yuv{50, 220, 118}, Yuv{32, 230, 118}, Yuv{205, 36, 136}}) {
                const QColor shown = shownAndSaved(yuv);
                const QColor expected = colourOf(yuv, red, blue, range);
                EXPECT_NEAR(shown.red(), expected.red(), 3);
                EXPECT_NEAR(shown.green(), expected.green(), 3);
                EXPECT_NEAR(shown.blue(), expected.blue(), 3);
            }
        }
    }
}

TEST(PicturePainter, APictureThatIsAlreadyRgbIsCopied) {
    const AvPtr<AVFrame> frame = planesOf({32, 32});
    frame->format = AV_PIX_FMT_GRAY8;
    Renderer renderer;
    const FramePtr fitted = renderer.fit(*frame, {17, 17});
    QImage canvas(sizeOf(*fitted), QImage::Format_RGB32);
    colourInto(canvas, {}, *fitted);
    EXPECT_EQ(canvas, toImage(fitted));
}

} // namespace
} // namespace watchpost::test
