#include "ui/settings/wait_histogram.h"

#include "camera/base/fault.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QMouseEvent>
#include <QPainter>

namespace watchpost {
namespace {

constexpr Milliseconds shortestShown = 10ms;

Milliseconds inTwoDigits(double ms) {
    const double unit = std::pow(10, std::floor(std::log10(ms)) - 1);
    return std::clamp(Milliseconds(std::llround(std::round(ms / unit) * unit)), shortestShown, longestLimit);
}

QString times(qint64 count) {
    return count == 1 ? WaitHistogram::tr("once") : WaitHistogram::tr("%L1 times").arg(count);
}

} // namespace

QString whatItWouldDo(const WaitRecord& record, Limit limit, Milliseconds inUse, Milliseconds proposed) {
    const auto tr = [](const char* text) { return WaitHistogram::tr(text); };
    if (record.count() + record.fired() == 0)
        return tr("No such wait has been measured this week.");
    const qint64 would = record.wouldFire(proposed);
    if (proposed == inUse && would == record.fired())
        return tr("It fired %1 this week. Drag the line to see what another value would have done.").arg(times(would));
    QString text =
        would == record.fired()
            ? tr("%1 would have fired %2 this week, just the same").arg(formatDuration(proposed), times(would))
            : tr("%1 would have fired %2 this week, not %3")
                  .arg(formatDuration(proposed), times(would), QLocale().toString(record.fired()));
    if (proposed != inUse) {
        const QString change = (proposed > inUse ? tr("%1 later") : tr("%1 sooner"))
                                   .arg(formatDuration(std::chrono::abs(proposed - inUse)));
        text += (limit == Limit::Grab ? tr("; a dead camera is noticed %1") : tr("; a wait that hangs is given up %1"))
                    .arg(change);
    }
    return text + '.';
}

WaitHistogram::WaitHistogram() {
    named(this, "histogram", tr("Lengths of this wait, and its deadline"));
    setFixedHeight(7 * fontMetrics().height());
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::SizeHorCursor);
}

void WaitHistogram::show(WaitRecord record, Milliseconds inUse, Milliseconds proposed) {
    record_ = std::move(record);
    inUse_ = inUse;
    proposed_ = proposed;
    if (!dragging_)
        longest_ = std::max(
            {Milliseconds(1min), 4 * std::max(inUse, proposed), Milliseconds(2 * toMilliseconds(record_.worst()))});
    update();
}

QRect WaitHistogram::plot() const { return rect().adjusted(8, 6, -8, -fontMetrics().height() - 4); }

int WaitHistogram::xOf(Duration length) const {
    const double share = std::log(std::max(toSeconds(length) / toSeconds(shortestShown), 1.0)) /
                         std::log(toSeconds(longest_) / toSeconds(shortestShown));
    return plot().x() + static_cast<int>(std::min(share, 1.0) * plot().width());
}

/// Heights are logarithmic, or one stall would vanish beside a million frames.
void WaitHistogram::paintBars(QPainter& painter) const {
    const std::array kinds{std::pair{&record_.inTime(), theme().accent}, std::pair{&record_.overran(), theme().warning},
                           std::pair{&record_.cutOff(), theme().danger}};
    qint64 most = 4;
    for (const auto& [histogram, colour] : kinds) {
        for (const auto& [bucket, count] : *histogram)
            most = std::max(most, count);
    }
    for (const auto& [histogram, colour] : kinds) {
        for (const auto& [bucket, count] : *histogram) {
            const int left = xOf(WaitRecord::topOf(bucket - 1));
            const int height = std::max(static_cast<int>(std::log1p(count) / std::log1p(most) * plot().height()), 3);
            painter.fillRect(left, plot().bottom() - height, std::max(xOf(WaitRecord::topOf(bucket)) - left - 1, 3),
                             height, colour);
        }
    }
}

void WaitHistogram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    painter.setPen(theme().quiet);
    for (const Milliseconds tick : std::initializer_list<Milliseconds>{10ms, 100ms, 1s, 10s, 1min, 10min, 1h}) {
        if (tick >= longest_)
            break;
        painter.fillRect(xOf(tick), plot().y(), 1, plot().height() + 4, theme().line);
        painter.drawText(xOf(tick) + 3, height() - fontMetrics().descent() - 2, formatDuration(tick));
    }
    paintBars(painter);
    painter.setPen({theme().quiet, 1, Qt::DashLine});
    painter.drawLine(xOf(inUse_), plot().y(), xOf(inUse_), plot().bottom());

    const QColor colour = hasFocus() ? theme().accent : theme().text;
    const int x = xOf(proposed_);
    painter.fillRect(x - 1, plot().y(), 2, plot().height(), colour);
    const QString label = "◂ " + formatDuration(proposed_) + " ▸";
    QRect handle(0, 2, fontMetrics().horizontalAdvance(label) + 10, fontMetrics().height() + 2);
    handle.moveLeft(std::max(std::min(x - (handle.width() / 2), width() - handle.width()), 0));
    painter.fillRect(handle, colour);
    painter.setPen(theme().panel);
    painter.drawText(handle, Qt::AlignCenter, label);
}

void WaitHistogram::mousePressEvent(QMouseEvent* event) {
    dragging_ = true;
    mouseMoveEvent(event);
}

void WaitHistogram::mouseMoveEvent(QMouseEvent* event) {
    const double share = std::clamp((event->position().x() - plot().x()) / plot().width(), 0.0, 1.0);
    emit moved(
        inTwoDigits(1000 * toSeconds(shortestShown) * std::pow(toSeconds(longest_) / toSeconds(shortestShown), share)));
}

void WaitHistogram::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        emit moved(inTwoDigits(1000 * toSeconds(proposed_) * (event->key() == Qt::Key_Left ? 0.9 : 1.1)));
    else
        QWidget::keyPressEvent(event);
}

} // namespace watchpost
