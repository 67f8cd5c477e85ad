// A camera's coverage, drawn along a line of time.
#pragma once

#include "camera/model/coverage.h"

#include <QBrush>
#include <QRect>

class QPainter;

namespace watchpost {

[[nodiscard]] QBrush brushOf(Coverage state);

struct CoverageStrip {
    void paint(QPainter& painter, const CoverageSpans& spans) const;
    /// Labels local minutes, hours or days.
    void paintAxis(QPainter& painter) const;
    /// Returns the span at `x`, or null. A gap that is drawn within reach is preferred to footage.
    [[nodiscard]] const CoverageSpan* spanAt(const CoverageSpans& spans, int x) const;
    [[nodiscard]] WallTime timeAt(int x) const;
    [[nodiscard]] int xOf(WallTime time) const;

    QRect box;
    WallTime from;
    WallTime to;
};

} // namespace watchpost
