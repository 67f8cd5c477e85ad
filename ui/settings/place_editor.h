// The camera dialog's page for lines and named areas.
#pragma once

#include "ui/common/context.h"
#include "ui/settings/place_canvas.h"

#include <array>

class QLineEdit;
class QPushButton;
class QSpinBox;

namespace watchpost {

class PlaceEditor final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(PlaceEditor)
public:
    PlaceEditor(Context& context, const std::vector<PlaceSettings>& places);

    [[nodiscard]] PlaceCanvas& canvas() const { return *canvas_; }

private:
    QWidget* buildSides();
    QWidget* buildLoitering();
    void takeSides();
    void showSelected();

    PlaceCanvas* canvas_;
    QLineEdit* name_;
    std::array<QLineEdit*, 2> sides_{};
    QSpinBox* loiter_;
    QPushButton* remove_;
    QWidget* ofLine_;
    QWidget* ofArea_;
};

} // namespace watchpost
