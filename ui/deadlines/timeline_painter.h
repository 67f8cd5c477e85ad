// Draws the panel's rows on their shared time axis. Every state has a shape and a word as well as a colour.
#pragma once

#include "ui/deadlines/rows.h"

#include <QCoreApplication>
#include <QPainter>

namespace watchpost {

class TimelinePainter {
    Q_DECLARE_TR_FUNCTIONS(TimelinePainter)
public:
    static constexpr Duration future = 12s;

    /// `live` is false while the user looks at the past.
    TimelinePainter(QPainter& painter, QSize size, TimePoint time, bool live);

    [[nodiscard]] static int rowHeight(const QFontMetrics& metrics) { return metrics.height() + 7; }
    [[nodiscard]] static int labelWidth(const QFontMetrics& metrics) { return metrics.averageCharWidth() * 32; }

    /// `top` is where the first row would begin, were it in view. `summary` is for a worker's row.
    void paintRows(const std::vector<Row>& rows, int top, const std::function<bool(const Row&)>& selected,
                   const std::function<QString(const Row&)>& summary);
    void paintAxis();

private:
    [[nodiscard]] double xOf(TimePoint time) const;
    [[nodiscard]] QRectF barOf(TimePoint from, TimePoint to, const QRectF& line) const;
    void paintLabel(const Row& row, const QRectF& line);
    void paintWorker(const Row& row, const QRectF& line, const QString& summary);
    void paintEnclosure(const Row& row, const Span& span, const QRectF& line);
    void paintSpan(const Row& row, const Span& span, const QRectF& line, double noteUntil);
    QString paintRunning(const Row& row, const Span& span, const QRectF& line);
    void paintCutArrows(const std::vector<Row>& rows, int top);
    void paintArrow(QPointF from, QPointF to, const QColor& colour);
    void paintNote(const QRectF& room, const QString& text, const QColor& colour, Qt::Alignment side = Qt::AlignLeft);

    QPainter& painter_;
    QSize size_;
    TimePoint time_;
    bool live_;
    int rowHeight_;
    int left_;
};

} // namespace watchpost
