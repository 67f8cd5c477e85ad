#include "ui/settings/schedule_grid.h"

#include "ui/common/theme.h"

#include <QDateTime>
#include <QKeyEvent>
#include <QPainter>

namespace watchpost {
namespace {

constexpr int minutesInCell = 30;
constexpr int cellsInDay = Schedule::minutesInDay / minutesInCell;

std::size_t firstMinuteOf(QPoint cell) { return (cell.y() * Schedule::minutesInDay) + (cell.x() * minutesInCell); }

QPoint inWeek(QPoint cell) {
    return {std::clamp(cell.x(), 0, cellsInDay - 1), std::clamp(cell.y(), 0, Schedule::days - 1)};
}

} // namespace

ScheduleGrid::ScheduleGrid(std::optional<Schedule> schedule)
    : original_(std::move(schedule)), week_(original_ ? original_->week() : ~Schedule::Week()) {
    setObjectName("schedule");
    setAccessibleName(tr("Schedule"));
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight((Schedule::days + 1) * (fontMetrics().height() + 14));
}

std::optional<Schedule> ScheduleGrid::schedule() const {
    if (original_ && original_->week() == week_)
        return original_;
    return week_.all() ? std::nullopt : std::optional(Schedule(week_));
}

void ScheduleGrid::fill(bool on) {
    week_ = on ? ~Schedule::Week() : Schedule::Week();
    update();
}

QRectF ScheduleGrid::boxOf(QPoint cell) const {
    const double left = fontMetrics().averageCharWidth() * 6;
    const QSizeF size((width() - left) / cellsInDay, height() / (Schedule::days + 1.0));
    return {QPointF(left + (cell.x() * size.width()), (cell.y() + 1) * size.height()), size};
}

QPoint ScheduleGrid::cellAt(QPointF point) const {
    const QRectF first = boxOf({});
    return inWeek({static_cast<int>((point.x() - first.x()) / first.width()),
                   static_cast<int>((point.y() - first.y()) / first.height())});
}

void ScheduleGrid::switchCells(QPoint from, QPoint to) {
    week_ = beforeDrag_;
    const QRect cells = QRect::span(from, to);
    for (int day = cells.top(); day <= cells.bottom(); ++day) {
        for (std::size_t minute = firstMinuteOf({cells.left(), day}); minute < firstMinuteOf({cells.right() + 1, day});
             ++minute)
            week_[minute] = !beforeDrag_[firstMinuteOf(from)];
    }
    update();
}

void ScheduleGrid::mousePressEvent(QMouseEvent* event) {
    beforeDrag_ = week_;
    cursor_ = cellAt(event->position());
    mouseMoveEvent(event);
}

void ScheduleGrid::mouseMoveEvent(QMouseEvent* event) { switchCells(cursor_, cellAt(event->position())); }

void ScheduleGrid::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const QPoint way(int{key == Qt::Key_Right} - int{key == Qt::Key_Left},
                     int{key == Qt::Key_Down} - int{key == Qt::Key_Up});
    cursor_ = inWeek(cursor_ + way);
    beforeDrag_ = week_;
    if (key == Qt::Key_Space)
        switchCells(cursor_, cursor_);
    event->setAccepted(key == Qt::Key_Space || !way.isNull());
    update();
}

void ScheduleGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(theme().quiet);
    for (int hour = 0; hour < 24; hour += 3)
        painter.drawText(boxOf({hour * 2, -1}).adjusted(0, 0, 60, 0), Qt::AlignVCenter,
                         QTime(hour, 0).toString("HH:mm"));
    for (int day = 0; day < Schedule::days; ++day) {
        const QRectF first = boxOf({0, day});
        painter.drawText(QRectF(0, first.y(), first.x(), first.height()), Qt::AlignVCenter,
                         QLocale().dayName(day + 1, QLocale::ShortFormat));
        for (int cell = 0; cell < cellsInDay; ++cell)
            painter.fillRect(boxOf({cell, day}).adjusted(0, 1, cell % 2 == 1 ? -1 : 0, -1),
                             week_[firstMinuteOf({cell, day})] ? theme().accent : theme().raised);
    }
    painter.setPen(theme().text);
    if (hasFocus())
        painter.drawRect(boxOf(cursor_));
}

void ScheduleGrid::setSchedule(const Schedule& schedule) {
    original_ = schedule;
    week_ = schedule.week();
    update();
}

} // namespace watchpost
