// A camera's picture, on which zones and masks are drawn and edited.
#pragma once

#include "camera/settings/settings.h"

#include <QCoreApplication>
#include <QImage>
#include <QWidget>

namespace watchpost {

class ZoneCanvas final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ZoneCanvas)

public:
    /// How the shapes are painted: as zones and masks of motion, as bare outlines, or as a privacy mask.
    enum class Look : std::uint8_t { Motion, Outlines, Filled };

    explicit ZoneCanvas(const MotionSettings& settings);

    void setPicture(const QImage& picture);
    void undo();
    void removeSelected();
    void writeTo(MotionSettings& settings) const;
    /// Returns all shapes that are no masks of motion.
    [[nodiscard]] Shapes shapes() const;
    /// Turns the picture and the shapes clockwise.
    void turn(int degrees);
    [[nodiscard]] bool hasPicture() const { return !picture_.isNull(); }
    /// Returns the transform from fractions of the picture to pixels.
    [[nodiscard]] QTransform toPixels() const;

    /// Whether a new shape is a mask.
    bool masking = false;
    Look look = Look::Motion;
    std::function<void()> onChanged = [] {};

private:
    struct Shape {
        QPolygonF corners;
        bool mask = false;
    };

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { closeOutline(); }
    void keyPressEvent(QKeyEvent* event) override;
    [[nodiscard]] QPointF shareAt(QPointF pixel) const;
    [[nodiscard]] bool near(QPointF share, QPointF pixel) const;
    bool grabCorner(QPointF pixel);
    void click(QPointF pixel);
    void addShape(const QPolygonF& corners);
    void closeOutline();
    void remember();

    QImage picture_;
    QList<Shape> shapes_;
    QList<QList<Shape>> history_;
    qsizetype selected_ = -1;
    qsizetype grabbedCorner_ = -1;
    QPolygonF outline_; ///< The corners of a shape that is being clicked.
    std::optional<QPointF> pressed_;
    QPointF pointer_;
};

} // namespace watchpost
