// The camera dialog's page for lines and named areas.
#pragma once

#include "ui/settings/place_canvas.h"

class QLineEdit;
class QPushButton;
class QSpinBox;

namespace watchpost {

class PlaceEditor final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PlaceEditor)
public:
    PlaceEditor(const std::vector<PlaceSettings>& places, bool hasModel);

    void setPicture(const QImage& picture) { canvas_->setPicture(picture); }
    [[nodiscard]] const std::vector<PlaceSettings>& places() const { return canvas_->places(); }

private:
    void showSelected();

    PlaceCanvas* canvas_;
    QLineEdit* name_;
    QSpinBox* loiter_;
    QPushButton* remove_;
};

} // namespace watchpost
