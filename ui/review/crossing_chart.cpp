#include "ui/review/crossing_chart.h"

#include "ui/common/theme.h"

#include <QPainter>

namespace watchpost {

CrossingChart::CrossingChart() {
    setObjectName("crossings");
    setAccessibleName(tr("Crossings by the hour"));
    setFixedHeight(6 * fontMetrics().height());
    hide();
}

void CrossingChart::setCounts(const QString& line, const QStringList& sides, const HourlyCrossings& counts) {
    counts_ = counts;
    int left = 0;
    int right = 0;
    for (const auto& hour : counts) {
        left += hour[0];
        right += hour[1];
    }
    setAccessibleDescription(
        tr("%1, by the hour: %2 %3 (lower part of a bar), and %4 %5")
            .arg(line, QString::number(left), sides.first(), QString::number(right), sides.last()));
    setHidden(left + right == 0);
    update();
}

void CrossingChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int line = fontMetrics().height();
    painter.setPen(theme().text);
    painter.drawText(rect(), Qt::AlignTop | Qt::TextSingleLine, accessibleDescription());
    int most = 1;
    for (const auto& hour : counts_)
        most = std::max(most, hour[0] + hour[1]);
    const double step = width() / 24.0;
    const double floor = height() - line;
    const double unit = (floor - (2 * line)) / most;
    for (int hour = 0; const auto& [left, right] : counts_) {
        const QRectF lower((hour * step) + 2, floor - (left * unit), step - 4, left * unit);
        const QRectF upper(lower.x(), lower.y() - (right * unit), lower.width(), right * unit);
        painter.fillRect(lower, theme().accent);
        painter.fillRect(upper, theme().warning);
        painter.setPen(theme().quiet);
        painter.drawText(QRectF(hour * step, floor, step, line), Qt::AlignCenter, QString::number(hour));
        painter.setPen(theme().text);
        if (left + right > 0)
            painter.drawText(QRectF(hour * step, upper.y() - line, step, line), Qt::AlignCenter,
                             QString::number(left + right));
        ++hour;
    }
}

} // namespace watchpost
