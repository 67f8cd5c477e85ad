// Draws, over a camera's picture, the parts that are never shown, stored or sent.
#pragma once

#include "camera/model/shapes.h"
#include "ui/common/widgets.h"

#include <QWidget>

namespace watchpost {

class ZoneCanvas;

class PrivacyEditor final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PrivacyEditor)
public:
    /// `rotation` is that of the picture on which the shapes were drawn.
    PrivacyEditor(const Shapes& privacy, int rotation);

    void setPicture(const QImage& picture);
    /// Turns the picture and the shapes, so that the same things stay covered.
    void setRotation(int rotation);
    void setMayBeSteered(bool mayBeSteered);
    [[nodiscard]] Shapes privacy() const;

private:
    ZoneCanvas* canvas_;
    QLabel* steeringWarning_;
    int rotation_;
};

} // namespace watchpost
