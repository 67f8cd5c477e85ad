// Tells colour from the tint that infrared gives a whole picture. That tint depends on nothing but brightness.
#pragma once

#include <QImage>

namespace watchpost {

class SceneTint {
public:
    explicit SceneTint(const QImage& scene);

    /// Whether more of the scene has a colour of its own than a clock or a logo would cover.
    [[nodiscard]] bool hasColour() const { return hasColour_; }
    /// Whether the pixel is clearly of another colour than the tint gives to its brightness.
    [[nodiscard]] bool isColoured(QRgb pixel) const;

private:
    /// How much a channel exceeds green, as a straight line of brightness.
    struct Excess {
        [[nodiscard]] static Excess fittedTo(const std::vector<QRgb>& pixels, int (*channel)(QRgb));
        [[nodiscard]] double errorAt(QRgb pixel) const;

        int (*channel)(QRgb) = qRed;
        double slope = 0;
        double offset = 0;
    };

    [[nodiscard]] double errorAt(QRgb pixel) const;

    Excess red_;
    Excess blue_{qBlue};
    bool hasColour_ = false;
};

} // namespace watchpost
