// Turns a decoded frame into RGB at the size it will be seen. Use each object on one thread.
#pragma once

#include "camera/media/av.h"
#include "camera/media/plane_scaler.h"

#include <QImage>

namespace watchpost {

inline constexpr QRectF wholePicture(0, 0, 1, 1);

/// Whether the levels go from 0 to 255, and not from 16 to 235.
[[nodiscard]] bool isFullRange(const AVFrame& frame);
[[nodiscard]] QSize sizeOf(const AVFrame& frame);
/// The frame's size once its pixels are square.
[[nodiscard]] QSize shownSizeOf(const AVFrame& frame);

/// Converts what Renderer::fit gives. A null frame gives a null image.
[[nodiscard]] QImage toImage(const FramePtr& fitted);

class Renderer {
public:
    /// Returns the frame as the largest image that fits the box, or a null image if its format cannot be converted.
    QImage render(const AVFrame& frame, QSize box) { return toImage(fit(frame, box)); }

    /// Does the slow half of `render`. Usual video stays as planes, which take well under half the memory of RGB.
    FramePtr fit(const AVFrame& frame, QSize box, const QRectF& part = wholePicture);

private:
    struct Shape {
        QSize from;
        QSize to;
        int format = -1;
        int colourSpace = -1;
        bool fullRange = false;
        bool operator==(const Shape&) const = default;
    };

    void prepare(const Shape& shape);
    AvPtr<AVFrame> toRgb(const AVFrame& frame, QSize size);

    Shape shape_;
    AvPtr<SwsContext> scaler_;
    PlaneScaler lumaScaler_;
    PlaneScaler colourScaler_;
};

/// The one colour conversion, for tiles and snapshots alike. The 32-bit canvas must have room for the picture, and no
/// pixel outside the picture is written.
void colourInto(QImage& canvas, QPoint corner, const AVFrame& fitted);

[[nodiscard]] QByteArray toJpeg(const QImage& image, int quality = 88);

} // namespace watchpost
