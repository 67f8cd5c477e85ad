// What a model can find in a picture.
#pragma once

#include "camera/model/appearance.h"

#include <QRectF>
#include <QSize>
#include <QStringList>
#include <array>

namespace watchpost {

struct Detection {
    QString label;
    double score = 0;
    QRectF box;       ///< The box is in fractions of the picture.
    qint64 track = 0; ///< The track is zero until the detection belongs to a track.
};

/// An object that a model has found in one frame, and how the object looks.
struct Sighting {
    /// The mean red, green and blue of four bands from top to bottom, each from 0 to 1.
    using Bands = std::array<float, 12>;

    Detection detection;
    Bands colours{};
    Appearance appearance;
};

/// The size at which a model that takes any shape is shown a wide picture. For an upright picture, width
/// and height are swapped.
inline constexpr QSize wideModelInput(416, 256);

/// The 80 classes of COCO, in the order of a model's output.
[[nodiscard]] const QStringList& allLabels();
/// Returns the labels of people and road vehicles.
[[nodiscard]] const QStringList& usualLabels();

[[nodiscard]] bool isVehicle(const QString& label);
/// Whether the label is that of a person, an animal or a vehicle.
[[nodiscard]] bool movesByItself(const QString& label);

[[nodiscard]] inline double areaOf(const QRectF& box) { return box.width() * box.height(); }

} // namespace watchpost
