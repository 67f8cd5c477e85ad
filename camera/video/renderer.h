// Turns a decoded frame into RGB at the size it will be seen. Use each object on one thread.
#pragma once

#include "camera/source/av.h"
#include "camera/video/plane_scaler.h"

#include <QImage>

namespace watchpost {

inline constexpr QRectF wholePicture(0, 0, 1, 1);

[[nodiscard]] QSize sizeOf(const AVFrame& frame);
/// Its size once its pixels are square.
[[nodiscard]] QSize shownSizeOf(const AVFrame& frame);

class Renderer {
public:
    /// The part of the frame, as large as fits the box. Null if its format cannot be converted.
    QImage render(const AVFrame& frame, QSize box, const QRectF& part = wholePicture);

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
    void scalePlanes(const AVFrame& source, QSize size);

    Shape shape_;
    AvPtr<SwsContext> scaler_;
    PlaneScaler lumaScaler_;
    PlaneScaler colourScaler_;
    AvPtr<AVFrame> scaled_;
};

[[nodiscard]] QByteArray toJpeg(const QImage& image);

} // namespace watchpost
