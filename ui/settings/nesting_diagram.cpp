#include "ui/settings/nesting_diagram.h"

#include "camera/base/fault.h"
#include "ui/common/theme.h"

#include <QPainter>

namespace watchpost {

void NestingDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int line = fontMetrics().height() + 5;
    QRectF room(0, 0, (width() / 3.0) - 10, line);
    for (const Limit outer : {Limit::Startup, Limit::Upload, Limit::Shutdown}) {
        std::vector<Limit> inner;
        Milliseconds longest = limits_[outer];
        for (const LimitInfo& info : allLimits()) {
            if (info.inside == outer) {
                inner.push_back(info.limit);
                longest = std::max(longest, limits_[info.limit]);
            }
        }
        const auto draw = [&](Limit limit, QRectF box, const QColor& colour) {
            const QString words = infoOf(limit).scope + (' ' + formatDuration(limits_[limit]));
            box.setWidth(std::max(box.width() * toSeconds(limits_[limit]) / toSeconds(longest), 2.0));
            painter.setPen(colour);
            painter.setBrush(faded(colour, 0.18));
            painter.drawRect(box);
            painter.setPen(theme().text);
            const bool fitsInside = fontMetrics().horizontalAdvance(words) + 10 < box.width();
            painter.drawText(QRectF((fitsInside ? box.left() : box.right()) + 6, box.y(), room.width(), line - 3),
                             Qt::AlignVCenter, words);
        };
        draw(outer, room.adjusted(0, 0, 0, (line * static_cast<double>(inner.size())) + 2), theme().quiet);
        QRectF next = room.adjusted(4, 0, -4, -3);
        for (const Limit limit : inner) {
            next.translate(0, line);
            draw(limit, next, limits_[limit] < limits_[outer] ? theme().accent : theme().danger);
        }
        room.translate(width() / 3.0, 0);
    }
}

} // namespace watchpost
