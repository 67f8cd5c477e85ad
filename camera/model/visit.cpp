#include "camera/model/visit.h"

#include <algorithm>

namespace watchpost {

QRectF Visit::boxAt(qint64 afterMs) const {
    if (path.empty() || afterMs < path.front().afterMs || afterMs > path.back().afterMs)
        return {};
    const auto next = std::ranges::lower_bound(path, afterMs, {}, &Point::afterMs);
    const Point& before = next->afterMs == afterMs ? *next : *std::prev(next);
    if (next->followsGap && next->afterMs != afterMs)
        return {};
    const double share = static_cast<double>(afterMs - before.afterMs) /
                         static_cast<double>(std::max<qint64>(next->afterMs - before.afterMs, 1));
    const QPointF feet = before.feet + ((next->feet - before.feet) * share);
    QPointF size = before.size + ((next->size - before.size) * share);
    if (size.isNull())
        size = {bestBox.width(), bestBox.height()};
    return {feet.x() - (size.x() / 2), feet.y() - (size.y() * (1 - feetAboveGround)), size.x(), size.y()};
}

} // namespace watchpost
