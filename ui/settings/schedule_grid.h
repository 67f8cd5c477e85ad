// A week in half hours. A drag, or the arrows and Space, switch the half hours on and off.
#pragma once

#include "camera/settings/schedule.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class ScheduleGrid final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ScheduleGrid)

public:
    explicit ScheduleGrid(std::optional<Schedule> schedule);

    /// A schedule that was not changed stays as it was typed. Otherwise, a week that is all on gives no schedule.
    [[nodiscard]] std::optional<Schedule> schedule() const;
    void fill(bool on);
    void setSchedule(const Schedule& schedule);
    /// A cell's x is its half hour, and its y is its day.
    [[nodiscard]] QRectF boxOf(QPoint cell) const;

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void keyPressEvent(QKeyEvent* event) override;
    [[nodiscard]] QPoint cellAt(QPointF point) const;
    void switchCells(QPoint from, QPoint to);

    std::optional<Schedule> original_;
    Schedule::Week week_;
    Schedule::Week beforeDrag_;
    QPoint cursor_;
};

} // namespace watchpost
