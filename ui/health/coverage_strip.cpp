#include "ui/health/coverage_strip.h"

#include "ui/common/theme.h"

#include <QDateTime>
#include <QPainter>

namespace watchpost {
namespace {

constexpr int narrowestGap = 3;

bool isGap(const CoverageSpan& span) { return span.blind || (span.missed && span.trouble != OutageKind::Starting); }

} // namespace

QBrush brushOf(Coverage state) {
    switch (state) {
    case Coverage::Recorded:
        return theme().accent;
    case Coverage::Idle:
        return faded(theme().accent, 0.28);
    case Coverage::Lost:
        return theme().danger;
    case Coverage::Fault:
        return theme().warning;
    case Coverage::NotRunning:
        return faded(theme().quiet, 0.55);
    case Coverage::Blind:
        return {theme().danger, Qt::Dense4Pattern};
    case Coverage::Deleted:
        return {theme().quiet, Qt::BDiagPattern};
    default:
        return theme().line;
    }
}

int CoverageStrip::xOf(WallTime time) const {
    return box.x() + static_cast<int>((std::clamp(time, from, to) - from) * box.width() / (to - from));
}

WallTime CoverageStrip::timeAt(int x) const { return from + ((x - box.x()) * (to - from) / std::max(box.width(), 1)); }

void CoverageStrip::paint(QPainter& painter, const CoverageSpans& spans) const {
    painter.fillRect(box, theme().panel);
    int reached = box.x();
    for (const CoverageSpan& span : spans) {
        if (const int end = xOf(span.to); end > reached)
            painter.fillRect(reached, box.y(), end - reached, box.height(),
                             brushOf(span.blind ? Coverage::Blind : span.state));
        reached = std::max(reached, xOf(span.to));
    }
    for (const CoverageSpan& span : spans) {
        if (isGap(span) && xOf(span.to) - xOf(span.from) < narrowestGap)
            painter.fillRect(std::min(xOf(span.from), xOf(to) - narrowestGap), box.y(), narrowestGap, box.height(),
                             brushOf(span.blind ? Coverage::Blind : span.state));
    }
}

void CoverageStrip::paintAxis(QPainter& painter) const {
    const bool byHours = to - from < toMilliseconds(48h);
    const int room = painter.fontMetrics().horizontalAdvance(byHours ? "00:00     " : "Mmm 00     ");
    const Duration length = Milliseconds(to - from);
    const Milliseconds shortStep = length <= 15min ? 1min : 5min;
    const Milliseconds step = length <= 2h ? shortStep : 1h;
    QDateTime tick = QDateTime::fromMSecsSinceEpoch(from).date().startOfDay();
    painter.setPen(theme().quiet);
    for (int free = box.x(); tick.toMSecsSinceEpoch() < to;
         tick = byHours ? tick.addMSecs(step.count()) : tick.addDays(1)) {
        const int x = xOf(tick.toMSecsSinceEpoch());
        if (tick.toMSecsSinceEpoch() < from || x < free || x + room > box.right() + 12)
            continue;
        painter.fillRect(x, box.center().y() - 4, 1, (box.height() / 2) + 4, theme().quiet);
        painter.drawText(QRect(x + 4, box.y(), room, box.height()), Qt::AlignVCenter,
                         tick.toString(byHours ? "HH:mm" : "MMM d"));
        free = x + room;
    }
}

const CoverageSpan* CoverageStrip::spanAt(const CoverageSpans& spans, int x) const {
    const CoverageSpan* found = nullptr;
    for (const CoverageSpan& span : spans) {
        const int start = xOf(span.from);
        if (isGap(span) && x >= start - narrowestGap && x <= std::max(xOf(span.to), start + narrowestGap)) {
            if (!found || !isGap(*found) || (found->logEntry == 0 && span.logEntry != 0))
                found = &span;
        } else if (x >= start && x <= xOf(span.to) && (!found || !isGap(*found))) {
            found = &span;
        }
    }
    return found;
}

} // namespace watchpost
