#include "ui/settings/zone_editor.h"

#include "core/finally.h"
#include "core/thread_pool.h"
#include "ui/theme.h"

#include <QComboBox>
#include <QMouseEvent>
#include <QPainter>
#include <QSlider>

namespace watchpost {

class ZoneCanvas final : public QWidget {
public:
    void removeLast() {
        if (auto& shapes = masking ? motion.masks : motion.zones; !shapes.empty())
            shapes.pop_back();
        update();
    }

    MotionSettings motion;
    QImage picture;
    bool masking = false;

private:
    [[nodiscard]] QTransform toPixels() const {
        const QSize shown = (picture.isNull() ? QSize(160, 90) : picture.size()).scaled(size(), Qt::KeepAspectRatio);
        return QTransform::fromTranslate((width() - shown.width()) / 2.0, 0).scale(shown.width(), shown.height());
    }
    [[nodiscard]] QPointF shareAt(const QMouseEvent* event) const {
        const QPointF share = toPixels().inverted().map(event->position());
        return {std::clamp(share.x(), 0.0, 1.0), std::clamp(share.y(), 0.0, 1.0)};
    }

    void mousePressEvent(QMouseEvent* event) override { dragged_ = QRectF(shareAt(event), QSizeF()); }
    void mouseMoveEvent(QMouseEvent* event) override {
        if (dragged_)
            dragged_->setBottomRight(shareAt(event));
        update();
    }
    void mouseReleaseEvent(QMouseEvent* event) override {
        mouseMoveEvent(event);
        if (const QRectF box = std::exchange(dragged_, {}).value_or(QRectF()).normalized();
            box.width() > 0.01 && box.height() > 0.01)
            (masking ? motion.masks : motion.zones)
                .push_back(QPolygonF({box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()}));
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        const Theme& colours = themeOf(ThemeKind::Dark);
        painter.fillRect(toPixels().mapRect(wholePicture), colours.panel);
        painter.drawImage(toPixels().mapRect(wholePicture), picture);
        if (picture.isNull()) {
            painter.setPen(colours.quiet);
            painter.drawText(toPixels().mapRect(wholePicture), Qt::AlignCenter,
                             ZoneEditor::tr("The picture appears here once the camera has been live."));
        }
        const auto draw = [&](const QPolygonF& shape, bool mask) {
            painter.setPen(QPen(mask ? colours.danger : colours.accent, 2));
            painter.setBrush(mask ? QBrush(colours.danger, Qt::DiagCrossPattern) : QBrush(faded(colours.accent, 0.25)));
            painter.drawPolygon(toPixels().map(shape));
        };
        for (const QPolygonF& zone : motion.zones)
            draw(zone, false);
        for (const QPolygonF& mask : motion.masks)
            draw(mask, true);
        if (dragged_)
            draw(*dragged_, masking);
    }

    std::optional<QRectF> dragged_;
};

ZoneEditor::ZoneEditor(const MotionSettings& settings, const Camera* camera, Budget& fetching)
    : sensitivity_(named(new QSlider(Qt::Horizontal), "sensitivity", tr("Motion sensitivity"))),
      canvas_(named(new ZoneCanvas, "zones", tr("Motion zones"))) {
    sensitivity_->setRange(0, 100);
    sensitivity_->setValue(settings.sensitivity);
    canvas_->motion = settings;
    canvas_->setMinimumHeight(280);
    auto* tool = named(new QComboBox, "zoneTool", tr("What a drag draws"));
    tool->addItems({tr("Watch only here"), tr("Ignore here (a clock, a road)")});
    connect(tool, &QComboBox::currentIndexChanged, this, [this](int index) { canvas_->masking = index == 1; });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeRow(
        {makeLabel(tr("Sensitivity")), makeLabel(tr("off"), "quiet"), sensitivity_, makeLabel(tr("high"), "quiet")}));
    layout->addLayout(makeRow({makeLabel(tr("Drag on the picture to")), tool, nullptr,
                               makeButton(tr("Undo"), this, [this] { canvas_->removeLast(); })}));
    layout->addWidget(canvas_, 1);
    if (const FramePtr frame = camera ? camera->screen(StreamKind::Watched).frame() : nullptr)
        job_.start("picture for zones", fetchPicture(frame, fetching));
}

Async<> ZoneEditor::fetchPicture(FramePtr frame, Budget& budget) {
    const auto picture = co_await attempt(
        waitFor(budget, onPool("the picture", [frame] { return Renderer().render(*frame, {960, 960}); })));
    canvas_->picture = picture.ok() ? picture.value() : QImage();
    canvas_->update();
}

MotionSettings ZoneEditor::settings() const {
    return {sensitivity_->value(), canvas_->motion.zones, canvas_->motion.masks};
}

} // namespace watchpost
