#include "camera/alert/alert_picture.h"

#include "camera/media/renderer.h"

#include <QFile>
#include <QPainter>

namespace watchpost {
namespace {

constexpr qint64 largestPicture = 8'000'000;
constexpr QSize smallPicture(480, 480);

void drawMarks(QImage& image, const std::vector<QRectF>& marks) {
    const double width = std::max(image.width() / 320.0, 2.0);
    const QTransform toPixels = QTransform::fromScale(image.width(), image.height());
    QPainter painter(&image);
    for (const QRectF& mark : marks) {
        // The box stands a little off, so that it hides nothing of the visitor.
        const QRectF box = toPixels.mapRect(mark).adjusted(-2 * width, -2 * width, 2 * width, 2 * width);
        for (const QPen& pen : {QPen(Qt::black, 2 * width), QPen(Qt::yellow, width)}) {
            painter.setPen(pen);
            painter.drawRect(box);
        }
    }
}

} // namespace

QByteArray pictureOf(const Message& message) {
    QFile file(message.picture);
    if (message.picture.isEmpty() || message.pictureSize == Message::PictureSize::None ||
        !file.open(QIODevice::ReadOnly))
        return {};
    QByteArray original = file.readAll();
    const bool shrinks = message.pictureSize == Message::PictureSize::Small || original.size() > largestPicture;
    if (!shrinks && message.marks.empty())
        return original;
    QImage image = QImage::fromData(original).convertToFormat(QImage::Format_RGB32);
    if (image.isNull())
        return {};
    if (shrinks)
        image = image.scaled(image.size().boundedTo(smallPicture), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    drawMarks(image, message.marks);
    return toJpeg(image);
}

} // namespace watchpost
