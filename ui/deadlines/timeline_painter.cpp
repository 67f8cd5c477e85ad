#include "ui/deadlines/timeline_painter.h"

#include "camera/base/fault.h"
#include "camera/contract/log_entry.h"
#include "ui/common/theme.h"

namespace watchpost {
namespace {

constexpr double barInset = 5;
constexpr Duration moveShownFor = 3s;

QString symbolOf(Outcome outcome) {
    static const QStringList symbols{"◐", "✕", "✕", "↑", "≈", "!", "◆", "⊘"};
    return symbols.at(static_cast<int>(outcome));
}

} // namespace

TimelinePainter::TimelinePainter(QPainter& painter, QSize size, TimePoint time, bool live)
    : painter_(painter), size_(size), time_(time), live_(live), rowHeight_(rowHeight(painter.fontMetrics())),
      left_(labelWidth(painter.fontMetrics())) {}

double TimelinePainter::xOf(TimePoint time) const {
    const double share =
        toSeconds(std::min(time, time_ + 2 * future) - time_ + RowChoice::past) / toSeconds(RowChoice::past + future);
    return std::round(left_ + (std::max(share, -0.1) * (size_.width() - left_)));
}

QRectF TimelinePainter::barOf(TimePoint from, TimePoint to, const QRectF& line) const {
    return {xOf(from), line.top() + barInset, std::max(xOf(to) - xOf(from), 2.0), line.height() - (2 * barInset)};
}

void TimelinePainter::paintAxis() {
    const QRectF strip(0, 0, size_.width(), rowHeight_);
    painter_.fillRect(strip, theme().window);
    for (auto offset = -12s; offset < future; offset += 4s) {
        const double x = xOf(time_ + offset);
        QString text = QString::asprintf("%+d s", static_cast<int>(offset.count()));
        if (offset == 0s)
            text = live_ ? tr("now") : tr("%1 ago").arg(formatDuration(now() - time_));
        painter_.setPen(offset == 0s ? theme().text : theme().quiet);
        painter_.drawText(QRectF(x - 60, 0, 120, rowHeight_), Qt::AlignCenter, text);
    }
    painter_.fillRect(QRectF(xOf(time_), rowHeight_ - 3, 1, size_.height()), theme().text);
}

void TimelinePainter::paintRows(const std::vector<Row>& rows, int top, const std::function<bool(const Row&)>& selected,
                                const std::function<QString(const Row&)>& summary) {
    painter_.fillRect(QRect({}, size_), theme().panel);
    const QRect axisArea(left_, 0, size_.width() - left_, size_.height());
    QRectF line(0, top - rowHeight_, size_.width(), rowHeight_);
    for (const Row& row : rows) {
        line.translate(0, rowHeight_);
        if (line.top() > size_.height() || line.bottom() + (row.rowsBelow * rowHeight_) < 0)
            continue;
        painter_.setClipping(false);
        if (selected(row))
            painter_.fillRect(line, theme().raised);
        if (row.isWorker())
            painter_.fillRect(QRectF(line.topLeft(), QSizeF(line.width(), 1)), faded(theme().line, 0.6));
        paintLabel(row, line);
        painter_.setClipRect(axisArea);
        if (row.isWorker()) {
            paintWorker(row, line, summary(row));
            continue;
        }
        for (std::size_t i = 0; i < row.spans.size(); ++i) {
            paintEnclosure(row, *row.spans[i].second, line);
            paintSpan(row, *row.spans[i].second, line,
                      i + 1 < row.spans.size() ? xOf(row.spans[i + 1].second->start) : size_.width());
        }
    }
    painter_.setClipRect(axisArea);
    paintCutArrows(rows, top);
    painter_.setClipping(false);
}

void TimelinePainter::paintLabel(const Row& row, const QRectF& line) {
    const QRectF room(8 + (row.depth * 14), line.top(), left_ - 12 - (row.depth * 14), line.height());
    if (!row.isWorker()) {
        paintNote(room.adjusted(12, 0, 0, 0), row.name,
                  row.spans.back().second->runsAt(time_) ? theme().text : theme().quiet);
        return;
    }
    paintNote(room, row.unfolded ? "▾" : "▸", theme().quiet);
    const QFont usual = painter_.font();
    QFont bold = usual;
    bold.setWeight(QFont::DemiBold);
    painter_.setFont(bold);
    paintNote(room.adjusted(14, 0, 0, 0), (row.trouble ? "▲ " : "") + row.name,
              row.trouble ? theme().warning : theme().text);
    painter_.setFont(usual);
}

void TimelinePainter::paintWorker(const Row& row, const QRectF& line, const QString& summary) {
    const Lane& lane = *row.lane;
    if (row.trouble || row.unfolded) {
        const double split = xOf(time_);
        paintNote(QRectF(left_, line.top(), split - left_ - 8, line.height()), summary.section('\t', 0, 0),
                  row.trouble ? theme().warning : theme().quiet);
        paintNote(line.adjusted(split + 8, 0, -8, 0), summary.section('\t', 1), theme().text);
        return;
    }
    for (const Lane::Pulse& pulse : lane.pulses) {
        const bool current = live_ && lane.deadline && &pulse == &lane.pulses.back() && time_ - pulse.to < 300ms;
        if (pulse.to > time_ - RowChoice::past && pulse.from < time_)
            painter_.fillRect(
                barOf(pulse.from, current ? time_ : std::min(pulse.to, time_), line).adjusted(0, 4, 0, -4),
                faded(theme().accent, 0.6));
    }
    double textAt = xOf(time_);
    if (live_ && lane.deadline) {
        // A wait that is renewed with each frame is drawn at its headroom, which holds still.
        const TimePoint end = lane.limit == Limit::Grab
                                  ? std::min(*lane.deadline, time_ + lane.budget - lane.longestRecentWait)
                                  : *lane.deadline;
        const QRectF bar = barOf(time_, end, line);
        painter_.fillRect(bar, faded(theme().accent, 0.3));
        painter_.fillRect(QRectF(bar.right(), bar.top(), 2, bar.height()), theme().accent);
        textAt = std::min(bar.right(), xOf(time_ + 5s));
    }
    paintNote(line.adjusted(textAt + 10, 0, -8, 0), summary.section('\t', 1), theme().quiet);
}

void TimelinePainter::paintEnclosure(const Row& row, const Span& span, const QRectF& line) {
    if (row.rowsBelow == 0 || span.isTask)
        return;
    const TimePoint end = span.runsAt(time_) ? std::max(span.deadline.value_or(TimePoint::max()), time_) : *span.end;
    const QRectF box = barOf(span.start, end, line).adjusted(-2, -2, 2, (row.rowsBelow * rowHeight_) + 3);
    painter_.setPen(theme().line);
    painter_.setBrush(faded(theme().quiet, 0.1));
    painter_.drawRect(box);
}

void TimelinePainter::paintSpan(const Row& row, const Span& span, const QRectF& line, double noteUntil) {
    const TimePoint until = std::min(span.end.value_or(time_), time_);
    const bool cut = span.cut && span.cut->at <= time_;
    const double thin = span.isTask ? 3 : 0;
    painter_.fillRect(barOf(span.start, cut ? span.cut->at : until, line).adjusted(0, thin, -1, -thin),
                      cut ? faded(theme().warning, 0.75) : faded(theme().accent, 0.75));

    QString note;
    QColor colour = theme().text;
    double noteAt = xOf(until);
    if (cut) {
        const QRectF cleanup = barOf(span.cut->at, until, line);
        painter_.fillRect(cleanup, QBrush(theme().danger, Qt::BDiagPattern));
        painter_.setPen(theme().danger);
        painter_.setBrush(Qt::NoBrush);
        painter_.drawRect(cleanup);
        const Outcome outcome =
            span.cut->settled.value_or(TimePoint::max()) <= time_ ? span.cut->outcome : Outcome::Pending;
        note = symbolOf(outcome) + ' ' + outcomeInWords(nameOf(outcome));
        colour = theme().danger;
    } else if (span.runsAt(time_)) {
        note = paintRunning(row, span, line);
        noteAt = xOf(std::clamp(span.deadline.value_or(time_), time_, time_ + future));
    } else if (span.shielded) {
        note = "◆ " + tr("finished under its shield");
    } else if (span.limit == Limit::Cleanup) {
        note = tr("closed in %1").arg(formatDuration(until - span.start));
        colour = theme().quiet;
    }

    const double needed = painter_.fontMetrics().horizontalAdvance(note) + 14;
    if (span.runsAt(time_)) // Inside the bar, when that reaches the edge.
        noteAt = std::max(std::min(noteAt, size_.width() - needed), xOf(time_));
    if (span.runsAt(time_) || noteUntil - noteAt > needed)
        paintNote(line.adjusted(noteAt + 9, 0, 0, 0), note, colour);
}

/// Draws the time that is left, and returns the words for it.
QString TimelinePainter::paintRunning(const Row& row, const Span& span, const QRectF& line) {
    QStringList words;
    if (!span.wait.isEmpty())
        words << tr("waiting for %1").arg(span.wait);
    if (span.shielded)
        words.prepend("◆ " + tr("shielded"));
    if (!span.deadline)
        return (span.isTask ? words : QStringList(tr("no deadline yet")) + words).join(" · ");

    const auto outer = outerDeadline(*row.lane, span);
    const bool cutShort = outer && *outer < *span.deadline;
    const bool first = std::ranges::none_of(row.lane->spans, [&](const auto& other) {
        return other.second.runsAt(time_) && !other.second.cut &&
               other.second.deadline.value_or(TimePoint::max()) < *span.deadline;
    });
    const QColor colour = first ? theme().warning : theme().quiet;
    const QRectF left = barOf(time_, *span.deadline, line);
    painter_.fillRect(barOf(time_, cutShort ? *outer : *span.deadline, line), faded(colour, first ? 0.35 : 0.15));
    painter_.setBrush(Qt::NoBrush);
    painter_.setPen(QPen(colour, 1, cutShort ? Qt::DashLine : Qt::SolidLine));
    painter_.drawRect(left);
    if (first)
        painter_.fillRect(QRectF(left.right() - 1, line.top() + 2, 4, line.height() - 4), colour);

    const QString remaining = formatDuration(std::max(*span.deadline - time_, Duration::zero()));
    if (cutShort)
        words.prepend("✂ " + tr("its parent ends first"));
    else
        words.prepend(first ? tr("fires first, in %1").arg(remaining) : tr("%1 left").arg(remaining));
    if (span.formerDeadline && span.movedAt <= time_ && time_ - span.movedAt < moveShownFor) {
        paintArrow({xOf(*span.formerDeadline), line.bottom() - 2}, {left.right(), line.bottom() - 2}, theme().text);
        words.prepend(tr("moved"));
    }
    return words.join(" · ");
}

void TimelinePainter::paintCutArrows(const std::vector<Row>& rows, int top) {
    for (std::size_t owner = 0; owner < rows.size(); ++owner) {
        for (const auto& [id, span] : rows[owner].spans) {
            if (!span->cut || !span->cut->owner || span->cut->at > time_)
                continue;
            std::size_t deepest = owner;
            for (std::size_t below = owner + 1; below <= owner + rows[owner].rowsBelow; ++below) {
                const auto reached = [&](const auto& other) {
                    return other.second->cut && other.second->cut->origin == span->cut->origin;
                };
                deepest = std::ranges::any_of(rows[below].spans, reached) ? below : deepest;
            }
            const double x = xOf(span->cut->at);
            const double start =
                top + (static_cast<double>(owner) * rowHeight_) + (rows[owner].isWorker() ? rowHeight_ - 4 : 1);
            if (deepest > owner || !rows[owner].isWorker())
                paintArrow({x, start}, {x, top + (static_cast<double>(deepest + 1) * rowHeight_) - 1}, theme().danger);
        }
    }
}

void TimelinePainter::paintArrow(QPointF from, QPointF to, const QColor& colour) {
    const QLineF back(to, from);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(colour, 2));
    painter_.drawLine(back);
    for (const double turn : {-35.0, 35.0})
        painter_.drawLine(QLineF::fromPolar(7, back.angle() + turn).translated(to));
    painter_.setRenderHint(QPainter::Antialiasing, false);
}

void TimelinePainter::paintNote(const QRectF& room, const QString& text, const QColor& colour, Qt::Alignment side) {
    if (text.isEmpty())
        return;
    painter_.setPen(colour);
    painter_.drawText(room, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                      painter_.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(room.width())));
}

} // namespace watchpost
