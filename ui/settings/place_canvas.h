// A camera's picture, on which lines and areas are drawn and moved.
#pragma once

#include "camera/settings/settings.h"

#include <QCoreApplication>
#include <QImage>
#include <QMap>
#include <QWidget>

namespace watchpost {

class PlaceCanvas final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PlaceCanvas)
public:
    explicit PlaceCanvas(std::vector<PlaceSettings> places);

    void setPicture(const QImage& picture);
    /// The text stands in for a picture that has not come.
    void setPlaceholder(const QString& text);
    [[nodiscard]] bool hasPicture() const { return !picture_.isNull(); }
    void removeSelected();
    /// Returns the new name of each place that has been renamed, by its old name.
    [[nodiscard]] QMap<QString, QString> newNames() const;
    [[nodiscard]] const std::vector<PlaceSettings>& places() const { return places_; }
    /// Returns null if no place is selected.
    [[nodiscard]] PlaceSettings* selected() { return selected_ ? &places_[*selected_] : nullptr; }

    /// Whether a drag makes an area, and not a line.
    bool drawsAreas = false;
    std::function<void()> onSelected = [] {};
    std::function<void()> onDrawn = [] {};

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    [[nodiscard]] QTransform toPixels() const;
    bool grabCorner(QPointF pixel);
    void select(std::optional<std::size_t> index);
    [[nodiscard]] PlaceSettings draggedFrom(QPointF start) const;

    QImage picture_;
    QString placeholder_;
    std::vector<PlaceSettings> places_;
    QStringList oldNames_; ///< The name that each place came with. A new place has none.
    std::optional<std::size_t> selected_;
    std::optional<qsizetype> grabbedCorner_;
    std::optional<QPointF> pressed_; ///< The pressed point and the pointer are in fractions of the picture.
    QPointF pointer_;
};

} // namespace watchpost
