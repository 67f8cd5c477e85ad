// What a model can find in a picture.
#pragma once

#include <QRectF>
#include <QStringList>

namespace watchpost {

struct Detection {
    QString label;
    double score = 0;
    QRectF box; ///< In fractions of the picture.
};

/// The 80 classes of COCO, in the order of a model's output.
[[nodiscard]] const QStringList& allLabels();
/// People and road vehicles.
[[nodiscard]] const QStringList& usualLabels();

[[nodiscard]] inline double areaOf(const QRectF& box) { return box.width() * box.height(); }

} // namespace watchpost
