// The part of a picture that is on show, in fractions of the picture.
#pragma once

#include <QRectF>
#include <QTransform>

#include <algorithm>

namespace watchpost {

class Zoom {
public:
    static constexpr double step = 1.25;

    [[nodiscard]] const QRectF& part() const { return part_; }
    [[nodiscard]] bool zoomed() const { return part_.width() < 1; }

    /// `shown` is where the picture is on the screen. The anchor, in the same pixels, stays where it is.
    void zoom(double factor, QPointF anchor, const QRectF& shown) {
        constexpr double most = 8;
        const double side = std::clamp(part_.width() / factor, 1 / most, 1.0);
        const QPointF share((anchor.x() - shown.x()) / shown.width(), (anchor.y() - shown.y()) / shown.height());
        moveTo({part_.topLeft() + share * (part_.width() - side), QSizeF(side, side)});
    }
    void pan(QPointF pixels, const QRectF& shown) {
        moveTo(part_.translated(-QPointF(pixels.x() / shown.width(), pixels.y() / shown.height()) * part_.width()));
    }

    /// Returns the transform from fractions of the whole picture to pixels on the screen.
    [[nodiscard]] static QTransform toPixels(const QRectF& part, const QRectF& shown) {
        return QTransform::fromTranslate(shown.x(), shown.y())
            .scale(shown.width() / part.width(), shown.height() / part.height())
            .translate(-part.x(), -part.y());
    }

private:
    void moveTo(QRectF part) {
        part.moveTo(std::clamp(part.x(), 0.0, 1 - part.width()), std::clamp(part.y(), 0.0, 1 - part.height()));
        part_ = part.width() > 0.99 ? QRectF(0, 0, 1, 1) : part;
    }

    QRectF part_{0, 0, 1, 1};
};

} // namespace watchpost
