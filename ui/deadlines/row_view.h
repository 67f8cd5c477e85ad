// Draws one worker's row, in the panel or beside an entry of the log.
#pragma once

#include "ui/deadlines/row_layout.h"

#include <QWidget>

namespace watchpost {

[[nodiscard]] QColor colourOf(Tone tone);

class RowView final : public QWidget {
    Q_OBJECT
public:
    explicit RowView(QWidget* parent = nullptr);

    [[nodiscard]] const Row& row() const { return row_; }
    [[nodiscard]] const RowLayout& placed() const { return layout_; }
    /// The widget takes the height that the row needs.
    void setRow(const Row& row);
    /// `path` selects a box. An empty path selects the row itself, and no path clears the selection.
    void setSelected(const std::optional<QString>& path);

signals:
    /// The path is empty if no box was hit.
    void pressed(const QString& path, bool onHeading);
    void doubleClicked();

private:
    bool event(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

    void arrange();
    void describe();
    void paintBoxes(QPainter& painter) const;
    void paintTexts(QPainter& painter) const;
    /// Returns the innermost box at the point, or null.
    [[nodiscard]] const DeadlineBox* boxAt(QPoint point) const;
    [[nodiscard]] QString toolTipAt(QPoint point) const;

    Row row_;
    RowLayout layout_;
    std::optional<QString> selected_;
};

} // namespace watchpost
