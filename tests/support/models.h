// A tiny model, and a camera that shows what it knows: red is a person, and blue is a car.
#pragma once

#include "camera/media/renderer.h"
#include "tests/support/cameras.h"

#include <QPainter>
#include <QTemporaryDir>

namespace watchpost::test {

/// tiny_model.py has the kinds.
inline QString tinyModel(const QTemporaryDir& folder, const QString& kind = "grids") {
    const QString path = folder.filePath(kind + ".onnx");
    Child("python3", {WATCHPOST_SOURCE_DIR "/tests/support/tiny_model.py", path, kind}).waitForFinished();
    return path;
}

/// A car is parked at the lower right. While there is a visitor, a block of that colour goes to and fro at the top.
/// A shadow flickers at one place instead, and a stranger walks across.
class Driveway {
public:
    static QImage picture(int frame, QRgb visitor) {
        QImage image(320, 240, QImage::Format_RGB32);
        image.fill(Qt::gray);
        QPainter painter(&image);
        painter.fillRect(224, 160, 64, 64, Qt::blue);
        if (visitor == shadow)
            painter.fillRect(96 + (frame % 2 * 16), 32, 64, 64, QColor(visitor));
        else if (visitor == stranger)
            painter.fillRect(frame % 50 * 6, 32, 32, 64, QColor(visitor));
        else if (visitor != 0)
            painter.fillRect(std::abs((frame % 16) - 8) * 24, 32, 64, 64, QColor(visitor));
        return image;
    }

    static constexpr QRgb person = 0xffff0000;
    static constexpr QRgb shadow = 0xff101010;
    static constexpr QRgb stranger = 0xff104010; ///< The model knows nothing of this colour.

    std::atomic<QRgb> visitor = 0;
    TcpServer server{[this](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [this](int frame) { return part(toJpeg(picture(frame, visitor))); }, 100ms);
    }};
};

} // namespace watchpost::test
