#include "ui/log/shutdown_diagram.h"

#include "camera/base/fault.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QKeyEvent>
#include <QPainter>

namespace watchpost {
namespace {

using Worker = ShutdownRecord::Worker;

constexpr int rowsAboveBars = 4;
constexpr int diagramMargin = 10;

/// Cameras and uploads come first, and housekeeping last.
int rankOf(const Worker& worker) {
    constexpr std::array shown{WorkerKind::Camera, WorkerKind::Uplink, WorkerKind::Alert};
    return static_cast<int>(std::ranges::find(shown, worker.kind) - shown.begin());
}

bool isHousekeeping(const Worker& worker) { return rankOf(worker) == rankOf({}); }

Duration endOf(const Worker& worker) { return worker.ended.value_or(Duration::max()); }

/// Returns 1, 2 or 5 times a power of ten, such that five steps cover the length.
Duration stepFor(Duration length) {
    for (Duration power = 1ms;; power *= 10) {
        for (const int factor : {1, 2, 5}) {
            if (5 * factor * power >= length)
                return factor * power;
        }
    }
}

} // namespace

ShutdownDiagram::ShutdownDiagram() {
    setObjectName("shutdownDiagram");
    setAccessibleName(tr("The shutdown"));
    setFocusPolicy(Qt::TabFocus);
    setToolTip(tr("Each bar runs from a worker's cancellation to the end of its cleanup."));
}

void ShutdownDiagram::setRecord(const ShutdownRecord& record) {
    record_ = record;
    showsHousekeeping_ = false;
    setAccessibleDescription(record.timeInWords() + ". " + record.verdict());
    arrange();
}

QStringList ShutdownDiagram::barNames() const {
    QStringList names;
    for (const Bar& bar : bars_)
        names << bar.worker.name;
    return names;
}

void ShutdownDiagram::arrange() {
    std::vector<Bar> all;
    all.reserve(record_.workers.size());
    for (const Worker& worker : record_.workers)
        all.push_back({worker, &worker == record_.slowest()});
    std::ranges::sort(
        all, {}, [](const Bar& bar) { return std::tuple(rankOf(bar.worker), -endOf(bar.worker), bar.worker.name); });
    bars_.clear();
    std::vector<Bar> folded;
    for (const Bar& bar : all) {
        // Housekeeping that was the slowest, or never stopped, is not folded away.
        const bool isFolded = isHousekeeping(bar.worker) && !bar.isSlowest && bar.worker.ended;
        (isFolded ? folded : bars_).push_back(bar);
    }
    if (!folded.empty()) {
        const QString name = (showsHousekeeping_ ? "▾ " : "▸ ") + tr("Housekeeping (%1 tasks)").arg(folded.size());
        bars_.push_back({{name, WorkerKind::Other, Duration(), folded.front().worker.ended}, false, true});
    }
    if (showsHousekeeping_)
        bars_.insert(bars_.end(), folded.begin(), folded.end());
    setMinimumHeight(((rowsAboveBars + static_cast<int>(bars_.size())) * rowHeight()) + (2 * diagramMargin));
    update();
}

void ShutdownDiagram::toggleHousekeeping() {
    showsHousekeeping_ = !showsHousekeeping_;
    arrange();
}

void ShutdownDiagram::mousePressEvent(QMouseEvent* event) {
    const int row = (event->position().toPoint().y() - plot().top()) / rowHeight();
    if (row >= 0 && row < std::ssize(bars_) && bars_[row].isFold)
        toggleHousekeeping();
}

void ShutdownDiagram::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
        toggleHousekeeping();
    else
        event->ignore();
}

QRect ShutdownDiagram::plot() const {
    const int names = fontMetrics().horizontalAdvance(tr("Housekeeping (%1 tasks)").arg(1000)) + (4 * diagramMargin);
    const int figures = fontMetrics().horizontalAdvance(tr("%1, the slowest").arg("0000 ms")) + (3 * diagramMargin);
    return {names, (rowsAboveBars * rowHeight()) + diagramMargin, std::max(width() - names - figures, 1),
            static_cast<int>(bars_.size()) * rowHeight()};
}

/// A quick shutdown would be a sliver of its deadline, so the axis then covers only the start of the box.
Duration ShutdownDiagram::axisLength() const {
    return std::max(std::min(5 * stepFor(record_.elapsed), record_.budget), std::max<Duration>(record_.elapsed, 1ms));
}

int ShutdownDiagram::xOf(Duration time) const {
    return plot().left() + qRound(plot().width() * std::min(toSeconds(time) / toSeconds(axisLength()), 1.0));
}

void ShutdownDiagram::paintBox(QPainter& painter) const {
    const QColor tone = record_.hasHeldDeadline() ? theme().accent : theme().danger;
    const QRect box(1, rowHeight() * 3 / 2, width() - 2, plot().bottom() + (diagramMargin / 2) - (rowHeight() * 3 / 2));
    painter.setPen(QPen(tone, 1.5));
    painter.setBrush(faded(tone, 0.06));
    painter.drawRoundedRect(box, 6, 6);

    const QRect title(box.left() + diagramMargin, box.top() + 4, box.width() - (2 * diagramMargin), rowHeight());
    const Duration left = record_.budget - record_.elapsed;
    painter.setPen(theme().text);
    const QString name = tr("The shutdown deadline, %1").arg(formatDuration(record_.budget));
    painter.drawText(title, Qt::AlignVCenter,
                     axisLength() < record_.budget
                         ? tr("%1, of which the first %2 are drawn").arg(name, formatDuration(axisLength()))
                         : name);
    painter.setPen(tone);
    painter.drawText(title, Qt::AlignVCenter | Qt::AlignRight,
                     record_.hasHeldDeadline()
                         ? tr("held, with %1 left").arg(formatDuration(std::max<Duration>(left, 0s)))
                         : tr("ran out"));

    for (Duration time{}; time <= axisLength(); time += stepFor(axisLength())) {
        painter.setPen(theme().line);
        painter.drawLine(xOf(time), plot().top(), xOf(time), plot().bottom());
        painter.setPen(theme().quiet);
        painter.drawText(QRect(xOf(time) - 50, plot().top() - rowHeight(), 100, rowHeight()), Qt::AlignCenter,
                         formatDuration(time));
    }
    if (axisLength() >= record_.budget) {
        painter.setPen(QPen(tone, 2, Qt::DashLine));
        painter.drawLine(xOf(record_.budget), plot().top(), xOf(record_.budget), plot().bottom());
    }
}

void ShutdownDiagram::paintBar(QPainter& painter, const Bar& bar, int top) const {
    const Worker& worker = bar.worker;
    const QColor tone = !worker.ended ? theme().danger : bar.isSlowest ? theme().warning : theme().accent;
    const int from = xOf(worker.cancelled.value_or(0s));
    const int to = std::max(xOf(worker.ended.value_or(axisLength())), from + 3);
    painter.fillRect(from, top + 5, to - from, rowHeight() - 10,
                     faded(tone, isHousekeeping(worker) && !bar.isSlowest ? 0.45 : 0.9));
    if (worker.cancelled)
        painter.fillRect(from - 1, top + 2, 2, rowHeight() - 4, theme().text);

    const QRect name(diagramMargin, top, plot().left() - (2 * diagramMargin), rowHeight());
    painter.setPen(isHousekeeping(worker) && !bar.isSlowest ? theme().quiet : theme().text);
    painter.drawText(name, Qt::AlignVCenter,
                     fontMetrics().elidedText(capitalised(worker.name), Qt::ElideMiddle, name.width()));
    QString figure = worker.ended ? formatDuration(*worker.ended) : tr("did not stop");
    if (bar.isSlowest && worker.ended)
        figure = tr("%1, the slowest").arg(figure);
    painter.setPen(bar.isSlowest || !worker.ended ? tone : theme().quiet);
    painter.drawText(QRect(to + 6, top, width(), rowHeight()), Qt::AlignVCenter, figure);
}

void ShutdownDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.3);
    large.setWeight(QFont::DemiBold);
    const QRect headline(2, 0, width(), rowHeight() * 3 / 2);
    painter.setFont(large);
    painter.setPen(record_.hasHeldDeadline() ? theme().accent : theme().danger);
    painter.drawText(headline, Qt::AlignVCenter, record_.timeInWords());
    const int taken = painter.fontMetrics().horizontalAdvance(record_.timeInWords()) + (2 * diagramMargin);
    painter.setFont(font());
    painter.setPen(theme().text);
    painter.drawText(headline.adjusted(taken, 0, 0, 0), Qt::AlignVCenter,
                     fontMetrics().elidedText(record_.verdict(), Qt::ElideRight, width() - taken));

    paintBox(painter);
    for (int top = plot().top(); const Bar& bar : bars_) {
        paintBar(painter, bar, top);
        top += rowHeight();
    }
}

} // namespace watchpost
