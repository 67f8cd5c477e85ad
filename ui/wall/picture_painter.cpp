#include "ui/wall/picture_painter.h"

#include "camera/media/renderer.h"

#include <QPaintEngine>

namespace watchpost {
namespace {

/// Returns the painter's image, or null unless its pixels are laid out as colourInto writes them.
QImage* canvasOf(const QPainter& painter) {
    auto* canvas = dynamic_cast<QImage*>(painter.paintEngine()->paintDevice());
    const QImage::Format format = canvas ? canvas->format() : QImage::Format_Invalid;
    return format == QImage::Format_RGB32 || format == QImage::Format_ARGB32_Premultiplied ? canvas : nullptr;
}

} // namespace

void paintPicture(QPainter& painter, const QRegion& dirty, const QRect& where, const AVFrame& fitted) {
    QImage* canvas = canvasOf(painter);
    const QRect pixels = painter.deviceTransform().mapRect(where);
    const bool wholeAndUnscaled = pixels.size() == sizeOf(fitted) && (QRegion(where) - dirty).isEmpty();
    if (canvas && wholeAndUnscaled && canvas->rect().contains(pixels)) {
        colourInto(*canvas, pixels.topLeft(), fitted);
        return;
    }
    QImage image(sizeOf(fitted), QImage::Format_RGB32);
    if (image.isNull())
        return;
    colourInto(image, {}, fitted);
    painter.drawImage(where, image);
}

} // namespace watchpost
