// Each outer budget as a box, with those inside it drawn to its scale.
#pragma once

#include "camera/settings/limits.h"

#include <QWidget>

namespace watchpost {

class NestingDiagram final : public QWidget {
public:
    NestingDiagram() { setFixedHeight((3 * (fontMetrics().height() + 5)) + 6); }

    void show(Limits limits) {
        limits_ = std::move(limits);
        update();
    }

private:
    void paintEvent(QPaintEvent* event) override;

    Limits limits_;
};

} // namespace watchpost
