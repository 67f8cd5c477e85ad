#include "ui/settings/zone_editor.h"

#include "core/finally.h"
#include "core/thread_pool.h"
#include "ui/settings/zone_canvas.h"

#include <QComboBox>
#include <QSlider>

namespace watchpost {

ZoneEditor::ZoneEditor(const MotionSettings& settings, const Camera* camera, Budget& fetching)
    : sensitivity_(named(new QSlider(Qt::Horizontal), "sensitivity", tr("Motion sensitivity"))),
      canvas_(named(new ZoneCanvas(settings), "zones", tr("Motion zones"))) {
    sensitivity_->setRange(0, 100);
    sensitivity_->setValue(settings.sensitivity);
    connect(sensitivity_, &QSlider::valueChanged, this, [this] { onSensitivityChanged(); });

    auto* tool = named(new QComboBox, "zoneTool", tr("What a new shape is"));
    tool->addItems({tr("Watch only here"), tr("Ignore here (a clock, a road)")});
    connect(tool, &QComboBox::currentIndexChanged, this, [this](int index) { canvas_->masking = index == 1; });

    auto* layout = new QVBoxLayout(this);

    layout->addLayout(makeRow(
        {makeLabel(tr("Sensitivity")), makeLabel(tr("off"), "quiet"), sensitivity_, makeLabel(tr("high"), "quiet")}));
    layout->addLayout(
        makeRow({makeLabel(tr("A new shape means")), tool, stretch,
                 named(makeButton(tr("Remove shape"), this, [this] { canvas_->removeSelected(); }), "removeShape"),
                 named(makeButton(tr("Undo"), this, [this] { canvas_->undo(); }), "undoShape")}));
    layout->addWidget(canvas_, 1);
    layout->addWidget(
        makeParagraph(tr("Drag a rectangle, or click one corner after another and then the first again. Drag a corner "
                         "to move it, the middle of an edge to add one, and right-click a corner to remove it."),
                      "quiet"));
    if (const FramePtr frame = camera ? camera->screen(StreamKind::Watched).frame() : nullptr)
        job_.start("picture for zones", fetchPicture(frame, fetching));
}

Async<> ZoneEditor::fetchPicture(FramePtr frame, Budget& budget) {
    const auto picture = co_await attempt(
        waitFor(budget, onPool("the picture", [frame] { return Renderer().render(*frame, {960, 960}); })));
    if (picture.ok())
        setPicture(picture.value());
}

void ZoneEditor::setPicture(const QImage& picture) {
    canvas_->setPicture(picture);
    onPicture(picture);
}

MotionSettings ZoneEditor::settings() const {
    MotionSettings settings{sensitivity_->value()};
    canvas_->writeTo(settings);
    return settings;
}

} // namespace watchpost
