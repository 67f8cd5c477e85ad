// Draws a shutdown: its deadline as one box, with each worker's cancellation and cleanup inside it on one time axis.
#pragma once

#include "camera/contract/shutdown_record.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class ShutdownDiagram final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ShutdownDiagram)
public:
    ShutdownDiagram();

    void setRecord(const ShutdownRecord& record);
    /// Returns the names of the bars, from the top.
    [[nodiscard]] QStringList barNames() const;

private:
    struct Bar {
        ShutdownRecord::Worker worker;
        bool isSlowest = false;
        bool isFold = false; ///< The bar stands for all housekeeping, and opens on a click.
    };

    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void toggleHousekeeping();
    void arrange();
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 6; }
    /// Returns the part of the deadline's box that the axis covers.
    [[nodiscard]] QRect plot() const;
    [[nodiscard]] Duration axisLength() const;
    [[nodiscard]] int xOf(Duration time) const;
    void paintBox(QPainter& painter) const;
    void paintBar(QPainter& painter, const Bar& bar, int top) const;

    ShutdownRecord record_;
    std::vector<Bar> bars_;
    bool showsHousekeeping_ = false;
};

} // namespace watchpost
